// Builds elements. Strings only ever become text nodes, so a job's words are never markup.

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else element.setAttribute(name, value);
  }
  children.flat().forEach((child) => (child || child === 0) && element.append(child));
  return element;
}

export const badge = (state) => h("span", { class: "badge", "data-state": state }, state);

export const notice = (title, ...words) =>
  h("section", { class: "notice" }, h("h2", {}, title), h("p", {}, ...words));

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** The time between two timestamps, in its two largest units. */
export function span(from, to) {
  const seconds = Math.max(0, Math.floor((new Date(to ?? Date.now()) - new Date(from)) / 1000));
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(seconds / unit));
  if (days) return `${days}d ${hours % 24}h`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  return minutes ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** The time since a timestamp, which keeps counting. */
export const since = (time) =>
  h("time", { class: "since", datetime: time, title: moment(time) }, span(time));

setInterval(() => {
  for (const time of document.querySelectorAll("time.since")) {
    time.textContent = span(time.dateTime);
  }
}, 1000);

export function showConnection(words) {
  const label = document.getElementById("connection");
  if (label.textContent !== words) label.textContent = label.dataset.connection = words;
}
