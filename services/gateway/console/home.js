// Home: each area's devices, as they are now.

import { api, poll } from "./api.js";
import { empty, fill, h, icon, tag } from "./dom.js";
import { language, t } from "./words.js";

const ICONS = ["light", "switch", "fan", "climate", "cover", "lock", "media_player"];
const ACTIVE = [
  "on",
  "open",
  "opening",
  "unlocked",
  "playing",
  "heat",
  "cool",
  "heat_cool",
  "auto",
  "cleaning",
  "mowing",
];

/** The name or alias that is in the console's language. @param {{name: string, aliases: string[]}} named */
export function nameOf({ name, aliases }) {
  return [name, ...aliases].find((it) => /\p{Script=Han}/u.test(it) === (language !== "en")) ?? name;
}

/** @param {HTMLElement} card @param {any} entity */
function draw(card, entity) {
  const { state, attributes: it } = entity;
  const [domain] = entity.entity_id.split(".");
  const level = state === "on" && typeof it.brightness === "number"
    ? Math.round(it.brightness / 2.55)
    : it.current_position;
  const facts = [
    `${t(state)} ${it.unit_of_measurement ?? ""}`.trim(),
    level > 0 && level < 100 && `${level}%`,
    typeof it.temperature === "number" && `${it.temperature}°`,
  ];
  card.className = `card device ${domain === "light" ? "light" : ""} ${
    ACTIVE.includes(state) ? "on" : state === "unavailable" ? "away" : ""
  }`;
  card.title = entity.entity_id;
  fill(
    card,
    icon(ICONS.includes(domain) ? domain : "sensor"),
    h("b", "", nameOf(entity)),
    h("small", "", facts.filter(Boolean).join(" · ")),
  );
}

/** @param {AbortSignal} signal */
export default function home(signal) {
  const [status, areas] = [h("p", "row"), h("div")];
  /** @type {Map<string, HTMLElement>} */
  const cards = new Map(), grids = new Map();
  let position = { epoch: "", revision: "0" };
  const take = async () => {
    const changes = await api(`home?${new URLSearchParams(position)}`);
    if (changes.epoch !== position.epoch) {
      [cards, grids].forEach((known) => known.clear());
      const section = (/** @type {any} */ area) =>
        h(
          "section",
          { hidden: true },
          h("h2", "", nameOf(area)),
          grids.set(area.id, h("div", "grid devices")).get(area.id),
        );
      fill(areas, [...changes.areas, { id: null, name: t("Elsewhere"), aliases: [] }].map(section));
    }
    position = { epoch: changes.epoch, revision: changes.revision };
    for (const entity of changes.entities) {
      const grid = grids.get(entity.area) ?? grids.get(null);
      const card = cards.get(entity.entity_id) ?? grid.appendChild(h("div"));
      grid.parentElement.hidden = false;
      cards.set(entity.entity_id, card);
      draw(card, entity);
    }
    const trouble = changes.status !== "connected" &&
      h("span", "bad", t("The home is unreachable, so these states may be old."));
    fill(
      status,
      changes.simulated && [tag("simulated"), h("small", "", t("No real device is involved."))],
      trouble,
      !cards.size && empty("There are no devices."),
    );
    if (changes.more) await take();
  };
  poll(signal, 500, take);
  return [status, areas];
}
