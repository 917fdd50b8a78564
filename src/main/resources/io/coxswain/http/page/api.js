// Calls the HTTP API. Paths are relative, so that the page works under a proxy's path prefix.

import { currentToken } from "./token.js";

// The operator sends a heartbeat every 10 s, so a much longer silence means a dead connection.
const TIMEOUT_MS = 35_000;

/** Appends the parameters that have a value to a path. */
export function withQuery(path, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Fails with an error that has the response's status, if there was a response. */
async function request(path, signal, token = currentToken()) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(`api/v1/${path}`, { headers, signal }).catch(() => {
    throw new Error("The operator does not answer.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `The answer had the status ${response.status}.`;
  throw Object.assign(new Error(detail), { status: response.status });
}

const withTimeout = (signal) => AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);

export async function get(path, signal, token) {
  return (await request(path, withTimeout(signal), token)).json();
}

export async function getFile(path, signal) {
  return (await request(path, withTimeout(signal))).blob();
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
  let partial = "";
  while (true) {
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

/**
 * Calls `load` again and again, and passes each outcome to `onResult` as `{ value }` or `{ error }`.
 * It stops when the signal aborts. Resolves once the first outcome has been passed on.
 */
export function poll(load, onResult, milliseconds, signal) {
  const once = async () => {
    const result = await load().then(
      (value) => ({ value }),
      (error) => ({ error }),
    );
    if (!signal.aborted) onResult(result);
  };
  const first = once();
  first.then(async () => {
    for (await pause(milliseconds); !signal.aborted; await pause(milliseconds)) await once();
  });
  return first;
}
