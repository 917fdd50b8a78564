// Reads and writes the part of the URL after "#", which names a view and holds its filters.

import { withQuery } from "./api.js";

const JOB = /^jobs\/([\w.-]+)\/(\w+)\/([\w.-]+)(?:\/(logs))?$/;
const VIEWS = new Map([
  ["", "jobs"],
  ["jobs", "jobs"],
  ["history", "history"],
  ["usage", "usage"],
]);

/** The state of each entry of the browser's history that has been shown. A link's new one has none. */
export const VISITED = "visited";

let fieldBeingTyped = null;

/** Returns the name of the view, which is "unknown" if there is none, and a job's identity. */
export function currentRoute() {
  const path = location.hash.slice(1).split("?")[0].split("/").filter(Boolean).join("/");
  const [, namespace, kind, name, tab = "overview"] = JOB.exec(path) ?? [];
  if (!name) return { view: VIEWS.get(path) ?? "unknown" };
  return { view: "job", job: { namespace, kind, name, uid: parameter("uid") }, tab };
}

const parameters = () => new URLSearchParams(/\?(.*)/.exec(location.hash)?.[1]);

export const parameter = (name) => parameters().get(name)?.trim() ?? "";

export const jobPath = ({ namespace, kind, name }) => `jobs/${namespace}/${kind}/${name}`;

export const link = (path, query = {}) => `#/${withQuery(path, query)}`;

/** Changes parameters, and adds an entry to the browser's history. */
export function setParameters(changes) {
  fieldBeingTyped = null;
  navigate(changes, "pushState");
}

/** Changes a parameter as it is typed. All keystrokes until `endTyping` share one entry. */
export function typeParameter(name, value) {
  if (value === parameter(name)) return;
  navigate({ [name]: value }, fieldBeingTyped === name ? "replaceState" : "pushState");
  fieldBeingTyped = name;
}

export function endTyping() {
  fieldBeingTyped = null;
}

function navigate(changes, method) {
  const path = location.hash.split("?")[0] || "#/";
  history[method](
    VISITED,
    "",
    withQuery(path, { ...Object.fromEntries(parameters()), ...changes }),
  );
  dispatchEvent(new Event("parameterchange"));
}

addEventListener("hashchange", endTyping);
