// Formats numbers, times and durations.

import { h, patch } from "./dom.js";

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const number = (value) => WHOLE.format(value);

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Formats a measurement of any magnitude, such as a loss. */
export const measurement = (value) =>
  Number.isSafeInteger(value) ? number(value) : String(Number(value.toPrecision(5)));

export const hours = (value) => (value > 0 && value < 0.05 ? "<0.1" : TENTHS.format(value));

export function percent(part, whole) {
  const value = whole > 0 ? (100 * part) / whole : 0;
  return value > 0 && value < 0.5 ? "<1%" : `${number(value)}%`;
}

/** Formats a number of seconds in its two largest units. */
export function timeSpan(length) {
  const seconds = Math.max(0, Math.floor(length));
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(seconds / unit));
  if (days) return `${days}d ${hours % 24}h`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  return minutes ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

/** Formats the time between two timestamps. The end defaults to now. */
export const duration = (from, to) =>
  timeSpan((new Date(to ?? Date.now()) - new Date(from)) / 1000);

export const dateTime = (time) => DATE_TIME.format(new Date(time));

/** Creates an element that shows the time since a timestamp, and is updated every second. */
export const since = (time) =>
  h("time", { class: "since", datetime: time, title: dateTime(time) }, duration(time));

setInterval(() => {
  for (const time of document.querySelectorAll("time.since")) patch(time, duration(time.dateTime));
}, 1000);
