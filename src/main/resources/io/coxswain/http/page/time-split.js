// Shows how time splits into starting, training, stalled and recovering.

import { h } from "./dom.js";
import { count, dateTime, percent } from "./format.js";
import { warning } from "./parts.js";

const MAX_GAPS = 3;

export const PARTS = [
  { name: "training", title: "Training" },
  { name: "starting", title: "Starting" },
  { name: "stalled", title: "Stalled" },
  { name: "recovering", title: "Recovering" },
];

/**
 * @param format formats one amount
 * @param fullWidth the amount that would fill the bar
 */
export function splitBar(split, format, fullWidth = split.total) {
  const parts = PARTS.filter(({ name }) => split[name] > 0);
  const describe = ({ name, title }) => `${title} ${format(split[name])}`;
  const width = fullWidth > 0 ? (100 * split.total) / fullWidth : 0;
  return h(
    "div",
    {
      class: "split",
      role: "img",
      "aria-label": parts.map(describe).join(", "),
      style: `width: ${width}%`,
    },
    parts.map((part) =>
      h("span", {
        "data-part": part.name,
        title: describe(part),
        style: `flex-grow: ${(1000 * split[part.name]) / split.total}`,
      }),
    ),
  );
}

export const splitLegend = (split, format) =>
  h(
    "dl",
    { class: "split-legend" },
    PARTS.map(({ name, title }) =>
      h(
        "div",
        { "data-part": name },
        h("dt", {}, title),
        h("dd", {}, format(split[name]), " ", h("small", {}, percent(split[name], split.total))),
      ),
    ),
  );

/** Names the periods that the history missed, since their time may be missing from a split. */
export function gapWarning(gaps) {
  const periods = gaps
    .slice(0, MAX_GAPS)
    .map(({ from, to }) => `${dateTime(from)} to ${dateTime(to)}`);
  if (gaps.length > MAX_GAPS) periods.push(count(gaps.length - MAX_GAPS, "later period"));
  return (
    gaps.length > 0 &&
    warning(`Some time may be missing. The history did not record ${periods.join("; ")}.`)
  );
}
