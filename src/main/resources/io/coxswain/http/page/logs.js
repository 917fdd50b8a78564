// Shows the logs of one attempt: those of all its replicas, culprit first, or of one replica.

import { get, poll, withQuery } from "./api.js";
import { h, patch } from "./dom.js";
import { menu } from "./filters.js";
import { download, hint, notice, outOfDate } from "./parts.js";
import { replicaName } from "./replicas.js";
import { jobPath, parameter } from "./route.js";
import { session, signInButton } from "./session.js";

const POLL_MS = 3000;
const REFUSALS = {
  400: "No such log",
  401: "Logs need a token",
  403: "Not allowed",
  404: "No logs",
};

export function logView({ signal }) {
  let state = null;
  let path = null;
  let requests = new AbortController();
  let logs = null;
  let failure = null;
  let wraps = true;

  const controls = h("div", { class: "filters" });
  const message = h("div", { role: "status" });
  const list = h("div");
  const outputs = () => [...list.querySelectorAll("pre")];

  function show(latest) {
    state = latest;
    const { job } = state;
    const query = {
      uid: job.uid,
      attempt: parameter("attempt"),
      replica: chosenReplica(),
    };
    const wanted = withQuery(`${jobPath(job)}/logs`, query);
    if (wanted !== path) follow(wanted);
    draw();
  }

  function follow(wanted) {
    [path, logs, failure] = [wanted, null, null];
    requests.abort();
    requests = new AbortController();
    const either = AbortSignal.any([signal, requests.signal]);
    const load = async () => (isComplete() ? logs : get(wanted, either));
    poll(load, onLogs, POLL_MS, either);
  }

  /** The logs of an attempt that has ended do not change, so they are not read again. */
  const isComplete = () =>
    logs?.items.length > 0 &&
    !logs.items.some((item) => item.live) &&
    (state.isDeleted || (parameter("attempt") !== "" && logs.attempt < state.job.attempt));

  function onLogs({ value, error }) {
    failure = error;
    if (REFUSALS[error?.status]) logs = null;
    else if (value && !isBeingRead()) logs = value;
    draw();
  }

  /** Only the end of a log is loaded, so an update would move the lines that the user is reading. */
  function isBeingRead() {
    const selection = getSelection();
    const hasSelection = !selection.isCollapsed && list.contains(selection.anchorNode);
    return hasSelection || !outputs().every(isAtEnd);
  }

  function draw() {
    const scrolledUp = outputs().filter((output) => !isAtEnd(output));
    const toggleWrap = ({ target }) => {
      wraps = target.checked;
      draw();
    };
    patch(
      controls,
      attemptMenu(state),
      replicaMenu(state.job),
      h(
        "label",
        {},
        h("input", { id: "wrap", type: "checkbox", checked: "", onchange: toggleWrap }),
        "Wrap lines",
      ),
      logs?.items.some((item) => item.live) &&
        h("span", { class: "total" }, isBeingRead() ? "Paused while you read" : "Following"),
    );
    patch(message, statusMessage(logs, failure, state.job));
    list.className = `log-list${wraps ? " wraps" : ""}${logs?.items.length === 1 ? " single" : ""}`;
    patch(
      list,
      logs?.items.map((item) => logCard(item, logs.attempt)),
    );
    for (const output of outputs()) {
      if (!scrolledUp.includes(output)) output.scrollTop = output.scrollHeight;
    }
  }

  return { element: h("div", {}, controls, message, list), show };
}

const chosenReplica = () => parameter("replica").toLowerCase();

const isAtEnd = (output) => output.scrollHeight - output.scrollTop - output.clientHeight < 4;

function attemptMenu({ job, record }) {
  const outcomes = new Map(record?.attempts.map(({ number, outcome }) => [number, outcome]));
  const option = (number) => [
    String(number),
    [`Attempt ${number}`, outcomes.get(number)?.toLowerCase()].filter(Boolean).join(", "),
  ];
  const newestFirst = Array.from({ length: job.attempt + 1 }, (_, index) => job.attempt - index);
  const options = [["", "Latest attempt"], ...newestFirst.map(option)];
  return menu("attempt", "Attempt", parameter("attempt"), options);
}

function replicaMenu(job) {
  // An earlier attempt may have had a replica that the job no longer has.
  const names = new Set(["", ...job.replicas.map(replicaName), chosenReplica()]);
  return menu(
    "replica",
    "Replica",
    chosenReplica(),
    [...names].map((name) => [name, name || "All replicas"]),
  );
}

function statusMessage(logs, failure, job) {
  if (failure && logs) return outOfDate(failure.message);
  if (failure?.status === 401) {
    return notice(
      REFUSALS[401],
      "Sign in as a user who may get pods/log. ",
      signInButton("sign-in-for-logs"),
    );
  }
  if (failure) return notice(REFUSALS[failure.status] ?? "Cannot load the logs", failure.message);
  if (!logs) return notice("Loading");
  const shown = new Set(logs.items.map((item) => item.replica)).size;
  if (shown > 0) {
    const isPartial = !chosenReplica() && shown < job.replicas.length;
    return (
      isPartial &&
      hint(
        `These are the logs of ${shown} of ${job.replicas.length} replicas, likeliest cause first.`,
      )
    );
  }
  if (logs.attempt === job.attempt && !job.completionTime && !job.deletionTime) {
    return notice("No logs yet", "They appear once a container has started.");
  }
  const why = session?.history
    ? "The history keeps the end of the logs of each failed attempt and of the last, up to a limit."
    : "The pods are gone, and no history is configured that would keep their logs.";
  return notice("No logs", why);
}

function logCard({ replica, pod, node, container, culprit, exitCode, truncated, text }, attempt) {
  const facts = [
    `attempt ${attempt}`,
    `container ${container}`,
    node && `on ${node}`,
    exitCode !== null && `exit code ${exitCode}`,
  ];
  const onclick = () => download(`${pod}-attempt-${attempt}.log`, new Blob([text]));
  const label = `Log of ${replica} in attempt ${attempt}`;
  return h(
    "section",
    { class: "card log", "data-key": `${attempt} ${pod} ${container}` },
    h(
      "div",
      { class: "log-title" },
      h("h2", {}, pod),
      culprit && h("span", { class: "tag" }, "Caused the failure"),
      h("span", { class: "hint" }, facts.filter(Boolean).join(" · ")),
      h("button", { onclick, "aria-label": `Download the log of ${replica}` }, "Download"),
    ),
    truncated && hint("Only the end of this log is shown."),
    text
      ? h("pre", { class: "output", tabindex: 0, role: "region", "aria-label": label }, text)
      : hint("This log is empty."),
  );
}
