// Shows a job's cause, result, training, replicas, timeline and settings.

import { h, patch } from "./dom.js";
import { failureLogs, latestError, scrollNewLogsToEnd } from "./failure-logs.js";
import { count, dateTime, duration, hours, measurement, since, timeSpan } from "./format.js";
import { card, code, fact, hint, warning } from "./parts.js";
import { trainingPlots } from "./plots.js";
import { progressLine } from "./progress.js";
import { replicaGrid } from "./replicas.js";
import { isAllNumbers, numbersOf } from "./results.js";
import { session } from "./session.js";
import { gapWarning, splitBar, splitLegend } from "./time-split.js";
import { timeline } from "./timeline.js";

export function overview({ linkTo, signal }) {
  const [top, logs, events, side] = [h("div"), h("div"), h("div"), h("div")];
  const plots = trainingPlots(signal);
  const replicas = replicaGrid(linkTo);
  const columns = h("div", { class: "columns" }, h("div", {}, replicas.element, events), side);
  let shown = null;

  function show(state) {
    const { job, isDeleted, record, recordError } = state;
    const latest = JSON.stringify([job, isDeleted, record, recordError?.message, session]);
    if (latest === shown) return;
    shown = latest;
    patch(
      top,
      h(
        "p",
        { class: "cause", "data-state": job.state },
        job.cause || "No operator has reported on this job yet.",
      ),
      job.warnings.map((text) => warning(text)),
      facts(job, isDeleted),
      job.result && result(job),
      latestError(job),
      timeCard(state),
    );
    plots.show(job, record);
    replicas.show(job);
    patch(events, card("events", "Timeline", timeline(job, record, linkTo)));
    patch(side, settings(job), conditions(job));
    patch(logs, failureLogs(job, linkTo));
    scrollNewLogsToEnd(logs);
  }

  return { element: h("article", {}, top, plots.element, columns, logs), show };
}

function facts(job, isDeleted) {
  const { active, desired } = job.replicaCounts;
  return h(
    "dl",
    { class: "facts" },
    fact("Age", since(job.creationTime)),
    job.completionTime
      ? fact("Took", duration(job.startTime ?? job.creationTime, job.completionTime))
      : !isDeleted && fact("Active", `${active} of ${desired}`),
    job.progress &&
      fact(
        "Progress",
        progressLine(
          isDeleted
            ? { ...job.progress, stepsPerSecond: null, estimatedEndTime: null }
            : job.progress,
        ),
      ),
    fact("Restarts", job.restartCount),
    fact("Retries used", retriesUsed(job)),
    !isDeleted && fact("Deletion", deletion(job)),
  );
}

/** The limit bounds two separate counts, so the higher one says how much of it is used. */
function retriesUsed({ retries, containerRestarts, runPolicy: { backoffLimit } }) {
  const limit = backoffLimit === null ? "" : ` of ${backoffLimit}`;
  const used = `${Math.max(retries, containerRestarts)}${limit}`;
  if (containerRestarts === 0) return used;
  if (retries === 0) return `${used} (container restarts)`;
  const inPlace = count(containerRestarts, "container restart");
  return `${used} (${inPlace} and ${count(retries, "replacement")}, counted separately)`;
}

function deletion(job) {
  if (job.deleting) return "Under way";
  const byLimit = "when its namespace has too many finished jobs";
  if (job.deleteTime) {
    return dateTime(job.deleteTime) + (job.countsTowardsLimit ? `, or ${byLimit}` : "");
  }
  return job.countsTowardsLimit ? `Only ${byLimit}` : "Not scheduled";
}

function result(job) {
  const entry = ([key, value]) => fact(key, h("span", { title: value }, measurement(value)));
  return card(
    "job-result",
    "Result",
    isAllNumbers(job)
      ? h("dl", { class: "facts" }, [...numbersOf(job)].map(entry))
      : h("pre", {}, job.result),
  );
}

function timeCard({ record, recordError }) {
  if (session?.history === false) {
    const what =
      "No history is configured, so there are no plots, no split of the job's time and no logs of earlier attempts. ";
    return h("p", { class: "hint no-history" }, what, "The setting is ", code("history.url"), ".");
  }

  const failure = recordError && warning("Cannot read the history. ", recordError.message);
  if (!(record?.time.total > 0)) return failure;
  const { time, acceleratorHours, gaps } = record;

  return [
    failure,
    card(
      "time",
      "Where the time went",
      hint(
        timeSpan(time.total),
        acceleratorHours.total > 0 && `, ${hours(acceleratorHours.total)} accelerator hours`,
      ),
      splitBar(time, timeSpan),
      splitLegend(time, timeSpan),
      gapWarning(gaps),
    ),
  ];
}

function table(titles, rows) {
  const row = (cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    );
  const head = h(
    "tr",
    {},
    titles.map((title) => h("th", { scope: "col" }, title)),
  );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map(row)));
}

function settings(job) {
  const policy = Object.entries(job.runPolicy).filter(
    ([, value]) => value !== null && value !== false,
  );
  const rows = [
    ...job.settings.map(({ name, value, origin }) => [name, value, origin]),
    ["restart together", job.recovery.gang.join(", ") || "no roles", "recovery"],
    ...policy.map(([name, value]) => [name, String(value), "run policy"]),
  ];
  return card("settings", "Settings", table(["Name", "Value", "From"], rows));
}

function conditions(job) {
  const row = ({ type, status, message, lastTransitionTime }) => [
    h("span", { title: message }, type),
    status,
    lastTransitionTime && [since(lastTransitionTime), " ago"],
  ];
  return card(
    "conditions",
    "Conditions",
    table(["Type", "Status", "Changed"], job.conditions.map(row)),
  );
}
