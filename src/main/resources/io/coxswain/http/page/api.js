// Calls the HTTP API. Paths are relative, so that the page works under a proxy's path prefix.

const TOKEN = "coxswain.token";

// The operator sends a heartbeat every 10 s, so a much longer silence means a dead connection.
const TIMEOUT_MS = 35_000;

/** The user's Kubernetes token, which is stored for this tab only. */
export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

async function request(path, signal) {
  const headers = token.get() ? { authorization: `Bearer ${token.get()}` } : {};
  const response = await fetch(`api/v1/${path}`, { headers, signal }).catch(() => {
    throw new Error("The operator does not answer.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `The answer had the status ${response.status}.`;
  if (response.status === 401 && !signal.aborted) {
    dispatchEvent(new CustomEvent("signinneeded", { detail }));
  }
  throw Object.assign(new Error(detail), { status: response.status });
}

export async function get(path, signal) {
  const response = await request(path, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]));
  return response.json();
}

/**
 * Opens the event stream. It uses fetch, because EventSource cannot send a token. Once the stream
 * is open, it resolves to an object whose `ended` promise rejects when the connection is lost.
 */
export async function listen(onEvent, signal) {
  const response = await request("events", signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  return { ended: readEvents(reader, onEvent) };
}

async function readEvents(reader, onEvent) {
  for (let partial = ""; ;) {
    const watchdog = setTimeout(() => reader.cancel(), TIMEOUT_MS);
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    clearTimeout(watchdog);
    if (done) throw new Error("The connection to the operator was lost.");
    const frames = (partial + value).split("\n\n");
    partial = frames.pop();
    for (const frame of frames) {
      const parts = /^event: (\w+)\ndata: (.*)$/s.exec(frame);
      if (parts) onEvent(parts[1], JSON.parse(parts[2]));
    }
  }
}

/** Resolves after the delay, or once the tab is visible again if it is hidden by then. */
export async function pause(milliseconds) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  while (document.hidden) {
    await new Promise((resolve) => addEventListener("visibilitychange", resolve, { once: true }));
  }
}
