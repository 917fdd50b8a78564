// Shows a job's latest error, and the last lines of the logs of its first and latest failures.

import { h } from "./dom.js";
import { dateTime } from "./format.js";
import { card, hint } from "./parts.js";
import { session, signInButton } from "./session.js";

const scrolled = new WeakSet();

/** Only the likeliest cause is shown, because the errors of its peers would mislead. */
export function latestError({ failureLogs: { first, latest } }) {
  const cause = latest[0] ?? first[0];
  if (!cause?.error) return null;
  const { summary, message, traceback } = cause.error;
  return card(
    "error",
    `Latest error: ${summary}`,
    hint(`${cause.pod}, container ${cause.container}, ${dateTime(cause.time)}`),
    message && h("pre", { class: "message" }, message),
    traceback && output(traceback, "Traceback"),
  );
}

export function failureLogs(job, linkTo) {
  const { first, latest, unavailable } = job.failureLogs;
  if (first.length > 0) {
    return [
      latest.length > 0 && card("logs latest", "Log of the latest failure", latest.map(excerpt)),
      card("logs first", "Log of the first failure", first.map(excerpt)),
    ];
  }
  const hasFailed = job.state === "Failed" || job.restartCount + job.replicaCounts.failed > 0;
  const remedy = job.deletionTime
    ? h("a", { id: "to-logs", href: linkTo("logs") }, "Show the logs")
    : !session?.user && signInButton("sign-in-for-logs");
  return unavailable && hasFailed && card("logs", "Logs", h("p", {}, unavailable), remedy);
}

/** A log first opens scrolled to its end, where the error usually is. */
export function scrollNewLogsToEnd(container) {
  for (const log of container.querySelectorAll("details[open] pre")) {
    if (!scrolled.has(log)) log.scrollTop = log.scrollHeight;
    scrolled.add(log);
  }
}

const output = (text, label) =>
  h("pre", { class: "output", tabindex: 0, role: "region", "aria-label": label }, text);

function excerpt({ pod, container, attempt, time, exitCode, text }, index) {
  const title = `${pod}, container ${container}: exit code ${exitCode} in attempt ${attempt}, ${dateTime(time)}`;
  const ontoggle = ({ target }) => scrollNewLogsToEnd(target);
  return h(
    "details",
    { "data-key": title, open: index === 0 ? "" : null, ontoggle },
    h("summary", {}, title),
    output(text, `Log of ${pod}`),
  );
}
