// Talking to the gateway.

import { button, h, notify } from "./dom.js";
import { t } from "./words.js";

/** Says `changed` when a turn or a call has ended, and `locked` when the token is wanted. */
export const news = new EventTarget();

/** @param {string} path @param {unknown} [body] @returns {Promise<any>} */
export async function api(path, body, method = body === undefined ? "GET" : "POST") {
  const request = { method, body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const response = await fetch(`api/${path}`, { ...request, signal: AbortSignal.timeout(120_000) }).catch(
    () => null,
  );
  if (response?.ok) return response.json();
  if (response?.status === 401) news.dispatchEvent(new Event("locked"));
  throw new Error(response ? await response.text() : t("Steward does not answer."));
}

/** Repeats `work` while the page is seen. A fault is shown once. @param {AbortSignal} signal @param {number} ms @param {() => Promise<unknown>} work */
export async function poll(signal, ms, work) {
  let hasFailed = false;
  while (!signal.aborted) {
    if (!document.hidden) {
      hasFailed = await work().then(
        () => false,
        (error) => (hasFailed || signal.aborted || notify(error), true),
      );
    }
    await new Promise((resolve) => setTimeout(resolve, hasFailed ? 2000 : ms));
  }
}

/** Runs `work` now, and after each change. @param {AbortSignal} signal @param {() => Promise<unknown>} work */
export function follow(signal, work) {
  const run = () => work().catch((error) => signal.aborted || notify(error));
  news.addEventListener("changed", run, { signal });
  run();
}

/**
 * Keeps the newest page of a list fresh, until older ones are asked for. Gives the button that does so.
 * @param {AbortSignal} signal @param {string} path @param {(items: any[]) => void} show
 */
export function paged(signal, path, show) {
  /** @type {{items: any[], next: number | null}} */
  let known = { items: [], next: null };
  let isBrowsing = false;
  const load = async () => {
    const page = await api(isBrowsing ? `${path}?before=${known.next}` : path);
    known = { items: [...isBrowsing ? known.items : [], ...page.items], next: page.next };
    older.hidden = !known.next;
    show(known.items);
  };
  const older = button("Older", () => (isBrowsing = true, load()));
  older.hidden = true;
  follow(signal, async () => isBrowsing || await load());
  return h("p", "", older);
}
