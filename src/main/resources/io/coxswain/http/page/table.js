// The table of jobs. Only the visible rows are in the document, so it copes with any length.

import { badge, h, since } from "./dom.js";
import { progressLine } from "./progress.js";

const COLUMNS = ["Name", "State", "Cause", "Namespace", "Kind", "Active", "Restarts", "Age"];
const ROW_PIXELS = 48; // Must match the row height in jobs.css.
const SPARE_ROWS = 10;

export function jobTable(signal) {
  const rows = new WeakMap();
  let jobs = [];
  let cursor = null; // The UID of the job whose link is the table's only tab stop.

  const spacer = () => h("tr", { "aria-hidden": true });
  const [above, below] = [spacer(), spacer()];
  const body = h("tbody", { onkeydown }, above, below);
  const heads = COLUMNS.map((name) => h("th", { scope: "col" }, name));
  const head = h("thead", {}, h("tr", { "aria-rowindex": 1 }, heads));
  const table = h("table", { "aria-label": "Jobs, newest first" }, head, body);
  const element = h("div", { class: "card scroller", tabindex: -1, onscroll: draw }, table);
  addEventListener("resize", draw, { signal });

  function rowOf(job) {
    if (!rows.has(job))
      rows.set(
        job,
        render(job, () => (cursor = job.uid)),
      );
    return rows.get(job);
  }

  function draw() {
    const hadFocus = body.contains(document.activeElement);
    const room = Math.ceil(innerHeight / ROW_PIXELS) + 2 * SPARE_ROWS;
    const top = Math.floor(element.scrollTop / ROW_PIXELS) - SPARE_ROWS;
    const first = Math.max(0, Math.min(top, jobs.length - room));
    const visible = jobs.slice(first, first + room);
    above.style.height = `${first * ROW_PIXELS}px`;
    below.style.height = `${(jobs.length - first - visible.length) * ROW_PIXELS}px`;
    place(visible.map(rowOf));

    const current = visible.find((job) => job.uid === cursor);
    const stop = current ?? jobs[Math.floor(element.scrollTop / ROW_PIXELS)];
    visible.forEach((job, index) => {
      rowOf(job).setAttribute("aria-rowindex", first + index + 2);
      rowOf(job).querySelector("a").tabIndex = job === stop ? 0 : -1;
    });
    if (hadFocus && stop) rowOf(stop).querySelector("a").focus({ preventScroll: true });
  }

  /** Leaves unchanged rows in place, so that an update does not cancel a click or a selection. */
  function place(wanted) {
    [...body.rows].slice(1, -1).forEach((row) => wanted.includes(row) || row.remove());
    let previous = above;
    for (const row of wanted) {
      if (previous.nextSibling !== row) previous.after(row);
      previous = row;
    }
  }

  function moveTo(index, event) {
    event.preventDefault();
    const at = Math.max(0, Math.min(index, jobs.length - 1));
    if (!jobs[at]) return;
    const lowest = (at + 2) * ROW_PIXELS - element.clientHeight;
    element.scrollTop = Math.min(at * ROW_PIXELS, Math.max(element.scrollTop, lowest));
    cursor = jobs[at].uid;
    draw();
    rowOf(jobs[at]).querySelector("a").focus({ preventScroll: true });
  }

  function onkeydown(event) {
    const page = Math.floor(element.clientHeight / ROW_PIXELS) - 1;
    const all = jobs.length;
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: all,
      Home: -all,
    };
    const at = jobs.findIndex((job) => job.uid === cursor);
    if (event.key in steps) moveTo(at + steps[event.key], event);
  }

  return {
    element,
    focusFirstRow: (event) => moveTo(0, event),
    scrollToTop: () => (element.scrollTop = 0),
    show(latest) {
      jobs = latest;
      element.hidden = jobs.length === 0;
      table.setAttribute("aria-rowcount", jobs.length + 1);
      draw();
    },
  };
}

function render(job, onfocus) {
  const href = `#/jobs/${job.namespace}/${job.kind}/${job.name}`;
  const { active, desired } = job.replicaCounts;
  // In any other state, the cause needs both lines of the cell.
  const progress =
    job.state === "Running" &&
    job.progress &&
    h("p", { class: "progress" }, progressLine(job.progress));
  const cell = (text) => h("td", { title: text }, text);
  return h(
    "tr",
    { class: "row" },
    h("th", { scope: "row", title: job.name }, h("a", { href, onfocus }, job.name)),
    h("td", {}, badge(job.state)),
    h("td", { title: job.cause }, h("p", {}, job.cause), progress),
    cell(job.namespace),
    cell(job.kind),
    h("td", {}, job.completionTime ? "–" : `${active} / ${desired}`),
    h("td", {}, job.restartCount),
    h("td", {}, since(job.creationTime)),
  );
}
