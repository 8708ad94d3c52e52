// Forms, collapsible panels and failures.

/** @import { ApiError } from "./api.js" */
/** @import { Attributes, Child } from "./vdom.js" */
import { retry } from "./requests.js";
import { change, state } from "./state.js";
import { html } from "./vdom.js";

/** Attributes of a field that takes notation and not prose. */
export const VERBATIM = { autocapitalize: "off", autocomplete: "off", spellcheck: "false" };

/**
 * A form control under its name, and above what it means.
 * @param {string} name
 * @param {Child} control
 */
export function field(name, control, help = "") {
  return html(
    "label",
    { class: "field" },
    html("span", {}, name),
    control,
    html("small", {}, help),
  );
}

/**
 * A form that hands over its values instead of loading a page.
 * @param {Attributes} attributes
 * @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} use
 * @param {Child[]} children
 */
export function form(attributes, use, ...children) {
  /** @type {(event: SubmitEvent & { target: HTMLFormElement }) => void} */
  const submit = (event) => {
    event.preventDefault();
    const values = [...new FormData(event.target)].map(([name, text]) => [name, `${text}`.trim()]);
    use(Object.fromEntries(values), event.target);
  };
  return html("form", { class: "fields", submit, ...attributes }, ...children);
}

/**
 * A collapsible panel. Its contents are rendered lazily, from when it is first expanded.
 * @param {string} id
 * @param {string} title
 * @param {() => Child[]} contents
 */
export function collapsible(id, title, contents) {
  /** @type {(event: Event) => void} */
  const click = (event) => {
    event.preventDefault();
    change({ open: { ...state.open, [id]: !state.open[id] } });
  };
  const body = html("div", { id }, ...(id in state.open ? contents() : []));
  const attributes = { class: "panel", open: state.open[id] };
  return html("details", attributes, html("summary", { click }, title), body);
}

/** @param {string} id */
export function expand(id) {
  change({ open: { ...state.open, [id]: true } });
  document.getElementById(id)?.parentElement?.scrollIntoView({ behavior: "smooth" });
}

/** @param {string} text */
export function muted(text) {
  return html("p", { class: "muted" }, text);
}

/**
 * Why a request failed, with a button to retry it.
 * @param {ApiError} error
 */
export function failure(error) {
  const again = html("button", { class: "retry", type: "button", click: retry }, "Try again");
  return html("p", { class: "failure" }, html("span", {}, error.message), again);
}

/**
 * A link that saves a text.
 * @param {string} name
 * @param {string} text
 * @param {string} label
 */
export function download(name, text, label, classes = "") {
  const href = `data:application/octet-stream,${encodeURIComponent(text.toWellFormed())}`;
  return html("a", { class: classes, href, download: name }, label);
}
