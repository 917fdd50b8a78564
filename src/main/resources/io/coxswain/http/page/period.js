// Chooses the period of a usage report. Days and months are those of the browser's time zone.

import { h } from "./dom.js";
import { chosen, menu } from "./filters.js";
import { endTyping, parameter, typeParameter } from "./route.js";

const DAY_MS = 86_400_000;

const lastDays = (days) => (now) => [new Date(now - days * DAY_MS), now];
const monthStart = (now, offset) => new Date(now.getFullYear(), now.getMonth() + offset);

const PERIODS = {
  "24h": { title: "Last 24 hours", range: lastDays(1) },
  "7d": { title: "Last 7 days", range: lastDays(7) },
  "30d": { title: "Last 30 days", range: lastDays(30) },
  "this-month": { title: "This month", range: (now) => [monthStart(now, 0), now] },
  "last-month": { title: "Last month", range: (now) => [monthStart(now, -1), monthStart(now, 0)] },
  dates: { title: "Between dates", range: () => [dayStart("from", 0), dayStart("to", 1)] },
};

function periodName() {
  const name = chosen("period", Object.keys(PERIODS));
  return Object.hasOwn(PERIODS, name) ? name : "30d";
}

function dayStart(name, daysLater) {
  const day = new Date(`${parameter(name)}T00:00`);
  day.setDate(day.getDate() + daysLater);
  return day;
}

/** Returns the API's parameters, or throws an error like the API's own. The last day is included. */
export function currentPeriod() {
  const [from, to] = PERIODS[periodName()].range(new Date());
  if (!(from < to)) {
    throw Object.assign(new Error("Choose a first day, and a last day that is not before it."), {
      status: 400,
    });
  }
  return { from: from.toISOString(), to: to.toISOString() };
}

export function periodControls() {
  const options = Object.entries(PERIODS).map(([name, { title }]) => [name, title]);
  const toParameters = (period) => {
    const now = new Date();
    const days = period === "dates" ? [monthStart(now, 0), now].map(localDay) : [];
    return { period, from: days[0], to: days[1] };
  };
  return [
    menu("period", "Period", periodName(), options, toParameters),
    periodName() === "dates" && [dateField("from", "First day"), dateField("to", "Last day")],
  ];
}

const localDay = (time) =>
  new Date(time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, "yyyy-mm-dd".length);

const dateField = (name, label) =>
  h("input", {
    id: name,
    type: "date",
    value: parameter(name),
    "aria-label": label,
    oninput: ({ target }) => typeParameter(name, target.value),
    onblur: endTyping,
  });
