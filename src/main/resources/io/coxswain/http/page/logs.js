// Shows a job's latest error, and the last lines of the logs of its first and latest failures.

import { token } from "./api.js";
import { dateTime, h } from "./dom.js";

/** Reuses its elements while the logs are unchanged, so that a refresh does not collapse them. */
export function failureLogs() {
  const scrolled = new WeakMap();
  let shown = null;
  let error = [];
  let cards = [];
  const onscroll = ({ target }) => scrolled.set(target, target.scrollTop);

  // Only the likeliest cause is shown, because the errors of its peers would mislead.
  function latestError({ first, latest }) {
    const cause = latest[0] ?? first[0];
    if (!cause?.error) return [];
    const { summary, message, traceback } = cause.error;
    return [
      h(
        "section",
        { class: "card error" },
        h("h2", {}, `Latest error: ${summary}`),
        h("p", {}, `${cause.pod}, container ${cause.container}, ${dateTime(cause.time)}`),
        message && h("pre", { class: "message" }, message),
        traceback && h("pre", { tabindex: 0, onscroll }, traceback),
      ),
    ];
  }

  const excerpt = ({ pod, container, attempt, time, exitCode, text }, index) => {
    const title = `${pod}, container ${container}: exit code ${exitCode} in attempt ${attempt}`;
    const output = h("pre", { tabindex: 0, onscroll }, text);
    const ontoggle = () => scrollBack(output);
    return h(
      "details",
      index === 0 ? { open: "", ontoggle } : { ontoggle },
      h("summary", {}, `${title}, ${dateTime(time)}`),
      output,
    );
  };

  // A log first opens scrolled to its end, where the error usually is.
  const scrollBack = (output) => (output.scrollTop = scrolled.get(output) ?? output.scrollHeight);

  function render({ first, latest, unavailable }, hasFailed) {
    if (first.length > 0) {
      return [
        latest.length > 0 && card("Log of the latest failure", latest.map(excerpt)),
        card("Log of the first failure", first.map(excerpt)),
      ].filter(Boolean);
    }
    if (!unavailable || !hasFailed) return [];
    const onclick = () => dispatchEvent(new CustomEvent("signinneeded"));
    const signIn = !token.get() && h("button", { onclick }, "Sign in");
    return [card("Logs", [h("p", {}, unavailable), signIn])];
  }

  return {
    of(job) {
      const hasFailed = job.state === "Failed" || job.restartCount + job.replicaCounts.failed > 0;
      const next = JSON.stringify([job.failureLogs, hasFailed]);
      if (next !== shown) {
        error = latestError(job.failureLogs);
        cards = render(job.failureLogs, hasFailed);
      }
      shown = next;
      return { error, cards };
    },
    /** An element loses its scroll position when it is put back into the page. */
    restoreScroll: () =>
      [...error, ...cards].forEach((each) => each.querySelectorAll("pre").forEach(scrollBack)),
  };
}

const card = (title, content) => h("section", { class: "card logs" }, h("h2", {}, title), content);
