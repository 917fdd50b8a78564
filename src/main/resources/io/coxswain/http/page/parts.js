// The small parts that several views use.

import { h } from "./dom.js";

export const badge = (state) => h("span", { class: "badge", "data-state": state }, state);

/** Takes the place of a view's content. */
export const notice = (title, ...text) =>
  h("section", { class: "notice" }, h("h2", {}, title), h("p", {}, text));

/** Stands above a view's content. */
export const warning = (...text) => h("p", { class: "warning" }, text);

export const outOfDate = (cause) => warning(cause, " What you see may be out of date.");

export const hint = (...text) => h("p", { class: "hint" }, text);

export const code = (text) => h("code", {}, text);

export const card = (name, title, ...content) =>
  h("section", { class: `card ${name}` }, h("h2", {}, title), content);

export const fact = (name, ...value) =>
  h("div", { "data-key": name }, h("dt", {}, name), h("dd", {}, value));

/** The heading of a view. It gets the focus when the view opens, so that it is read out. */
export const heading = (text, className) =>
  h("h1", { id: "heading", class: className, tabindex: -1 }, text);

export const noHistory = (what) =>
  notice(
    "No history is configured",
    `${what} An administrator turns it on by setting `,
    code("history.url"),
    ".",
  );

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  // The browser reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
