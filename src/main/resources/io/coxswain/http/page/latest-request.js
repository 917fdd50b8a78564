// Loads what a view's filters ask for, while the user may still be changing them.

const QUIET_MS = 200;

/** Each request cancels the one before. While the user types, only the last is sent. */
export function latestRequest(viewSignal) {
  let controller = new AbortController();
  let finished = Promise.resolve();

  async function run(load, onResult, signal) {
    if (document.activeElement.matches("input")) {
      await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    }
    const result = await load(signal).then(
      (value) => ({ value }),
      (error) => ({ error }),
    );
    if (!signal.aborted) onResult(result);
  }

  return {
    /** Calls `load` with a signal, and then `onResult` with `{ value }` or `{ error }`. */
    start(load, onResult) {
      controller.abort();
      controller = new AbortController();
      finished = run(load, onResult, AbortSignal.any([viewSignal, controller.signal]));
      return finished;
    },
    finished: () => finished,
  };
}
