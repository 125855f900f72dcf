// System: the services, the rooms, and the agent's graph.

import { api, poll } from "./api.js";
import { empty, fill, h, keyed, notify, svg, tag } from "./dom.js";
import { t } from "./words.js";

const QUIETEST_DB = -70;
/** Column and row. A node that is not here goes below them. @type {Record<string, number[]>} */
const PLACES = {
  Request: [1, 0],
  ExactAnswer: [0, 1],
  Command: [0, 2],
  SimilarAnswer: [0, 3],
  Model: [0, 4],
  Review: [2, 1],
  Tools: [2, 3],
  Tell: [1, 5],
  Pause: [2, 5],
  Reply: [1, 6],
};

/** @param {any} instance */
function service({ service, state, detail, pid }) {
  return h(
    "div",
    "card",
    h("p", "row", h("b", "grow", service, " ", h("small", "", `pid ${pid}`)), tag(state)),
    h("small", "", detail),
  );
}

/** Gives the card, and what brings it up to date. @param {any} room */
function roomOf({ site, name }) {
  const [level, score] = [h("i"), h("small")];
  const set = (/** @type {object} */ change) => api("loudspeaker", { site, ...change }).catch(notify);
  const volume = h("input", {
    type: "range",
    className: "grow",
    max: "1",
    step: "0.05",
    onchange: () => set({ volume: volume.valueAsNumber }),
  });
  const muted = h("input", { type: "checkbox", onchange: () => set({ muted: muted.checked }) });
  const controls = h(
    "p",
    "row soft",
    h("label", "grow", t("Volume"), volume),
    h("label", "", muted, t("Mute")),
  );
  const card = h(
    "div",
    "card stack",
    h("b", "", name),
    h("p", { className: "track", role: "meter", ariaLabel: t("Microphone") }, level),
    score,
    controls,
  );
  const update = (/** @type {any} */ { meter, loudspeaker }) => {
    level.style.width = `${meter ? Math.max(0, 100 - 100 * meter.level_db / QUIETEST_DB) : 0}%`;
    const needed = meter?.needed?.toFixed(2) ??
      t(meter?.has_heard ? "no wake phrase" : "say the wake phrase");
    score.textContent = meter
      ? `${t("Sensitivity")} ${meter.sensitivity.toFixed(2)} · ${t("needed")}: ${needed}`
      : t("No microphone reports.");
    controls.hidden = !loudspeaker;
    if (loudspeaker && !controls.matches(":focus-within")) {
      [volume.value, muted.checked] = [loudspeaker.volume, loudspeaker.muted];
    }
  };
  return { card, update };
}

/** @param {{from: string, to: string, when: string}[]} edges */
function graph(edges) {
  const nodes = [...new Set(edges.flatMap(({ from, to }) => [from, to]))];
  const centre = (/** @type {string} */ node) =>
    (PLACES[node] ?? [1, 7]).map((it, axis) => axis ? 24 + it * 64 : 75 + it * 175);
  const arrows = edges.map(({ from, to, when }) => {
    const [[x, y], [toX, toY]] = [centre(from), centre(to)];
    // It ends at the rim of the box that it points to.
    const share = 1 - Math.min(66 / Math.abs(toX - x), 19 / Math.abs(toY - y));
    const [endX, endY] = [x + (toX - x) * share, y + (toY - y) * share];
    const bend = x === toX && Math.abs(toY - y) > 300 ? 0.1 : 0.04;
    const d = `M${x} ${y}Q${(x + endX) / 2 + (endY - y) * bend} ${
      (y + endY) / 2 - (endX - x) * bend
    } ${endX} ${endY}`;
    return svg("path", { d, "marker-end": "url(#tip)" }, svg("title", {}, t(when)));
  });
  const boxes = nodes.flatMap((node) => {
    const [x, y] = centre(node);
    return [
      svg("rect", { x: x - 62, y: y - 15, width: 124, height: 30, rx: 9 }),
      svg("text", { x, y }, t(node)),
    ];
  });
  const tip = svg(
    "marker",
    { id: "tip", markerWidth: 8, markerHeight: 8, refX: 7, refY: 4, orient: "auto" },
    svg("path", { d: "M1 1L7 4L1 7z" }),
  );
  return svg(
    "svg",
    { viewBox: "0 0 500 432", role: "img", "aria-label": t("The agent's graph") },
    tip,
    ...arrows,
    ...boxes,
  );
}

/** @param {AbortSignal} signal */
export default function system(signal) {
  const [services, rooms, flow] = [h("div", "grid"), h("div", "grid"), h("div", "card graph")];
  const showServices = keyed(services, service, "The bus is unreachable.");
  /** @type {Map<string, ReturnType<typeof roomOf>> | undefined} */
  let cards;
  poll(signal, 2000, async () => showServices(await api("services")));
  poll(signal, 250, async () => {
    /** @type {any[]} */
    const all = await api("rooms");
    if (all.length !== cards?.size || all.some((room) => !cards?.has(room.site))) {
      cards = new Map(all.map((room) => [room.site, roomOf(room)]));
      fill(rooms, all.length ? [...cards.values()].map((it) => it.card) : empty("No room is listening."));
    }
    all.forEach((room) => cards?.get(room.site)?.update(room));
  });
  api("graph").then((edges) => fill(flow, graph(edges)), (error) => fill(flow, error.message));
  return [
    h("h2", "", t("Rooms")),
    rooms,
    h("h2", "", t("Services")),
    services,
    h("h2", "", t("The agent's graph")),
    flow,
  ];
}
