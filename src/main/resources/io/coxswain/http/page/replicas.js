// Shows a job's replicas as a grid, with the details of the selected one below it.

import { badge, count, h } from "./dom.js";

const MAX_NUMBERED = 256;
const WORST_FIRST = ["Failed", "Pending", "Terminating", "Absent", "Running", "Succeeded"];

const idOf = (replica) => `replica-${replica.role}-${replica.index}`;

/** Returns a function that draws replicas, and keeps the user's selection between calls. */
export function replicaGrid() {
  let selectedId = null;
  return (replicas) => {
    if (replicas.length === 0) return [h("p", {}, "The job has no replicas.")];
    const numbered = replicas.length <= MAX_NUMBERED;
    const byState = Map.groupBy(replicas, (replica) => replica.state);
    const states = WORST_FIRST.filter((state) => byState.has(state));
    const cells = new Map(replicas.map((replica) => [replica, cellOf(replica, numbered)]));
    const panel = h("div", { class: "replica", "aria-live": "polite" });
    let selected = replicas.find((each) => idOf(each) === selectedId) ?? byState.get(states[0])[0];

    function select(replica) {
      for (const each of [selected, replica]) {
        cells.get(each).tabIndex = each === replica ? 0 : -1;
        cells.get(each).setAttribute("aria-current", each === replica);
      }
      selected = replica;
      panel.replaceChildren(...describe(replica));
    }

    function onfocusin(event) {
      selectedId = event.target.id;
      select(replicas.find((replica) => idOf(replica) === selectedId));
    }

    function onkeydown(event) {
      const row = getComputedStyle(event.target.parentNode).gridTemplateColumns.split(" ").length;
      const all = replicas.length;
      const steps = {
        ArrowRight: 1,
        ArrowLeft: -1,
        ArrowDown: row,
        ArrowUp: -row,
        End: all,
        Home: -all,
      };
      if (event.key in steps) {
        event.preventDefault();
        const next = replicas.indexOf(selected) + steps[event.key];
        cells.get(replicas[Math.max(0, Math.min(next, all - 1))]).focus();
      }
    }

    select(selected);
    const roles = [...Map.groupBy(replicas, (replica) => replica.role)].map(([role, members]) => [
      h("h3", {}, role, h("span", {}, count(members.length, "replica"))),
      h(
        "div",
        { class: numbered ? "grid" : "grid dense" },
        members.map((each) => cells.get(each)),
      ),
    ]);
    // Safari does not focus a button that is clicked.
    const onclick = (event) => event.target.closest("button")?.focus();
    const legend = states.map((state) =>
      h("li", { "data-state": state }, `${byState.get(state).length} ${state.toLowerCase()}`),
    );
    return [
      h("ul", { class: "legend" }, legend),
      h("div", { onfocusin, onkeydown, onclick }, roles.flat()),
      panel,
    ];
  };
}

function cellOf(replica, numbered) {
  const title = `${replica.role} ${replica.index}: ${replica.state}`;
  const attributes = { id: idOf(replica), title, "aria-label": title, tabindex: -1 };
  return h("button", { ...attributes, "data-state": replica.state }, numbered && replica.index);
}

function describe(replica) {
  const facts = [
    replica.node && `on ${replica.node}`,
    replica.exitCode !== null && `exit code ${replica.exitCode}`,
    replica.reason,
    replica.containerRestarts > 0 && count(replica.containerRestarts, "container restart"),
  ];
  const name = h("strong", {}, replica.pod ?? `${replica.role} ${replica.index} has no pod`);
  return [
    h("div", {}, name, badge(replica.state), h("span", {}, facts.filter(Boolean).join(" · "))),
    replica.message ? h("pre", {}, replica.message) : "",
  ];
}
