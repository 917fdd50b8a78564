// Shows the list of jobs and its filters. The filters are kept in the URL, so a view can be shared.

import { count, h, notice, showConnection } from "./dom.js";
import { followJobs } from "./live.js";
import { jobTable } from "./table.js";

const STATES = ["Pending", "Running", "Restarting", "Suspended", "Succeeded", "Failed"];
const REDRAW_MS = 200;

const newestFirst = (a, b) =>
  a.creationTime !== b.creationTime
    ? a.creationTime < b.creationTime
      ? 1
      : -1
    : a.name + a.uid < b.name + b.uid
      ? -1
      : 1;

export function showJobs(main, onUrl, signal) {
  const filter = new URLSearchParams(location.hash.split("?")[1]);
  const filterValue = (name) => filter.get(name) ?? "";
  let jobs = null;
  let failure = null;
  let timer = null;

  const table = jobTable(signal);
  const message = h("div");
  const total = h("span", { class: "total" });
  const search = h("input", {
    type: "search",
    value: filterValue("search"),
    placeholder: "Search by name ( / )",
    "aria-label": "Search by name",
    oninput: () => setFilter("search", search.value.trim()),
    onkeydown: (event) => event.key === "ArrowDown" && table.focusFirstRow(event),
  });
  const menus = ["namespace", "kind"].map((name) =>
    h("select", { name, "aria-label": name, onchange: (e) => setFilter(name, e.target.value) }),
  );
  const tiles = STATES.map((state) => {
    const onclick = () => setFilter("state", filterValue("state") === state ? "" : state);
    return h("button", { "data-state": state, onclick }, h("span", {}, state), h("strong"));
  });

  function setFilter(name, value) {
    if (value) filter.set(name, value);
    else filter.delete(name);
    history.replaceState(null, "", filter.size ? `#/?${filter}` : "#/");
    onUrl(location.hash);
    table.scrollToTop();
    draw();
  }

  function draw() {
    timer = null;
    if (signal.aborted) return;
    const all = jobs ? [...jobs.values()] : [];
    const [part, state] = [filterValue("search").toLowerCase(), filterValue("state")];
    const [namespace, kind] = [filterValue("namespace"), filterValue("kind")];
    const found = all.filter(
      (job) =>
        job.name.includes(part) &&
        (!namespace || job.namespace === namespace) &&
        (!kind || job.kind === kind),
    );
    const shown = found.filter((job) => !state || job.state === state).sort(newestFirst);
    for (const tile of tiles) {
      const number = found.filter((job) => job.state === tile.dataset.state).length;
      tile.lastChild.textContent = jobs ? number.toLocaleString("en") : "–";
      tile.setAttribute("aria-pressed", tile.dataset.state === state);
    }
    menus.forEach((menu) => updateMenu(menu, all, filterValue(menu.name)));
    const some = shown.length < all.length ? `${shown.length.toLocaleString("en")} of ` : "";
    total.textContent = jobs ? some + count(all.length, "job") : "";
    message.replaceChildren(statusMessage(jobs, shown, failure));
    table.show(shown);
  }

  const onJobs = (latest) => {
    [jobs, failure] = [latest, null];
    showConnection("Live");
    timer ??= setTimeout(draw, REDRAW_MS);
  };
  const onError = (error) => {
    failure = error.message;
    showConnection("Reconnecting");
    draw();
  };
  const onSlash = (event) => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    }
  };

  main.append(
    h("h1", { class: "visually-hidden" }, "Jobs"),
    h("div", { class: "tiles", role: "group", "aria-label": "Filter by state" }, tiles),
    h("div", { class: "filters", role: "search" }, search, menus, total),
    message,
    table.element,
  );
  addEventListener("keydown", onSlash, { signal });
  onUrl(location.hash || "#/");
  draw();
  followJobs(onJobs, onError, signal);
}

/** Rebuilds a menu only if its options have changed, because the user may have it open. */
function updateMenu(menu, jobs, chosen) {
  const values = [...new Set(["", chosen, ...jobs.map((job) => job[menu.name])])].sort();
  if (values.join() !== [...menu.options].map((option) => option.value).join() || !menu.length) {
    menu.replaceChildren(...values.map((value) => new Option(value || `All ${menu.name}s`, value)));
    menu.value = chosen;
  }
}

function statusMessage(jobs, shown, failure) {
  if (failure && !jobs) return notice("Cannot load the jobs", failure, " Trying again.");
  if (failure) return h("p", { class: "stale" }, failure, " What you see may be out of date.");
  if (!jobs) return notice("Loading");
  if (jobs.size === 0) {
    const command = h("code", {}, "kubectl apply -f job.yaml");
    return notice("No jobs yet", "Jobs that you may list appear here. Submit one with ", command);
  }
  return shown.length ? "" : notice("No job matches", "Change or clear a filter.");
}
