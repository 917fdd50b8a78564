// Shows a job's replicas as a grid, with the details of the selected one below it.

import { h, patch } from "./dom.js";
import { count } from "./format.js";
import { badge } from "./parts.js";

const MAX_NUMBERED = 256;
const WORST_FIRST = ["Failed", "Pending", "Terminating", "Absent", "Running", "Succeeded"];

const idOf = (replica) => `replica-${replica.role}-${replica.index}`;

/** The name by which the API knows a replica, such as worker-1. */
export const replicaName = ({ role, index }) => `${role.toLowerCase()}-${index}`;

export function replicaGrid(linkTo) {
  let job = null;
  let chosenId = null; // Null until the user picks a replica.
  let selected = null;

  const legend = h("ul", { class: "legend" });
  // The grid scrolls by itself, so that the panel stays near any cell and never covers one.
  const grid = h("div", { class: "grids", tabindex: -1, onkeydown, onclick });
  const panel = h("div", { class: "replica", "aria-live": "polite" });
  const element = h("section", { class: "card" }, h("h2", {}, "Replicas"), legend, grid, panel);
  grid.addEventListener("focusin", onfocusin);

  const cellOf = (replica) => document.getElementById(idOf(replica));

  function show(latest) {
    job = latest;
    const { replicas } = job;
    const byState = Map.groupBy(replicas, (replica) => replica.state);
    const states = WORST_FIRST.filter((state) => byState.has(state));
    const before = selected;
    selected =
      replicas.find((each) => idOf(each) === chosenId) ??
      replicas.find((each) => each.podName === job.podAtFault) ??
      byState.get(states[0])?.[0];

    const role = ([name, members]) =>
      h(
        "div",
        { "data-key": name, role: "group", "aria-label": name },
        h("h3", {}, name, h("span", {}, count(members.length, "replica"))),
        h(
          "div",
          { class: replicas.length <= MAX_NUMBERED ? "grid" : "grid dense" },
          members.map(cell),
        ),
      );
    patch(
      legend,
      states.map((state) =>
        h("li", { "data-state": state }, `${byState.get(state).length} ${state.toLowerCase()}`),
      ),
    );
    patch(grid, [...Map.groupBy(replicas, (replica) => replica.role)].map(role));
    patch(panel, selected ? describe(selected, job, linkTo) : "The job has no replicas.");
    if (selected && (!before || idOf(before) !== idOf(selected))) scrollGridTo(cellOf(selected));
  }

  function cell(replica) {
    const title = `${replica.role} ${replica.index}: ${replica.state}`;
    return h(
      "button",
      {
        id: idOf(replica),
        title,
        "aria-label": title,
        "aria-current": replica === selected,
        tabindex: replica === selected ? 0 : -1,
        "data-state": replica.state,
      },
      job.replicas.length <= MAX_NUMBERED && replica.index,
    );
  }

  function scrollGridTo(target) {
    const offset = target.getBoundingClientRect().top - grid.getBoundingClientRect().top;
    grid.scrollTop += offset - grid.clientHeight / 2;
  }

  function onfocusin({ target }) {
    const replica = job.replicas.find((each) => idOf(each) === target.id);
    if (!replica) return;
    for (const each of [selected, replica]) {
      cellOf(each).tabIndex = each === replica ? 0 : -1;
      cellOf(each).ariaCurrent = each === replica;
    }
    [selected, chosenId] = [replica, target.id];
    patch(panel, describe(replica, job, linkTo));
  }

  /** Safari does not focus a button that is clicked. */
  function onclick({ target }) {
    target.closest("button")?.focus();
  }

  function onkeydown(event) {
    const row = getComputedStyle(event.target.parentNode).gridTemplateColumns.split(" ").length;
    const all = job.replicas.length;
    const steps = {
      ArrowRight: 1,
      ArrowLeft: -1,
      ArrowDown: row,
      ArrowUp: -row,
      End: all,
      Home: -all,
    };
    if (!selected || event.altKey || !(event.key in steps)) return;
    event.preventDefault();
    const next = job.replicas.indexOf(selected) + steps[event.key];
    const target = cellOf(job.replicas[Math.max(0, Math.min(next, all - 1))]);
    target.focus({ preventScroll: true });
    for (const each of [panel, target]) each.scrollIntoView({ block: "nearest" });
  }

  return { element, show };
}

function describe(replica, job, linkTo) {
  const { node, exitCode, note } = replica.pod ? replica : lastKnown(replica, job);
  const facts = [
    node && `on ${node}`,
    replica.initContainer && `init container ${replica.initContainer}`,
    Number.isInteger(exitCode) && `exit code ${exitCode}`,
    replica.reason,
    replica.containerRestarts > 0 && count(replica.containerRestarts, "container restart"),
  ];
  const logs = linkTo("logs", { replica: replicaName(replica) });
  return [
    h(
      "div",
      {},
      h("strong", {}, replica.podName),
      badge(replica.state),
      replica.podName === job.podAtFault && h("span", { class: "tag" }, "Caused the failure"),
      h("span", { class: "hint" }, facts.filter(Boolean).join(" · ")),
      h("a", { id: "replica-logs", href: logs }, "Log"),
    ),
    note && h("p", {}, note),
    replica.message && h("pre", {}, replica.message),
  ];
}

/** Collects what the job's status and its saved logs still say about a replica that has no pod. */
function lastKnown({ podName, state }, job) {
  const { latest, first } = job.failureLogs;
  const log = [...latest, ...first].find(
    ({ pod, attempt }) => pod === podName && attempt === job.attempt,
  );
  const restart = job.restarts.findLast(({ pod }) => pod === podName);
  const hasEnded = job.completionTime || job.deletionTime || state !== "Absent";
  const endedJob = job.state === "Failed" && job.podAtFault === podName;
  const sentences = [
    hasEnded ? "Its pod has been deleted." : "It has no pod now.",
    endedJob ? job.cause : restart && `Its last restart: ${restart.cause}`,
  ];
  const facts = state === "Failed" ? log : null;
  return {
    node: facts?.node,
    exitCode: facts?.exitCode,
    note: sentences.filter(Boolean).join(" "),
  };
}
