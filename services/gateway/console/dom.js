// Building elements. Every string becomes a text node, so nothing that was said or named can become markup.

import { t } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties or else its classes
 * @param {(Child | Child[])[]} children
 */
export function h(tag, properties = "", ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {(Child | Child[])[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => child ? [child] : []));
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/** @param {string} name */
export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `icons.svg#${name}` }));
}

const BAD = ["failed", "degraded", "media_lost", "busy"];
const DOUBTFUL = [
  "unknown",
  "none",
  "interrupted",
  "awaiting_approval",
  "starting",
  "ongoing",
  "simulated",
  "too_long",
];

/** A route, an outcome or a state, in its colour. @param {string} word */
export function tag(word) {
  return h("span", `tag ${BAD.includes(word) ? "bad" : DOUBTFUL.includes(word) ? "warn" : ""}`, t(word));
}

/** @param {string} time */
export function when(time) {
  const date = new Date(time);
  const dateStyle = date.toDateString() === new Date().toDateString() ? undefined : "medium";
  return date.toLocaleString(document.documentElement.lang, { dateStyle, timeStyle: "medium" });
}

/** @param {string} words */
export function empty(words) {
  return h("p", "empty", t(words));
}

let noticeTimer = 0;

/** @param {unknown} error */
export function notify(error) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
  notice.textContent = error instanceof Error ? error.message : String(error);
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.hidden = true, 6000);
}

/** It is disabled while `work` runs, and shows how that failed. @param {string} words @param {() => unknown} work */
export function button(words, work, className = "") {
  const element = h("button", { className, type: "button" }, t(words));
  element.onclick = async () => {
    element.disabled = true;
    await Promise.resolve().then(work).catch(notify);
    element.disabled = false;
  };
  return element;
}

/**
 * Keeps the element of each item that has not changed, and with it the focus and whatever is open or typed.
 * @template Item
 * @param {Element} list @param {(item: Item) => Element} draw @param {string} whenEmpty
 */
export function keyed(list, draw, whenEmpty) {
  /** @type {Map<string, Element>} */
  let drawn = new Map();
  return (/** @type {Item[]} */ items) => {
    const entry = (
      /** @type {Item} */ item,
      key = JSON.stringify(item),
    ) => /** @type {const} */ ([key, drawn.get(key) ?? draw(item)]);
    drawn = new Map(items.map((item) => entry(item)));
    const wanted = new Set(items.length ? drawn.values() : [empty(whenEmpty)]);
    [...list.children].filter((child) => !wanted.has(child)).forEach((child) => child.remove());
    [...wanted].forEach((child, index) =>
      list.children[index] === child || list.insertBefore(child, list.children[index] ?? null)
    );
  };
}
