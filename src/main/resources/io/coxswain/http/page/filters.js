// The controls that filter and sort a view. Each keeps its value in the URL, so a view can be shared.

import { h } from "./dom.js";
import { numbersOf } from "./results.js";
import { endTyping, parameter, setParameters, typeParameter } from "./route.js";

export const STATES = ["Pending", "Running", "Restarting", "Suspended", "Succeeded", "Failed"];

const MAX_SORT_KEYS = 50;

/** Returns a parameter as it is spelled among the choices. Like the API, it ignores letter case. */
export function chosen(name, choices) {
  const value = parameter(name);
  return choices.find((choice) => choice.toLowerCase() === value.toLowerCase()) ?? value;
}

export const valuesOf = (jobs, name) => [...new Set(jobs.map((job) => job[name]))].sort();

/** A text field. Its suggestions are for values of which the page knows only some. */
export function textField(name, label, { placeholder = label, suggestions, ...attributes } = {}) {
  return [
    h("input", {
      id: name,
      type: "search",
      value: parameter(name),
      placeholder,
      "aria-label": label,
      autocapitalize: "none",
      autocomplete: "off",
      spellcheck: false,
      list: suggestions && `${name}-suggestions`,
      oninput: ({ target }) => typeParameter(name, target.value.trim()),
      onchange: endTyping,
      ...attributes,
    }),
    suggestions &&
      h(
        "datalist",
        { id: `${name}-suggestions` },
        suggestions.map((value) => h("option", { value })),
      ),
  ];
}

/** The search by name. The key "/" leads to it, and Down from it into the table. */
export const searchField = (table) =>
  textField("search", "Search by name", {
    title: "Press / to search",
    "aria-keyshortcuts": "/",
    onkeydown: (event) => event.key === "ArrowDown" && table.focusRow(0, event),
  });

export function listenForSearchKey(signal) {
  const onkeydown = (event) => {
    if (event.key === "/" && !event.target.matches("input") && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      document.getElementById("search")?.focus();
    }
  };
  addEventListener("keydown", onkeydown, { signal });
}

export const selectorField = ({ problem }) =>
  textField("labelSelector", "Label selector", {
    placeholder: "Labels: key=value",
    "aria-invalid": Boolean(problem),
  });

/** A menu of `[value, text]` options. By default a choice sets the parameter of the same name. */
export const menu = (
  name,
  label,
  value,
  options,
  toParameters = (choice) => ({ [name]: choice }),
) =>
  h(
    "select",
    {
      id: name,
      value,
      "aria-label": label,
      onchange: ({ target }) => setParameters(toParameters(target.value)),
    },
    options.map(([each, text]) => h("option", { value: each, "data-key": each }, text)),
  );

/** A menu that picks one of the values, or all of them. */
export function filterMenu(name, label, values) {
  const value = chosen(name, values);
  const options = [...new Set(["", ...values, value])];
  return menu(
    name,
    label,
    value,
    options.map((each) => [each, each || `All ${name}s`]),
  );
}

export const sortOrder = () => (parameter("order").toLowerCase() === "desc" ? "desc" : "asc");

/** Offers the keys of the jobs' results, and is left out if there are none. */
export function sortMenu(jobs) {
  const current = parameter("sort");
  const known = new Set(jobs.flatMap((job) => [...numbersOf(job).keys()]));
  const keys = [...new Set([current, ...known])].filter(Boolean).slice(0, MAX_SORT_KEYS).sort();
  const options = keys.flatMap((key) => [
    [`desc:${key}`, `Highest ${key} first`],
    [`asc:${key}`, `Lowest ${key} first`],
  ]);
  const toParameters = (choice) => {
    const [, order, sort] = /^(\w+):(.*)$/s.exec(choice) ?? [];
    return { sort, order };
  };
  const value = current && `${sortOrder()}:${current}`;
  return (
    keys.length > 0 &&
    menu("sort", "Order", value, [["", "Newest first"], ...options], toParameters)
  );
}
