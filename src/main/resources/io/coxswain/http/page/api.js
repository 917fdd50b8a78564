// Talks to the operator. Paths are relative, so the page works under a proxy's prefix.

const TOKEN = "coxswain.token";

// The operator sends something every 10 s, so a longer silence is a dead connection.
const SILENCE_MS = 35_000;

/** Kept for this tab only. */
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
  const response = await request(path, AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]));
  return response.json();
}

/**
 * Opens the event stream, with fetch because EventSource cannot send a token. Resolves once it is
 * open, to an object whose `ended` promise rejects when the stream breaks.
 */
export async function listen(onEvent, signal) {
  const response = await request("events", signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  return { ended: readEvents(reader, onEvent) };
}

async function readEvents(reader, onEvent) {
  for (let rest = ""; ;) {
    const watchdog = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    clearTimeout(watchdog);
    if (done) throw new Error("The connection to the operator was lost.");
    const frames = (rest + value).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      const parts = /^event: (\w+)\ndata: (.*)$/s.exec(frame);
      if (parts) onEvent(parts[1], JSON.parse(parts[2]));
    }
  }
}

/** Resolves after a pause, and not while the tab is hidden. */
export async function rest(milliseconds) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  while (document.hidden) {
    await new Promise((resolve) => addEventListener("visibilitychange", resolve, { once: true }));
  }
}
