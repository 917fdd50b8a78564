// Parses Kubernetes label selectors. The live table applies them itself, because an event of a
// filtered stream does not say whether its job has entered the filter or left it.

const NAME = "[A-Za-z0-9](?:[\\w.-]{0,61}[A-Za-z0-9])?";
const KEY = `(?:[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?/)?${NAME}`;
const VALUE = `\\s*(?:${NAME}\\s*)?`;

/** Each form of requirement, with a function from its parts to a test of the label's value. */
const FORMS = [
  [`(${KEY})`, () => (value) => value !== undefined],
  [`!\\s*(${KEY})`, () => (value) => value === undefined],
  [`(${KEY})\\s*==?(${VALUE})`, oneOf],
  [`(${KEY})\\s*!=(${VALUE})`, noneOf],
  [`(${KEY})\\s+in\\s*\\((${VALUE}(?:,${VALUE})*)\\)`, oneOf],
  [`(${KEY})\\s+notin\\s*\\((${VALUE}(?:,${VALUE})*)\\)`, noneOf],
].map(([pattern, test]) => ({ pattern: new RegExp(`^${pattern}$`), test }));

function oneOf(list) {
  const values = list.split(",").map((value) => value.trim());
  return (value) => values.includes(value);
}

function noneOf(list) {
  const isListed = oneOf(list);
  return (value) => !isListed(value);
}

/** Returns `{ matches }`, which tests a job's labels, or `{ problem }`, which is a sentence. */
export function parseSelector(text) {
  // A comma separates requirements, except within the parentheses of a set.
  const terms = text === "" ? [] : text.split(/,(?![^(]*\))/).map((term) => term.trim());
  const tests = terms.map(parseRequirement);
  if (tests.includes(null)) {
    const bad = JSON.stringify(terms[tests.indexOf(null)]);
    return {
      problem: `${bad} is not a label requirement. Write key=value, key!=value, key in (a,b), key or !key.`,
    };
  }
  return { matches: (labels) => tests.every((test) => test(labels)) };
}

function parseRequirement(term) {
  const form = FORMS.find(({ pattern }) => pattern.test(term));
  if (!form) return null;
  const [, key, operand] = form.pattern.exec(term);
  const test = form.test(operand);
  return (labels) => test(Object.hasOwn(labels, key) ? labels[key] : undefined);
}
