// Turns: what was heard, which way it went, and where the time went.

import { paged } from "./api.js";
import { h, keyed, tag, when } from "./dom.js";
import { t } from "./words.js";

/** @param {any} turn */
function waterfall({ timings_ms: ms, stages }) {
  /** @type {{name: string, start: number, length: number, isAside?: boolean}[]} */
  const bars = [];
  // Recognition starts during the wait for the end of speech, and ends where the agent begins.
  const heard = Math.max(
    ms.endpoint ?? 0,
    ms.asr ?? 0,
    (ms.first_audio ?? 0) - (ms.agent ?? 0) - (ms.tts ?? 0),
  );
  if (ms.endpoint) bars.push({ name: "End of speech", start: 0, length: ms.endpoint });
  if (ms.asr) bars.push({ name: "Recognition", start: heard - ms.asr, length: ms.asr });
  let start = heard;
  for (const stage of stages) {
    bars.push({ name: stage.node, start, length: stage.ms, isAside: stage.ms < 1 });
    start += stage.ms;
  }
  if (ms.tts !== null) bars.push({ name: "Speech", start: heard + ms.agent, length: ms.tts });
  const total = Math.max(1, ...bars.map((bar) => bar.start + bar.length));
  return h(
    "ol",
    "waterfall",
    bars.map(({ name, start, length, isAside }) => {
      const bar = h("i", isAside ? "aside" : "");
      Object.assign(bar.style, { left: `${99 * start / total}%`, width: `${99 * length / total}%` });
      return h(
        "li",
        "",
        h("span", "", t(name)),
        h("span", "track", bar),
        h("small", "", `${length < 10 ? length.toFixed(1) : Math.round(length)} ms`),
      );
    }),
  );
}

/** @param {{name: string, arguments: unknown}} call */
export function callOf({ name, arguments: values }) {
  return h("p", "", h("code", "", `${name} ${JSON.stringify(values)}`));
}

/** @param {any} action */
function actionOf({ entity_id, service, outcome, detail }) {
  return h(
    "p",
    "row",
    tag(outcome),
    h("code", "", `${service} ${entity_id}`),
    detail && h("small", "", detail),
  );
}

/** @param {any} turn */
function draw(turn) {
  const wait = turn.timings_ms.first_audio ?? turn.timings_ms.agent;
  const mishaps = new Set(
    [turn.end, ...turn.actions.map((/** @type {any} */ it) => it.outcome)].filter((it) =>
      !["finished", "done"].includes(it)
    ),
  );
  const faults = [turn.failure, ...turn.troubles].filter(Boolean);
  const words = h("span", "grow", h("b", "", turn.transcript || "…"), h("br"), h("span", "soft", turn.reply));
  return h(
    "details",
    "card",
    h(
      "summary",
      "row",
      words,
      tag(turn.route),
      [...mishaps].map(tag),
      faults.length > 0 && h("span", "tag bad", "!"),
      h("small", "", [wait !== null && `${wait} ms`, when(turn.at)].filter(Boolean).join(" · ")),
    ),
    faults.map((fault) => h("p", "bad", fault)),
    h("h3", "", t("Why this route")),
    h(
      "ol",
      "",
      turn.stages.map((/** @type {any} */ it) =>
        h("li", "", h("b", "", t(it.node)), " ", h("span", "soft", t(it.exit)))
      ),
    ),
    turn.calls.length > 0 &&
      [h("h3", "", t("Calls and outcomes")), ...turn.calls.map(callOf), ...turn.actions.map(actionOf)],
    h("h3", "", t("Where the time went")),
    waterfall(turn),
    h("h3", "", h("a", { href: `#threads/${encodeURIComponent(turn.thread)}` }, t("Show the thread"))),
  );
}

/** @param {AbortSignal} signal */
export default function turns(signal) {
  const list = h("div", "stack");
  return [
    h("div", "stack", list, paged(signal, "turns", keyed(list, draw, "Nobody has asked anything yet."))),
  ];
}
