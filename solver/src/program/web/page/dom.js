// Building elements. Children are nodes or plain text, so no text is ever read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | EventListener | undefined>} Attributes */

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function fitted(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, `${value}`);
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} Filled
 * @param {Filled} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fitted(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fitted(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * An element of index.html.
 * @param {string} id
 */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * A form control under its name, and above what it means.
 * @param {string} name
 * @param {HTMLElement} control
 */
export function field(name, control, help = "") {
  return html(
    "label",
    { class: "field" },
    html("span", {}, name),
    control,
    help && html("small", {}, help),
  );
}

/**
 * A form that hands over its values instead of loading a page.
 * @param {(values: Record<string, string>) => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
  const element = html("form", { class: "fields" }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const values = [...new FormData(element)].map(([name, value]) => [name, `${value}`.trim()]);
    attempt(() => submit(Object.fromEntries(values)));
  });
  return element;
}

/**
 * Does some work, and shows the user its failure unless the page has moved on.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (error.name === "AbortError") return;
    fill(part("problem"), error.message);
    // The API's refusals are plain errors. Any other kind is a bug, which belongs in the console.
    if (error.name !== "Error") throw error;
  }
}

/**
 * Waits, and fails as a request does if the page moves on meanwhile.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
