// The columns of the tables of jobs. A column has a name for its class, a title, and a job's cell.

import { h } from "./dom.js";
import { duration, hours, since } from "./format.js";
import { badge } from "./parts.js";
import { progressLine } from "./progress.js";
import { resultLine } from "./results.js";
import { parameter } from "./route.js";

const STATE = {
  name: "state",
  title: "State",
  cell: (job) => [badge(job.state), job.deletionTime && h("small", {}, "Deleted")],
};

const CAUSE = {
  name: "outcome",
  title: "Cause and result",
  cell: (job) => [
    h("p", { title: job.cause }, job.cause),
    job.result && resultLine(job, parameter("sort")),
    // In any other state, the cause needs every line of the cell.
    job.state === "Running" &&
      !job.deletionTime &&
      job.progress &&
      h("p", { class: "progress" }, progressLine(job.progress)),
  ],
};

const PLACE = {
  name: "place",
  title: "Namespace",
  cell: (job) => [h("span", { title: job.namespace }, job.namespace), h("small", {}, job.kind)],
};

const ACTIVE = {
  name: "figure",
  title: "Active",
  cell: ({ completionTime, replicaCounts: { active, desired } }) =>
    completionTime ? "–" : `${active} / ${desired}`,
};

const RESTARTS = { name: "figure", title: "Restarts", cell: (job) => job.restartCount };

const ACCELERATOR_HOURS = {
  name: "figure",
  title: "Accelerator hours",
  cell: (job) => (job.acceleratorHours.total > 0 ? hours(job.acceleratorHours.total) : "–"),
};

const AGE = { name: "age", title: "Age", cell: (job) => since(job.creationTime) };

const AGE_AND_DURATION = {
  ...AGE,
  cell: (job) => [
    since(job.creationTime),
    job.completionTime &&
      h("small", {}, `took ${duration(job.startTime ?? job.creationTime, job.completionTime)}`),
  ],
};

export const LIVE_COLUMNS = [STATE, CAUSE, PLACE, ACTIVE, RESTARTS, AGE];

export const HISTORY_COLUMNS = [STATE, CAUSE, PLACE, ACCELERATOR_HOURS, RESTARTS, AGE_AND_DURATION];

export const labelsOf = (job) => Object.entries(job.labels).map((label) => label.join("="));
