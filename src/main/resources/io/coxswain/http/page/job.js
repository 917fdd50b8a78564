// Shows one job: its name and labels, what has become of it, and its overview or its logs.

import { labelsOf } from "./columns.js";
import { h, patch } from "./dom.js";
import { dateTime } from "./format.js";
import { watchJob } from "./job-watch.js";
import { logView } from "./logs.js";
import { overview } from "./overview.js";
import { badge, heading, notice, outOfDate, warning } from "./parts.js";
import { currentRoute, jobPath, link } from "./route.js";
import { session, showConnection } from "./session.js";

const REFUSALS = { 400: "No such job", 403: "Not allowed", 404: "No such job" };
const TABS = {
  overview: { title: "Overview", path: "", create: overview },
  logs: { title: "Logs", path: "/logs", create: logView },
};

export function showJob(main, { route, lastList, signal }) {
  const identity = route.job;
  const linkTo = (tab, query) =>
    link(jobPath(identity) + TABS[tab].path, { uid: identity.uid, ...query });
  let state = {};
  let open = null; // The tab that is shown, with its view.

  const back = h("a", { id: "back", class: "back", href: lastList.url }, `← ${lastList.title}`);
  const top = h("div");
  const message = h("div", { role: "status" });
  const tabs = h("nav", { class: "tabs", "aria-label": "Parts of the job" });
  const content = h("div");

  function openTab(tab) {
    open?.requests.abort();
    const requests = new AbortController();
    const view =
      tab && TABS[tab].create({ linkTo, signal: AbortSignal.any([signal, requests.signal]) });
    content.replaceChildren(view?.element ?? "");
    open = tab && { tab, view, requests };
  }

  function draw() {
    const { job, error, isDeleted } = state;
    const tab = job ? currentRoute().tab : undefined;
    const tabLink = ([name, { title }]) =>
      h(
        "a",
        { id: `tab-${name}`, href: linkTo(name), "aria-current": name === tab ? "page" : null },
        title,
      );
    patch(top, title(identity, state), job && labels(job, isDeleted));
    patch(message, statusMessage(state));
    patch(tabs, job && Object.entries(TABS).map(tabLink));
    if (tab !== open?.tab) openTab(tab);
    open?.view.show(state);
    if (error) showConnection(REFUSALS[error.status] ? "" : "Reconnecting");
    else showConnection(job && !isDeleted ? "Live" : "");
  }

  function onChange(latest) {
    state = latest;
    draw();
  }

  main.append(back, top, message, tabs, content);
  const onkeydown = (event) =>
    event.key === "Escape" && !event.target.matches("select") && back.click();
  addEventListener("keydown", onkeydown, { signal });
  draw();
  const loaded = watchJob(identity, onChange, signal);
  return { update: draw, loaded: () => loaded };
}

const title = (identity, { job, isDeleted }) =>
  h(
    "div",
    { class: "title" },
    heading(identity.name),
    job && badge(job.state),
    job && isDeleted && badge("Deleted"),
    h("span", { class: "where" }, `${(job ?? identity).kind} in ${identity.namespace}`),
  );

/** Each label leads to the other jobs that have it, such as the trials of a sweep. */
function labels(job, isDeleted) {
  const list = isDeleted && session?.history ? "history" : "";
  const item = (label) =>
    h(
      "li",
      {},
      h("a", { id: `label-${label}`, href: link(list, { labelSelector: label }) }, label),
    );
  const all = labelsOf(job);
  return all.length > 0 && h("ul", { class: "labels", "aria-label": "Labels" }, all.map(item));
}

function statusMessage({ job, error, isDeleted, successor }) {
  const newJob = successor && [
    ` A new job has had its name since ${dateTime(successor.creationTime)}. `,
    h(
      "a",
      { id: "successor", href: link(jobPath(successor), { uid: successor.uid }) },
      "Show the new job",
    ),
  ];
  if (job) return [error && outOfDate(error.message), isDeleted && warning(deletion(job), newJob)];
  if (error) return notice(REFUSALS[error.status] ?? "Cannot load the job", error.message);
  if (isDeleted) return notice("This job no longer exists", "There is no record of it.", newJob);
  return notice("Loading");
}

function deletion({ deletionTime }) {
  if (deletionTime) {
    return `This job was deleted on ${dateTime(deletionTime)}. This is its record in the history.`;
  }
  const lost = session?.history ? "" : " No history is configured, so it is gone once you leave.";
  return `This job has been deleted. This is how it was last seen.${lost}`;
}
