// Shows what has happened to a job, in order: its attempts, restarts, suspensions and resizes.

import { h } from "./dom.js";
import { count, dateTime } from "./format.js";
import { hint } from "./parts.js";
import { position } from "./progress.js";

/** A job's status keeps this many restarts, suspensions and resizes. */
const KEPT = 10;

/** Where an event lies within its attempt. */
const [BEFORE_START, START, AFTER_START] = [0, 1, 2];

/** @param record the job's record in the history, or null */
export function timeline(job, record, linkTo) {
  const starts = attemptStarts(job, record?.attempts ?? []);
  const restarts = allRestarts(job, record);
  const attemptAt = (time) =>
    Math.max(
      0,
      ...[...starts]
        .filter(([, start]) => new Date(start) <= new Date(time))
        .map(([attempt]) => attempt),
    );

  const during = [
    ...[...starts].map(([attempt, time]) => ({
      attempt,
      time,
      stage: START,
      state: "Running",
      title: `Attempt ${attempt} began`,
    })),
    ...restarts.map((restart) => ({
      attempt: restart.attempt,
      time: restart.time,
      state: "Restarting",
      title: restartTitle(restart, job),
      text: restart.cause,
    })),
    ...job.suspensions.flatMap(({ attempt, attemptStartTime, time, resumeTime }) => {
      const stage = attemptStartTime ? AFTER_START : BEFORE_START;
      return [
        { attempt, stage, time, state: "Suspended", title: "Suspended" },
        { attempt, stage, time: resumeTime, state: "Pending", title: "Resumed" },
      ];
    }),
    ...job.resizes.map(({ time, from, to, cause }) => ({
      attempt: attemptAt(time),
      time,
      state: "Running",
      title: `From ${from} to ${to} replicas`,
      text: cause,
    })),
  ];
  const events = [
    { time: job.creationTime, state: "Pending", title: "Created" },
    ...during.filter(({ time }) => time).sort(inOrder),
    { time: job.completionTime, state: job.state, title: job.state, text: job.cause },
    { time: job.deletionTime, state: "Deleted", title: "Deleted" },
  ].filter(({ time }) => time);

  const hasLog = (attempt) => record !== null || attempt === job.attempt;
  const entry = ({ attempt, stage, time, state, title, text }) =>
    h(
      "li",
      { "data-state": state, "data-key": `${title} ${time}` },
      h(
        "div",
        {},
        h("strong", {}, title),
        stage === START &&
          hasLog(attempt) &&
          h(
            "a",
            {
              id: `logs-${attempt}`,
              href: linkTo("logs", { attempt }),
              "aria-label": `Logs of attempt ${attempt}`,
            },
            "Logs",
          ),
        h("time", { datetime: time }, dateTime(time)),
      ),
      text && h("p", {}, text),
    );
  return [omissions(job, restarts), h("ol", { class: "timeline" }, events.map(entry))];
}

/**
 * The times come from several clocks, and some are rounded to seconds. So they only order the
 * events within an attempt.
 */
const inOrder = (a, b) =>
  a.attempt - b.attempt ||
  (a.stage ?? AFTER_START) - (b.stage ?? AFTER_START) ||
  new Date(a.time) - new Date(b.time);

/** Returns the start time of each attempt that began, by its number. */
function attemptStarts(job, recorded) {
  const starts = [
    ...recorded.map(({ number, startTime }) => [number, startTime]),
    ...[...job.restarts, ...job.suspensions, job].map((each) => [
      each.attempt,
      each.attemptStartTime,
    ]),
  ];
  return new Map(starts.filter(([, time]) => time));
}

/** Returns the job's restarts, after those that its status has dropped and the history has kept. */
export function allRestarts({ restarts, restartCount }, record) {
  const timeOf = (restart) => Date.parse(restart.time);
  const isOlder = (recorded) =>
    restarts.every(
      (kept) =>
        timeOf(recorded) < timeOf(kept) ||
        (timeOf(recorded) === timeOf(kept) && recorded.pod !== kept.pod),
    );
  const dropped = Math.max(0, restartCount - restarts.length);
  return [...(record?.restarts ?? []).filter(isOlder).slice(0, dropped), ...restarts];
}

function omissions(job, restarts) {
  const dropped = job.restartCount - restarts.length;
  const sentences = [
    dropped > 0 &&
      `${count(dropped, "earlier restart")} ${dropped === 1 ? "is" : "are"} not shown, because a job's status keeps the last ten.`,
    job.suspensions.length >= KEPT && "Only the last ten suspensions are kept.",
    job.resizes.length >= KEPT && "Only the last ten resizes are kept.",
  ].filter(Boolean);
  return sentences.length > 0 && hint(sentences.join(" "));
}

function restartTitle(restart, job) {
  const { attempt, pod, container, charged } = restart;
  const replaced =
    attempt < job.attempt || !pod ? `Restart in attempt ${attempt}` : `${pod} replaced`;
  const what = container ? `Container ${container} of ${pod} restarted` : replaced;
  const where = restart.step === null ? "" : ` at ${position(restart)}`;
  // The history does not say what a restart cost.
  const cost = charged === undefined ? "" : `, ${charged ? "using a retry" : "at no cost"}`;
  return what + where + cost;
}
