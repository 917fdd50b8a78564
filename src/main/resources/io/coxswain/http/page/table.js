// A table of jobs. Only the visible rows are in the document, so it copes with any length.

import { labelsOf } from "./columns.js";
import { h, patch } from "./dom.js";

const SPARE_ROWS = 10;
const MAX_NAME_LENGTH = 80;

/** A longer name fills its lines, because breaking it only at hyphens would take too many. */
const LONG_NAME_LENGTH = 48;

/** @param linkTo returns the address of a job's page */
export function jobTable({ label, columns, linkTo }, signal) {
  let jobs = [];
  let cursor = null; // The UID of the job whose link is the table's only tab stop.

  const titles = [{ name: "name", title: "Name" }, ...columns].map(({ name, title }) =>
    h("th", { scope: "col", class: name }, title),
  );
  const head = h("thead", {}, h("tr", { "aria-rowindex": 1 }, titles));
  const body = h("tbody", { onkeydown });
  const element = h(
    "table",
    { class: "card job-table", "aria-label": label, hidden: "" },
    head,
    body,
  );
  addEventListener("resize", draw, { signal });
  addEventListener("scroll", draw, { signal });

  const rowHeight = () => Number.parseFloat(getComputedStyle(element).getPropertyValue("--row"));
  const indexOf = (uid) => jobs.findIndex((job) => job.uid === uid);
  const focusLink = (job) =>
    document.getElementById(`job-${job.uid}`).focus({ preventScroll: true });

  /** How many pixels of rows have been scrolled past the head, which stays at the top. */
  const scrolledPast = () => head.offsetHeight - body.getBoundingClientRect().top;

  function draw() {
    const hadFocus = body.contains(document.activeElement);
    const height = rowHeight();
    const room = Math.ceil(innerHeight / height) + 2 * SPARE_ROWS;
    const top = Math.max(0, Math.min(Math.ceil(scrolledPast() / height), jobs.length - 1));
    const first = Math.max(0, Math.min(top - SPARE_ROWS, jobs.length - room));
    const visible = jobs.slice(first, first + room);
    const tabStop = visible.find((job) => job.uid === cursor) ?? jobs[top];
    const spacer = (key, rows) =>
      h("tr", { "data-key": key, "aria-hidden": true, style: `height: ${rows * height}px` });
    patch(
      body,
      spacer("above", first),
      visible.map((job, index) => row(job, first + index, job === tabStop)),
      spacer("below", jobs.length - first - visible.length),
    );
    if (hadFocus && tabStop && !body.contains(document.activeElement)) focusLink(tabStop);
  }

  function row(job, index, isTabStop) {
    const onfocus = () => {
      cursor = job.uid;
      draw();
    };
    const attributes = {
      id: `job-${job.uid}`,
      href: linkTo(job),
      tabindex: isTabStop ? 0 : -1,
      class: job.name.length > LONG_NAME_LENGTH ? "long" : null,
    };
    const labels = labelsOf(job);
    const name = [
      h("a", { ...attributes, title: job.name, onfocus }, shorten(job.name)),
      labels.length > 0 && h("small", { title: labels.join("\n") }, labels.join("  ")),
    ];
    return h(
      "tr",
      { class: "row", "data-key": job.uid, "aria-rowindex": index + 2 },
      h("th", { scope: "row", class: "name" }, h("div", {}, name)),
      columns.map((column) => h("td", { class: column.name }, h("div", {}, column.cell(job)))),
    );
  }

  function focusRow(index, event) {
    event?.preventDefault();
    const at = Math.max(0, Math.min(index, jobs.length - 1));
    if (!jobs[at]) return;
    const belowHead = at * rowHeight() - scrolledPast();
    const belowWindow = belowHead + head.offsetHeight + rowHeight() - innerHeight;
    scrollBy(0, Math.min(belowHead, Math.max(0, belowWindow)));
    cursor = jobs[at].uid;
    draw();
    focusLink(jobs[at]);
  }

  function onkeydown(event) {
    const page = Math.max(1, Math.floor(innerHeight / rowHeight()) - 1);
    const all = jobs.length;
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: all,
      Home: -all,
    };
    if (event.key in steps) focusRow(indexOf(cursor) + steps[event.key], event);
  }

  /** The job at the top of the window, since a job's index changes when others come and go. */
  function position() {
    const past = scrolledPast();
    const top = jobs[Math.floor(past / rowHeight())];
    return { uid: top?.uid, offset: past % rowHeight(), cursor };
  }

  function scrollToJob({ uid, offset }) {
    const index = indexOf(uid);
    const distance = index * rowHeight() + offset - scrolledPast();
    // Even a scroll by nothing would stop one that the user has begun.
    if (index >= 0 && Math.abs(distance) >= 1) scrollBy(0, distance);
    draw();
  }

  return {
    element,
    focusRow,
    position,
    restore(saved) {
      cursor = saved.cursor;
      scrollToJob(saved);
    },
    show(latest) {
      const before = position();
      jobs = latest;
      element.hidden = jobs.length === 0;
      element.ariaRowCount = jobs.length + 1;
      draw();
      scrollToJob(before);
    },
  };
}

/** A name that can be run fits its cell. A longer one keeps its end, where names tend to differ. */
function shorten(name) {
  const half = MAX_NAME_LENGTH / 2;
  return name.length <= MAX_NAME_LENGTH ? name : `${name.slice(0, half)}…${name.slice(-half)}`;
}
