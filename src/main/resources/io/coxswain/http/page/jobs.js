// Shows the jobs that are in the cluster now, and the filters for them.

import { LIVE_COLUMNS } from "./columns.js";
import { h, patch } from "./dom.js";
import {
  chosen,
  filterMenu,
  listenForSearchKey,
  STATES,
  searchField,
  selectorField,
  sortMenu,
  sortOrder,
  valuesOf,
} from "./filters.js";
import { count, number } from "./format.js";
import { followJobs } from "./live.js";
import { code, heading, notice, outOfDate } from "./parts.js";
import { byResult } from "./results.js";
import { jobPath, link, parameter, setParameters } from "./route.js";
import { parseSelector } from "./selector.js";
import { session, showConnection } from "./session.js";
import { jobTable } from "./table.js";

const REDRAW_MS = 200;

const compare = (a, b) => Number(a > b) - Number(a < b);
const newestFirst = (a, b) =>
  compare(b.creationTime, a.creationTime) || compare(a.name, b.name) || compare(a.uid, b.uid);

export function showJobs(main, { signal }) {
  let jobs = null;
  let failure = null;
  let timer = null;

  const linkTo = (job) => link(jobPath(job));
  const table = jobTable({ label: "Jobs", columns: LIVE_COLUMNS, linkTo }, signal);
  const tiles = h("div", { class: "tiles", role: "group", "aria-label": "Filter by state" });
  const filters = h("div", { class: "filters", role: "search" });
  const message = h("div", { role: "status" });
  const loaded = Promise.withResolvers();

  function draw() {
    timer = null;
    if (signal.aborted) return;
    const all = jobs ? [...jobs.values()] : [];
    const selector = parseSelector(parameter("labelSelector"));
    const found = selector.problem ? [] : all.filter(matcher(selector));
    const state = chosen("state", STATES);
    const shown = found.filter((job) => !state || job.state === state).sort(newestFirst);
    if (parameter("sort")) shown.sort(byResult(parameter("sort"), sortOrder()));
    const some = shown.length < all.length ? `${number(shown.length)} of ` : "";

    patch(
      tiles,
      STATES.map((each) => tile(each, each === state, jobs && found)),
    );
    patch(
      filters,
      searchField(table),
      selectorField(selector),
      filterMenu("namespace", "Namespace", valuesOf(all, "namespace")),
      filterMenu("kind", "Kind", valuesOf(all, "kind")),
      sortMenu(shown),
      h("span", { class: "total" }, jobs && some + count(all.length, "job")),
    );
    patch(message, statusMessage({ jobs, shown, failure, selector }));
    table.show(shown);
    if (jobs) loaded.resolve();
  }

  function onJobs(latest) {
    const isFirst = !jobs;
    [jobs, failure] = [latest, null];
    showConnection("Live");
    if (isFirst) draw();
    else if (timer === null) timer = setTimeout(draw, REDRAW_MS);
  }

  function onError(error) {
    failure = error.message;
    showConnection("Reconnecting");
    draw();
  }

  main.append(heading("Jobs", "visually-hidden"), tiles, filters, message, table.element);
  listenForSearchKey(signal);
  addEventListener("sessionchange", draw, { signal });
  draw();
  followJobs(onJobs, onError, signal);
  return {
    update: draw,
    loaded: () => loaded.promise,
    position: table.position,
    restore: table.restore,
  };
}

function matcher(selector) {
  const [part, namespace, kind] = ["search", "namespace", "kind"].map((name) =>
    parameter(name).toLowerCase(),
  );
  return (job) =>
    job.name.includes(part) &&
    (!namespace || job.namespace === namespace) &&
    (!kind || job.kind.toLowerCase() === kind) &&
    selector.matches(job.labels);
}

function tile(state, isChosen, jobs) {
  const onclick = () => setParameters({ state: isChosen ? "" : state });
  return h(
    "button",
    { id: `state-${state}`, "data-state": state, "aria-pressed": isChosen, onclick },
    h("span", {}, state),
    h("strong", {}, jobs ? number(jobs.filter((job) => job.state === state).length) : "–"),
  );
}

function statusMessage({ jobs, shown, failure, selector }) {
  if (failure && !jobs) return notice("Cannot load the jobs", failure, " Trying again.");
  if (failure) return outOfDate(failure);
  if (!jobs) return notice("Loading");
  if (jobs.size === 0) return noJobs();
  if (selector.problem) return notice("Check the label selector", selector.problem);
  const state = chosen("state", STATES);
  if (state && !STATES.includes(state)) {
    return notice("No such state", `"${state}" is not a state. Choose one above.`);
  }
  return shown.length === 0 && notice("No job matches", "Change or clear a filter.");
}

function noJobs() {
  if (session?.canListJobs) {
    return notice("No jobs yet", "Submit one with ", code("kubectl apply -f job.yaml"));
  }
  return notice(
    "No jobs that you may see",
    `${session?.user ?? "This user"} may not list jobs in all namespaces, or in any that has jobs now. `,
    "If you expected some, ask an administrator for the right to list them.",
  );
}
