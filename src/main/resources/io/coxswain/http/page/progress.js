// Shows how far a job's training has got: its step, its rate and the time left.

import { h, patch } from "./dom.js";
import { duration, number } from "./format.js";

const outOf = (name, value, last) => `${name} ${number(value)}${last ? ` of ${number(last)}` : ""}`;

/** Formats a step with its epoch. It serves a job's progress and a restart alike. */
export const position = ({ step, total, epoch = null, lastEpoch }) =>
  outOf("step", step, total) + (epoch === null ? "" : `, ${outOf("epoch", epoch, lastEpoch)}`);

/** Returns the parts of one line. The time left counts down between updates of the job. */
export function progressLine(progress) {
  const { stepsPerSecond: rate, estimatedEndTime: end, estimateScope: scope } = progress;
  const left = end && h("time", { class: "left", datetime: end, "data-scope": scope });
  if (left) showTimeLeft(left);
  return [position(progress), rate && `, ${formatRate(rate)}`, left];
}

const formatRate = (rate) =>
  rate >= 1 ? `${rate.toFixed(1)} steps/s` : `${(1 / rate).toFixed(1)} s/step`;

/** An estimate that has passed was wrong, and says nothing about the time that is left. */
function showTimeLeft(time) {
  const suffix = time.dataset.scope === "epoch" ? "left in this epoch" : "left";
  const isAhead = new Date(time.dateTime) > Date.now();
  patch(time, isAhead && `, ${duration(Date.now(), time.dateTime)} ${suffix}`);
}

setInterval(() => {
  for (const time of document.querySelectorAll("time.left")) showTimeLeft(time);
}, 1000);
