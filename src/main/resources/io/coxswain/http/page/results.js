// Reads and shows a job's result, which is what its deciding replica wrote to its termination log.

import { h } from "./dom.js";
import { measurement } from "./format.js";

const numbersByJob = new WeakMap();

/** Matches a string, or a word that Python's json.dump writes although JSON does not have it. */
const STRING_OR_NON_FINITE = /"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)/g;

function parse(result) {
  try {
    const quote = (match, word) => (word ? `"${word}"` : match);
    const value = JSON.parse((result ?? "null").replace(STRING_OR_NON_FINITE, quote));
    const isObject = value !== null && typeof value === "object" && !Array.isArray(value);
    return isObject ? Object.entries(value) : [];
  } catch {
    return [];
  }
}

/** Returns the numbers in a result by key. There are none unless the result is a JSON object. */
export function numbersOf(job) {
  if (!numbersByJob.has(job)) {
    numbersByJob.set(job, new Map(parse(job.result).filter(([, value]) => Number.isFinite(value))));
  }
  return numbersByJob.get(job);
}

/** Whether the numbers are all that the result holds. */
export const isAllNumbers = (job) =>
  numbersOf(job).size > 0 && numbersOf(job).size === parse(job.result).length;

/** Compares jobs by a key of their results. Jobs without that key come last in either order. */
export const byResult = (key, order) => (a, b) => {
  const [first, second] = [numbersOf(a).get(key), numbersOf(b).get(key)];
  if (first === undefined || second === undefined) {
    return Number(first === undefined) - Number(second === undefined);
  }
  return order === "asc" ? first - second : second - first;
};

/** Shows a result in one line, starting with the key that the list is sorted by. */
export function resultLine(job, sortKey) {
  const pair = ([key, value]) =>
    h(
      "span",
      { class: key === sortKey ? "sorted" : null },
      `${key} `,
      h("b", {}, measurement(value)),
      " ",
    );
  const numbers = [...numbersOf(job)];
  const sorted = numbers.filter(([key]) => key === sortKey);
  const rest = isAllNumbers(job)
    ? numbers.filter(([key]) => key !== sortKey).map(pair)
    : job.result;
  return h("p", { class: "result", title: job.result }, sorted.map(pair), rest);
}
