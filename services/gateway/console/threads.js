// Threads: forks as a tree, and one thread's checkpoints.

import { api, follow, paged } from "./api.js";
import { button, empty, fill, h, tag, when } from "./dom.js";
import { callOf } from "./turns.js";
import { t } from "./words.js";

/** @param {string} thread */
const hashOf = (thread) => `#threads/${encodeURIComponent(thread)}`;

/** @param {any[]} pages @param {string} chosen */
function tree(pages, chosen) {
  const all = Map.groupBy(pages, (it) => it.thread);
  const parentOf = (/** @type {string} */ name) =>
    all.get(name)?.find((it) => all.has(it.forked_from))?.forked_from ?? "";
  const children = Map.groupBy(all.keys(), parentOf);
  /** @param {string} parent @returns {HTMLElement} */
  const branch = (parent) =>
    h(
      "ul",
      "tree",
      (children.get(parent) ?? []).map((name) => {
        const [{ request, at }] = all.get(name) ?? [];
        const link = h(
          "a",
          { href: hashOf(name), ariaCurrent: name === chosen ? "true" : null },
          request || name,
          h("small", "", `${when(at)} · ${name.slice(-12)}`),
        );
        return h("li", "", link, children.has(name) && branch(name));
      }),
    );
  return pages.length ? branch("") : empty("There are no threads.");
}

/** @param {any} checkpoint @returns {[string, import("./dom.js").Child[]]} */
function describe({ request, message, result, ending, edit, state }) {
  if (request) return ["Request", [h("b", "", request.text)]];
  if (message) return [message.model || "Tools", [message.text, ...message.calls.map(callOf)]];
  if (result) return ["Result", [tag(result.outcome), " ", h("code", "", result.content.slice(0, 400))]];
  if (ending) return ["Reply", [ending.reply, " ", ending.end !== "finished" && tag(ending.end)]];
  if (edit?.forked_from) {
    return ["Fork", [h("a", { href: hashOf(edit.forked_from) }, edit.forked_from), ` #${edit.forked_at}`]];
  }
  return ["Values", [h("code", "", JSON.stringify(state ?? {}))]];
}

/** @param {string} thread @param {any} checkpoint */
function step(thread, checkpoint) {
  const [kind, content] = describe(checkpoint);
  const text = h("input", {
    className: "grow",
    value: checkpoint.request?.text ?? "",
    placeholder: t("What to ask instead"),
    ariaLabel: t("What to ask instead"),
  });
  const fork = async () =>
    location.hash = hashOf(
      await api("fork", { thread, at: checkpoint.number, text: text.value.trim() || null }),
    );
  const form = h("p", { className: "row", hidden: true }, text, button("Fork from here", fork, "main"));
  const heading = h(
    "p",
    "row",
    h("small", "grow", `#${checkpoint.number} · ${t(kind)}`),
    button("Fork", () => (form.hidden = !form.hidden, text.focus()), "small"),
  );
  return h("li", "", heading, h("div", "", content), form);
}

/** @param {{thread: string, state: object, checkpoints: any[]}} stored */
function details({ thread, state, checkpoints }) {
  const query = new URLSearchParams({ name: thread });
  const values = h("textarea", { value: JSON.stringify(state, null, 1), rows: 3, ariaLabel: t("Values") });
  const save = async () => {
    const removed = Object.fromEntries(Object.keys(state).map((name) => [name, null]));
    await api(`thread?${query}`, { ...removed, ...JSON.parse(values.value) }, "PATCH");
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  const remove = async () =>
    confirm(t("Delete this thread?")) &&
    (await api(`thread?${query}`, undefined, "DELETE"), location.hash = "#threads");
  return h(
    "div",
    "card stack",
    h(
      "p",
      "row",
      h("code", "grow", thread),
      h("a", { className: "button", href: `api/export?${query}` }, t("Export")),
      button("Delete", remove, "bad"),
    ),
    h("ol", "steps", checkpoints.map((checkpoint) => step(thread, checkpoint))),
    h("h3", "", t("Values")),
    values,
    h("p", "", button("Save", save)),
  );
}

/** @param {AbortSignal} signal @param {string} chosen */
export default function threads(signal, chosen) {
  const [list, shown] = [h("div"), h("div", "", empty("Choose a thread."))];
  let last = 0;
  if (chosen) {
    follow(signal, async () => {
      const stored = await api(`thread?${new URLSearchParams({ name: chosen })}`);
      const { number = 0 } = stored.checkpoints.at(-1) ?? {};
      if (number !== last) fill(shown, details(stored));
      last = number;
    });
  }
  return [
    h(
      "div",
      `split ${chosen && "chosen"}`,
      h(
        "div",
        "stack",
        list,
        paged(signal, "threads", (items) => fill(list, tree(items, chosen))),
      ),
      shown,
    ),
  ];
}
