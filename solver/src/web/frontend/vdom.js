// A minimal virtual DOM. Views describe elements, and `patch` makes the document match, touching
// only what differs. So typed text, focus, open menus and scrolling outlive a redraw.
// It is our own because the page has no build step and loads nothing from elsewhere.

/** @typedef {{ tag: string, namespace: string, attributes: Attributes, children: Child[] }} View */
/** @typedef {View | string | false | null | undefined} Child A missing child keeps its place. */
/** @typedef {(event: any) => unknown} Listener */
/** @typedef {{ when: string, run: (element: Element) => void }} Effect Runs if `when` changes. */
/**
 * A function listens to the event of its name. An element whose `key` changes is made afresh.
 * @typedef {Record<string, string | number | boolean | Listener | Effect | undefined>} Attributes
 */

/** The view that was last applied to each element. @type {WeakMap<Node, View>} */
const applied = new WeakMap();

/** @type {(namespace: string) => (tag: string, attributes?: Attributes, ...children: Child[]) => View} */
const builder =
  (namespace) =>
  (tag, attributes = {}, ...children) => ({ tag, namespace, attributes, children });

export const html = builder("http://www.w3.org/1999/xhtml");
export const svg = builder("http://www.w3.org/2000/svg");

/**
 * A picture that the server has drawn. Screen readers skip it, as the text beside it says the same.
 * @param {string} text
 * @returns {View}
 */
export function parseSvg(text) {
  /** @type {(element: Element) => View} */
  const viewOf = ({ tagName, attributes, childNodes }) => {
    const pairs = [...attributes].map(({ name, value }) => [name, value]);
    const children = [...childNodes].map((it) =>
      it instanceof Element ? viewOf(it) : it.nodeValue,
    );
    return svg(tagName, Object.fromEntries(pairs), ...children);
  };
  const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  root.ariaHidden = "true";
  return viewOf(root);
}

/**
 * Caches a result for each argument, by identity. `patch` skips a view that it has already applied.
 * @template {object} Source
 * @template Made
 * @param {(source: Source) => Made} make
 * @returns {(source: Source) => Made}
 */
export function memoized(make) {
  const made = new WeakMap();
  return (source) => made.get(source) ?? made.set(source, make(source)).get(source);
}

/**
 * Makes an element's children match.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const nodes = [...parent.childNodes];
  for (const node of nodes.slice(children.length)) node.remove();
  children.forEach((child, i) => {
    const wanted = child || "";
    const node = canReuse(nodes[i], wanted) ? nodes[i] : create(wanted);
    if (!nodes[i]) parent.append(node);
    else if (node !== nodes[i]) nodes[i].replaceWith(node);
    if (typeof wanted !== "string") update(/** @type {Element} */ (node), wanted);
    else if (node.nodeValue !== wanted) node.nodeValue = wanted;
  });
}

/**
 * @param {Node | undefined} node
 * @param {View | string} wanted
 */
function canReuse(node, wanted) {
  if (typeof wanted === "string") return node instanceof Text;
  const view = node && applied.get(node);
  return view?.tag === wanted.tag && view.attributes.key === wanted.attributes.key;
}

/** @param {View | string} wanted */
function create(wanted) {
  if (typeof wanted === "string") return new Text();
  return document.createElementNS(wanted.namespace, wanted.tag);
}

/**
 * @param {Element} element
 * @param {View} view
 */
function update(element, view) {
  const old = applied.get(element);
  if (old === view) return;
  applied.set(element, view);
  // A menu needs its options before it takes a value, and an effect needs the whole element.
  patch(element, view.children);
  for (const name in { ...old?.attributes, ...view.attributes }) {
    const was = old?.attributes[name];
    const is = view.attributes[name];
    if (was !== is && name !== "key") set(element, name, was, is);
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {Attributes[string]} was
 * @param {Attributes[string]} is
 */
function set(element, name, was, is) {
  if (typeof is === "function" || typeof was === "function") {
    Reflect.set(element, `on${name}`, is || null);
  } else if (typeof is === "object") {
    if (typeof was !== "object" || was.when !== is.when) queueMicrotask(() => is.run(element));
  } else if (name === "value" && element.matches("input, select, textarea")) {
    const control = /** @type {HTMLInputElement} */ (element);
    const isBeingTyped = control.matches("input:focus") && control.value !== was;
    if (!isBeingTyped && control.value !== is) control.value = `${is ?? ""}`;
  } else if (name === "checked") {
    Reflect.set(element, name, is);
  } else if (is === false || is === undefined) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, is === true ? "" : `${is}`);
  }
}
