// Builds and updates elements. Strings only ever become text nodes, so they are never parsed as HTML.

const listenersOf = new WeakMap();

/**
 * Creates an element. An attribute that is a function, such as onclick, is a listener, and one that
 * is null or undefined is left out. So are children that are null, undefined, false or empty.
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const listeners = {};
  for (const [name, value] of Object.entries(attributes)) {
    // A handler that returned false would cancel its event.
    if (typeof value === "function") listeners[name] = (event) => void value(event);
    else if (value !== null && value !== undefined) setAttribute(element, name, value);
  }
  listenersOf.set(Object.assign(element, listeners), listeners);
  for (const node of toNodes(children)) element.append(node);
  if (tag === "select") element.value = attributes.value;
  return element;
}

/**
 * Makes an element's content equal to the given children, and changes only what differs. So an
 * update keeps the focus, the selected text and scroll positions. Nodes are matched by their tag,
 * class, id and data-key, and otherwise in order.
 */
export function patch(parent, ...children) {
  const unused = Map.groupBy([...parent.childNodes].reverse(), keyOf);
  const nodes = toNodes(children).map((wanted) => {
    const existing = unused.get(keyOf(wanted))?.pop();
    return existing ? update(existing, wanted) : wanted;
  });
  for (const node of [...unused.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

const keyOf = (node) => [node.nodeName, node.className, node.id, node.dataset?.key].join();

const toNodes = (children) =>
  children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(child)));

/** The content security policy forbids the style attribute, but not the style property. */
function setAttribute(element, name, value) {
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

function update(existing, wanted) {
  if (existing instanceof Text) return updateText(existing, wanted.data);
  const hasNewValue = existing.getAttribute("value") !== wanted.getAttribute("value");
  for (const name of new Set([...existing.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // Whether a details element is open is up to the user.
    if (name === "open" || value === existing.getAttribute(name)) continue;
    if (value === null) existing.removeAttribute(name);
    else setAttribute(existing, name, value);
  }
  for (const name of Object.keys(listenersOf.get(existing))) existing[name] = null;
  listenersOf.set(Object.assign(existing, listenersOf.get(wanted)), listenersOf.get(wanted));
  patch(existing, [...wanted.childNodes]);
  const isField = existing.matches("select") || (existing.matches("input") && hasNewValue);
  const value = wanted.getAttribute("value");
  if (isField && existing.value.trim() !== value) existing.value = value;
  return existing;
}

/** Replaces only the part that differs, so that a selection of the rest stays. */
function updateText(node, text) {
  const old = node.data;
  if (old === text) return node;
  const shorter = Math.min(old.length, text.length);
  let start = 0;
  while (start < shorter && old[start] === text[start]) start++;
  let end = 0;
  while (end < shorter - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  node.replaceData(start, old.length - start - end, text.slice(start, text.length - end));
  return node;
}
