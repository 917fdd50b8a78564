// Plots a job's step and loss over time, with a mark at each restart.

import { h, patch } from "./dom.js";
import { count, dateTime, measurement } from "./format.js";
import { code, hint } from "./parts.js";
import { allRestarts } from "./timeline.js";

const HEIGHT = 200;

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

const seconds = (time) => new Date(time) / 1000;

export function trainingPlots(signal) {
  const plots = [linePlot("step", "Step", signal), linePlot("loss", "Loss", signal)];
  const note = h("div");
  const ondblclick = () => {
    for (const plot of plots) plot.zoomOut();
  };
  const element = h(
    "section",
    { class: "card training", hidden: "" },
    h("h2", {}, "Training"),
    note,
    h(
      "div",
      { class: "plots", ondblclick },
      plots.map((plot) => plot.element),
    ),
  );

  function show(job, record) {
    element.hidden = !record;
    if (!record) return;
    const restarts = allRestarts(job, record);
    patch(note, explain(record.series, restarts));
    for (const plot of plots) plot.show(record.series, restarts);
  }

  return { element, show };
}

function explain(series, restarts) {
  if (series.length === 0) {
    return hint(
      "No steps have been recorded. They are read from the logs of a job that sets ",
      code("coxswain.io/progress"),
      ".",
    );
  }
  return hint(
    restarts.length > 0 && "A dashed line marks a restart. ",
    "Drag to zoom in, and double-click to zoom out.",
  );
}

/** Returns uPlot's columns. A point with no value ends the line of each attempt. */
function toColumns(series, name) {
  const points = series
    .filter((point) => Number.isFinite(point[name]))
    .sort((a, b) => seconds(a.time) - seconds(b.time))
    .flatMap((point, index, all) => {
      const own = [seconds(point.time), point[name]];
      const before = all[index - 1];
      return before && before.attempt !== point.attempt
        ? [[(seconds(before.time) + own[0]) / 2, null], own]
        : [own];
    });
  return [points.map(([time]) => time), points.map(([, value]) => value)];
}

function linePlot(name, title, signal) {
  let plot = null;
  let data = null;
  let restarts = [];
  let extent = [];
  let shown = null;

  const readout = h("span", { class: "hint" });
  const area = h("div", { class: "plot-area", role: "img" });
  const marks = h("div", { class: "marks" });
  const element = h(
    "figure",
    { id: `plot-${name}`, hidden: "" },
    h("figcaption", {}, h("h3", {}, title), readout),
    area,
  );

  // A canvas cannot use the style sheet's variables, so it reads the colours that they give here.
  const colour = (property) => () => getComputedStyle(area)[property];
  const axis = {
    font: `12px ${getComputedStyle(document.body).fontFamily}`,
    stroke: colour("color"),
    ticks: { show: false },
    grid: { stroke: colour("borderTopColor"), width: 1 },
  };

  async function show(series, latestRestarts) {
    const latest = JSON.stringify([series, latestRestarts]);
    if (latest === shown) return;
    shown = latest;
    const isZoomed = plot && (plot.scales.x.min > extent[0] || plot.scales.x.max < extent[1]);
    [data, restarts] = [toColumns(series, name), latestRestarts];
    const values = data[1].filter((value) => value !== null);
    element.hidden = values.length === 0;
    if (element.hidden) return;
    extent = timeRange([...series, ...restarts]);
    const [first, last] = [values[0], values.at(-1)].map(measurement);
    area.ariaLabel = `${title} over time, from ${first} to ${last}, with ${count(restarts.length, "restart")}`;

    // Only a job's page needs the library, which is larger than the rest of the page.
    const { default: Plot } = await import("./uplot.js");
    if (signal.aborted) return;
    plot ??= create(Plot);
    const [min, max] = isZoomed ? [plot.scales.x.min, plot.scales.x.max] : extent;
    plot.setData(data, false);
    plot.setScale("x", { min, max });
    showReadout();
  }

  function create(Plot) {
    const size = () => ({ width: area.clientWidth, height: HEIGHT });

    const created = new Plot(
      {
        ...size(),
        pxAlign: false,
        legend: { show: false },
        cursor: { y: false, sync: { key: "training" }, bind: { dblclick: () => null } },
        series: [
          {},
          {
            stroke: colour("accentColor"),
            width: 2,
            points: { size: 4, fill: colour("accentColor"), filter: lonePoints },
          },
        ],
        axes: [
          { ...axis, space: 80 },
          { ...axis, size: 52, values: (_, ticks) => ticks.map(formatTick) },
        ],
        hooks: { draw: [placeMarks], setCursor: [showReadout] },
      },
      data,
      area,
    );
    created.over.append(marks);
    const resizes = new ResizeObserver(() => created.setSize(size()));
    resizes.observe(area);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.addEventListener("change", () => created.redraw(false), { signal });
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      created.destroy();
    });
    return created;
  }

  function placeMarks({ scales: { x } }) {
    const mark = ({ time, cause }) => {
      const left = (100 * (seconds(time) - x.min)) / (x.max - x.min);
      const label = `Restart, ${dateTime(time)}: ${cause}`;
      return left >= 0 && left <= 100 && h("span", { title: label, style: `left: ${left}%` });
    };
    patch(marks, restarts.map(mark));
  }

  /** Shows the point under the pointer, or else the last one. */
  function showReadout() {
    const index = plot?.cursor.idx ?? data[0].length - 1;
    const value = data[1][index];
    patch(
      readout,
      Number.isFinite(value) && [
        h("b", {}, measurement(value)),
        ` at ${dateTime(data[0][index] * 1000)}`,
      ],
    );
  }

  const zoomOut = () => plot?.setScale("x", { min: extent[0], max: extent[1] });

  return { element, show, zoomOut };
}

/** Both plots span the same time, which includes every restart. */
function timeRange(events) {
  const times = events.map(({ time }) => seconds(time));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const margin = Math.max(1, (last - first) / 100);
  return [first - margin, last + margin];
}

/** A point with no neighbour in its attempt has no line, so it is drawn as a dot. */
function lonePoints({ data: [, values] }) {
  const has = (index) => Number.isFinite(values[index]);
  return [...values.keys()].filter((index) => has(index) && !has(index - 1) && !has(index + 1));
}

const formatTick = (value) =>
  value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(1) : COMPACT.format(value);
