// Calls, with what was said.

import { paged } from "./api.js";
import { h, keyed, tag, when } from "./dom.js";
import { t } from "./words.js";

/** @param {any} call */
function draw({ caller, way, began, ended, outcome, transcript, message }) {
  const length = ended && `${Math.round((Date.parse(ended) - Date.parse(began)) / 1000)} s`;
  const left = message && [h("br"), h("span", "soft", `${t("Message")}: ${message.text} ${message.number}`)];
  return h(
    "details",
    "card",
    h(
      "summary",
      "row",
      h("span", "grow", h("b", "", caller || t("Unknown number")), left),
      tag(outcome),
      h("small", "", [way, length, when(began)].filter(Boolean).join(" · ")),
    ),
    h(
      "div",
      "chat",
      transcript.map((/** @type {any} */ line) =>
        h("p", `bubble ${line.by === "caller" ? "own" : ""}`, line.text)
      ),
    ),
  );
}

/** @param {AbortSignal} signal */
export default function calls(signal) {
  const list = h("div", "stack");
  return [h("div", "stack", list, paged(signal, "calls", keyed(list, draw, "There have been no calls.")))];
}
