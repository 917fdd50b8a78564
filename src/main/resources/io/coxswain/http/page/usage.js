// Shows where the accelerator hours of a period went, by namespace, node, cause or label.

import { get, getFile, withQuery } from "./api.js";
import { h, patch } from "./dom.js";
import { chosen, menu, selectorField, textField } from "./filters.js";
import { count, dateTime, hours, number, percent } from "./format.js";
import { latestRequest } from "./latest-request.js";
import { card, download, heading, hint, noHistory, notice, warning } from "./parts.js";
import { currentPeriod, periodControls } from "./period.js";
import { link, parameter } from "./route.js";
import { parseSelector } from "./selector.js";
import { session } from "./session.js";
import { gapWarning, PARTS, splitBar, splitLegend } from "./time-split.js";

const GROUPS = { namespace: "Namespace", node: "Node", cause: "Cause", label: "Label" };
const UNITS = { acceleratorHours: "Accelerator hours", podHours: "Pod hours" };
const MAX_ROWS = 500;

const grouping = () => chosen("groupBy", Object.keys(GROUPS)) || "namespace";

export function showUsage(main, { signal }) {
  main.append(heading("Usage", "visually-hidden"));
  if (session?.history === false) {
    main.append(noHistory("Usage is added up from the history of jobs."));
    return {};
  }

  let loaded = null; // The report, and the query that gave it.
  let failure = null;
  const request = latestRequest(signal);
  const filters = h("div", { class: "filters", role: "search" });
  const message = h("div", { role: "status" });
  const content = h("div");

  function load() {
    const loadReport = async (requestSignal) => {
      const query = currentQuery();
      return { query, report: await get(withQuery("usage", query), requestSignal) };
    };
    request.start(loadReport, ({ value, error }) => {
      [loaded, failure] = [value, error];
      draw();
    });
    draw();
  }

  async function downloadCsv() {
    const { query, report } = loaded;
    const days = [report.from, report.to].map((time) => time.slice(0, "yyyy-mm-dd".length));
    try {
      const file = await getFile(withQuery("usage", { ...query, format: "csv" }), signal);
      download(`usage-${days.join("-to-")}.csv`, file);
      failure = null;
    } catch (error) {
      failure = error;
    }
    draw();
  }

  function draw() {
    const report = loaded?.report;
    const unit = unitFor(report);
    const groups = Object.keys(GROUPS).map((name) => [name, `By ${name}`]);
    patch(
      filters,
      periodControls(),
      menu("groupBy", "Group by", grouping(), groups),
      grouping() === "label" && textField("label", "Label key"),
      menu("unit", "Unit", unit, Object.entries(UNITS)),
      textField("namespace", "Namespace"),
      selectorField(parseSelector(parameter("labelSelector"))),
      h(
        "button",
        { id: "csv", disabled: report ? null : "", onclick: downloadCsv },
        "Download CSV",
      ),
    );
    patch(message, statusMessage(report, failure, load));
    patch(content, report?.items.length > 0 && [summary(report, unit), breakdown(report, unit)]);
  }

  main.append(filters, message, content);
  load();
  return { update: load, loaded: request.finished };
}

/** Throws an error like the API's own if the controls do not make a query yet. */
function currentQuery() {
  const label = parameter("label");
  if (grouping() === "label" && !label) {
    throw Object.assign(new Error("Enter the key of the label to group by, such as team."), {
      status: 400,
    });
  }
  return {
    ...currentPeriod(),
    groupBy: grouping() === "label" ? `label:${label}` : grouping(),
    namespace: parameter("namespace").toLowerCase(),
    labelSelector: parameter("labelSelector"),
  };
}

/** A cluster with no accelerators would show only zeros, so it gets pod hours unless told otherwise. */
function unitFor(report) {
  const unit = chosen("unit", Object.keys(UNITS));
  if (Object.hasOwn(UNITS, unit)) return unit;
  const hasOnlyPods = report?.total.acceleratorHours.total === 0 && report.items.length > 0;
  return hasOnlyPods ? "podHours" : "acceleratorHours";
}

function statusMessage(report, failure, load) {
  if (failure && report) return warning("Cannot download the file. ", failure.message);
  if (failure?.status === 400) return notice("Check the filters", failure.message);
  if (failure) {
    const again = h("button", { id: "again", onclick: load }, "Try again");
    return notice("Cannot load the usage", failure.message, " ", again);
  }
  if (!report) return notice("Loading");
  return (
    report.items.length === 0 &&
    notice(
      "No usage",
      "No job that you may list, and that matches the filters, ran in this period.",
    )
  );
}

function summary({ from, to, total, gaps }, unit) {
  return card(
    "summary",
    `${hours(total[unit].total)} ${UNITS[unit].toLowerCase()} in ${count(total.jobs, "job")}`,
    hint(`${dateTime(from)} to ${dateTime(to)}`),
    splitBar(total[unit], hours),
    splitLegend(total[unit], hours),
    gapWarning(gaps),
  );
}

function breakdown({ groupBy, items }, unit) {
  const [group, label] = groupBy.split(":");
  const rows = items.toSorted((a, b) => b[unit].total - a[unit].total).slice(0, MAX_ROWS);
  const title = (text, className) => h("th", { scope: "col", class: className }, text);
  const row = ({ key, jobs, [unit]: split }) =>
    h(
      "tr",
      { "data-key": key },
      h("th", { scope: "row" }, groupName(key, group, label)),
      h("td", { class: "bar" }, splitBar(split, hours, rows[0][unit].total)),
      h("td", { class: "detail" }, number(jobs)),
      PARTS.map(({ name }) => h("td", { class: "detail" }, hours(split[name]))),
      h("td", { class: "sum" }, hours(split.total)),
      h("td", { class: "lost" }, percent(split.stalled + split.recovering, split.total)),
    );
  const titles = [
    title(label ?? GROUPS[group]),
    title(h("span", { class: "visually-hidden" }, "Split"), "bar"),
    title("Jobs", "detail"),
    PARTS.map((part) => title(part.title, "detail")),
    title("Total", "sum"),
    title("Lost", "lost"),
  ];
  return [
    h(
      "table",
      { class: "card usage-table", "aria-label": `${UNITS[unit]} by ${label ?? group}` },
      h("thead", {}, h("tr", {}, titles)),
      h("tbody", {}, rows.map(row)),
    ),
    hint(
      "Lost is the share that was stalled or recovering.",
      group === "node" &&
        " Time that was lost to a failure counts against the node where it began.",
      items.length > rows.length &&
        ` These are the ${MAX_ROWS} largest of ${count(items.length, "group")}. The CSV file has them all.`,
    ),
  ];
}

/** Links a group to its jobs in the history, if the history has a filter for it. */
function groupName(key, group, label) {
  if (!key) return h("i", {}, `No ${label ? "such label" : group}`);
  const filter = { namespace: { namespace: key }, label: { labelSelector: `${label}=${key}` } }[
    group
  ];
  return filter ? h("a", { id: `group-${key}`, href: link("history", filter) }, key) : key;
}
