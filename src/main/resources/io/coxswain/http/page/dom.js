// Builds elements. Strings only ever become text nodes, so a job's text is never parsed as HTML.

/** Creates an element. An attribute whose value is a function, such as onclick, adds a listener. */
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

export const notice = (title, ...text) =>
  h("section", { class: "notice" }, h("h2", {}, title), h("p", {}, ...text));

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Formats the time between two timestamps in its two largest units. The end defaults to now. */
export function duration(from, to) {
  const seconds = Math.max(0, Math.floor((new Date(to ?? Date.now()) - new Date(from)) / 1000));
  const [minutes, hours, days] = [60, 3600, 86400].map((unit) => Math.floor(seconds / unit));
  if (days) return `${days}d ${hours % 24}h`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  return minutes ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

export const dateTime = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** Creates an element that shows the time since a timestamp, and is updated every second. */
export const since = (time) =>
  h("time", { class: "since", datetime: time, title: dateTime(time) }, duration(time));

setInterval(() => {
  for (const time of document.querySelectorAll("time.since")) {
    time.textContent = duration(time.dateTime);
  }
}, 1000);

export function showConnection(text) {
  const label = document.getElementById("connection");
  if (label.textContent !== text) label.textContent = label.dataset.connection = text;
}
