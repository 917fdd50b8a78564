// Shows one job's details. It polls instead of using the event stream, because a replica can
// change without any change to the job's summary.

import { get, pause } from "./api.js";
import { badge, count, dateTime, duration, h, notice, showConnection, since } from "./dom.js";
import { failureLogs } from "./logs.js";
import { position, progressLine } from "./progress.js";
import { replicaGrid } from "./replicas.js";

const POLL_MS = 2000;
const REFUSALS = { 400: "No such job", 403: "Not allowed", 404: "No such job" };

export async function showJob(main, path, tableUrl, signal) {
  const message = h("div", {}, notice("Loading"));
  const article = h("article", { tabindex: -1 });
  const grid = replicaGrid();
  const logs = failureLogs();
  const back = h("a", { class: "back", href: tableUrl }, "← Jobs");
  main.append(back, message, article);
  article.focus({ preventScroll: true });
  addEventListener("keydown", (event) => event.key === "Escape" && back.click(), { signal });
  document.title = `${path.split("/").pop()} · Coxswain`;

  let shown = null;
  while (!signal.aborted) {
    try {
      const job = await get(`jobs/${path}`, signal);
      if (JSON.stringify(job) !== shown) {
        shown = JSON.stringify(job);
        const focused = article.contains(document.activeElement) && document.activeElement.id;
        article.replaceChildren(...render(job, grid, logs.of(job)));
        logs.restoreScroll();
        if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
      }
      message.replaceChildren();
      showConnection("Live");
    } catch (error) {
      if (signal.aborted) return;
      const refusal = REFUSALS[error.status];
      if (refusal) {
        shown = null;
        article.replaceChildren();
      }
      message.replaceChildren(
        shown
          ? h("p", { class: "stale" }, error.message, " What you see may be out of date.")
          : notice(refusal ?? "Cannot load the job", error.message),
      );
      showConnection(refusal ? "" : "Reconnecting");
    }
    await pause(POLL_MS);
  }
}

const card = (title, ...content) => h("section", { class: "card" }, h("h2", {}, title), ...content);

function render(job, grid, logs) {
  const where = h("span", {}, `${job.kind} in ${job.namespace}`);
  const cause = job.cause || "No operator has reported on this job yet.";
  return [
    h("div", { class: "title" }, h("h1", {}, job.name), badge(job.state), where),
    h("p", { class: "cause", "data-state": job.state }, cause),
    ...job.warnings.map((warning) => h("p", { class: "stale" }, warning)),
    ...logs.error,
    facts(job),
    ...logs.cards,
    h(
      "div",
      { class: "columns" },
      h("div", {}, card("Replicas", ...grid(job.replicas)), card("Timeline", timeline(job))),
      h("div", {}, card("Settings", settings(job)), card("Conditions", conditions(job))),
    ),
  ];
}

function facts(job) {
  const fact = (name, ...value) => h("div", {}, h("dt", {}, name), h("dd", {}, ...value));
  const took =
    job.completionTime && duration(job.startTime ?? job.creationTime, job.completionTime);
  return h(
    "dl",
    { class: "facts" },
    fact("Age", since(job.creationTime)),
    took
      ? fact("Took", took)
      : fact("Active", `${job.replicaCounts.active} of ${job.replicaCounts.desired}`),
    job.progress && fact("Progress", ...progressLine(job.progress)),
    fact("Restarts", job.restartCount),
    fact("Retries used", retriesUsed(job)),
    fact("Deletion", deletion(job)),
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
  if (job.deleteTime)
    return dateTime(job.deleteTime) + (job.countsTowardsLimit ? `, or ${byLimit}` : "");
  return job.countsTowardsLimit ? `Only ${byLimit}` : "Not scheduled";
}

function timeline(job) {
  const step = (time, state, title, text) => time && { time, state, title, text };
  const restart = (each) => step(each.time, "Restarting", restartTitle(each, job), each.cause);
  const steps = [
    step(job.creationTime, "Pending", "Created"),
    ...job.restarts.filter((each) => each.attempt < job.attempt).map(restart),
    step(job.attemptStartTime, "Running", `Attempt ${job.attempt} began`),
    ...job.restarts.filter((each) => each.attempt >= job.attempt).map(restart),
    ...job.resizes.map((by) =>
      step(by.time, "Running", `From ${by.from} to ${by.to} replicas`, by.cause),
    ),
    step(job.completionTime, job.state, job.state, job.cause),
  ];
  const entry = ({ time, state, title, text }) =>
    h(
      "li",
      { "data-state": state },
      h("div", {}, h("strong", {}, title), h("time", { datetime: time }, dateTime(time))),
      text && h("p", {}, text),
    );
  const inOrder = steps.filter(Boolean).sort((a, b) => new Date(a.time) - new Date(b.time));
  return h("ol", { class: "timeline" }, inOrder.map(entry));
}

function restartTitle(restart, job) {
  const { attempt, pod, container, charged } = restart;
  const replaced =
    attempt < job.attempt || !pod ? `Restart in attempt ${attempt}` : `${pod} replaced`;
  const what = container ? `Container ${container} of ${pod} restarted` : replaced;
  const where = restart.step === null ? "" : ` at ${position(restart)}`;
  return `${what}${where}, ${charged ? "using a retry" : "at no cost"}`;
}

function table(heads, rows) {
  const row = (tag, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  const body = h(
    "tbody",
    {},
    rows.map((cells) => row("td", cells)),
  );
  return h("table", {}, h("thead", {}, row("th", heads)), body);
}

function settings(job) {
  const policy = Object.entries(job.runPolicy).filter(
    ([, value]) => value !== null && value !== false,
  );
  return table(
    ["Name", "Value", "From"],
    [
      ...job.settings.map(({ name, value, origin }) => [name, value, origin]),
      ["restart together", job.recovery.gang.join(", ") || "no roles", "recovery"],
      ...policy.map(([name, value]) => [name, String(value), "run policy"]),
    ],
  );
}

function conditions(job) {
  const row = ({ type, status, message, lastTransitionTime }) => [
    h("span", { title: message }, type),
    status,
    lastTransitionTime && [since(lastTransitionTime), " ago"],
  ];
  return table(["Type", "Status", "Changed"], job.conditions.map(row));
}
