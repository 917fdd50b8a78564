// Shows the jobs that the history has recorded, a page at a time. The operator filters and sorts them.

import { get, withQuery } from "./api.js";
import { HISTORY_COLUMNS } from "./columns.js";
import { h, patch } from "./dom.js";
import {
  filterMenu,
  listenForSearchKey,
  STATES,
  searchField,
  selectorField,
  sortMenu,
  sortOrder,
  textField,
  valuesOf,
} from "./filters.js";
import { count } from "./format.js";
import { latestRequest } from "./latest-request.js";
import { heading, noHistory, notice, warning } from "./parts.js";
import { jobPath, link, parameter } from "./route.js";
import { parseSelector } from "./selector.js";
import { session } from "./session.js";
import { jobTable } from "./table.js";

const PAGE_SIZE = 100;

export function showHistory(main, { saved, signal }) {
  main.append(heading("History", "visually-hidden"));
  if (session?.history === false) {
    main.append(
      noHistory("The history keeps each job, its attempts and its logs after it is deleted."),
    );
    return {};
  }

  let list = null;
  let failure = null;
  const seen = { namespace: new Set(), kind: new Set() };
  const request = latestRequest(signal);
  const linkTo = (job) => link(jobPath(job), { uid: job.uid });
  const table = jobTable({ label: "Recorded jobs", columns: HISTORY_COLUMNS, linkTo }, signal);
  const filters = h("div", { class: "filters", role: "search" });
  const message = h("div", { role: "status" });
  const footer = h("div", { class: "more" });

  /** Loads pages after the given ones, until there are as many jobs as wanted. */
  function load(start, wanted) {
    const loadPages = async (requestSignal) => {
      let { items, next } = start;
      while (next !== null && items.length < wanted) {
        const page = await get(withQuery("history", { ...query(), cursor: next }), requestSignal);
        items = [...new Map([...items, ...page.items].map((job) => [job.uid, job])).values()];
        next = page.next;
      }
      return { items, next };
    };
    return request.start(loadPages, ({ value, error }) => {
      list = value ?? (start.items.length > 0 ? start : null);
      failure = error;
      draw();
    });
  }

  const reload = (position) => load({ items: [], next: "" }, position?.count || 1);

  async function loadMore() {
    const before = list.items.length;
    await load(list, before + 1);
    if (list?.items.length > before) table.focusRow(before);
  }

  function draw() {
    const jobs = list?.items ?? [];
    const suggestions = (name) => {
      for (const value of valuesOf(jobs, name)) seen[name].add(value);
      return [...seen[name]].sort();
    };
    patch(
      filters,
      searchField(table),
      selectorField(parseSelector(parameter("labelSelector"))),
      textField("namespace", "Namespace", { suggestions: suggestions("namespace") }),
      textField("kind", "Kind", { suggestions: suggestions("kind") }),
      filterMenu("state", "State", STATES),
      sortMenu(jobs),
      h(
        "span",
        { class: "total" },
        list && (list.next ? "First " : "") + count(jobs.length, "job"),
      ),
    );
    patch(message, statusMessage(list, failure, reload));
    table.show(jobs);
    patch(
      footer,
      list && failure && warning(failure.message),
      list?.next && h("button", { id: "more", onclick: loadMore }, "Show more"),
    );
  }

  main.append(filters, message, table.element, footer);
  listenForSearchKey(signal);
  draw();
  reload(saved);
  return {
    update(position) {
      draw();
      reload(position);
    },
    loaded: request.finished,
    position: () => ({ ...table.position(), count: list?.items.length }),
    restore: table.restore,
  };
}

const query = () => ({
  search: parameter("search"),
  labelSelector: parameter("labelSelector"),
  namespace: parameter("namespace").toLowerCase(),
  kind: parameter("kind"),
  state: parameter("state"),
  sort: parameter("sort"),
  order: parameter("sort") && sortOrder(),
  limit: PAGE_SIZE,
});

function statusMessage(list, failure, reload) {
  if (failure?.status === 400) return notice("Check the filters", failure.message);
  if (failure && !list) {
    const again = h("button", { id: "again", onclick: () => reload() }, "Try again");
    return notice("Cannot load the history", failure.message, " ", again);
  }
  if (!list) return notice("Loading");
  if (list.items.length > 0) return null;
  const { limit, ...filters } = query();
  return Object.values(filters).some(Boolean)
    ? notice("No job matches", "Change or clear a filter.")
    : notice("No recorded jobs", "The history has no job that you may list.");
}
