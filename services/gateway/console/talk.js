// Talk. The conversation goes on while other pages are shown.

import { api } from "./api.js";
import { button, fill, h, icon, notify, tag } from "./dom.js";
import { nameOf } from "./home.js";
import { allowSound, capture, play, silence } from "./sound.js";
import { language, t } from "./words.js";

const EXAMPLES = ["Turn on the kitchen light", "Which lights are on?", "Set a timer for five minutes"];

const log = h("div", { className: "log chat", role: "log" });
const input = h("input", {
  id: "request",
  placeholder: t("Ask Steward"),
  ariaLabel: t("Ask Steward"),
  autocomplete: "off",
});
const microphone = h("button", {
  id: "microphone",
  className: "main",
  type: "button",
  onclick: () => press().catch(fail),
});
const area = h("select", { ariaLabel: t("Where you are") });
const aloud = h("input", {
  type: "checkbox",
  checked: localStorage.aloud !== "false",
  onchange: () => localStorage.aloud = aloud.checked,
});
const composer = h(
  "form",
  "composer",
  input,
  h("button", { ariaLabel: t("Send") }, icon("send")),
  microphone,
);

/** @type {Promise<WebSocket> | undefined} */
let connection;
/** @type {(() => void) | undefined} */
let closeMicrophone;
/** The bubbles of each turn that has not ended, the oldest first. @type {{request: HTMLElement, reply?: HTMLElement, isSpoken: boolean, isCut?: boolean}[]} */
let turns = [];
let thread = "";
/** @type {(() => void) | undefined} */
let onIdle;

/** @param {"idle" | "listening" | "answering"} state */
function enter(state) {
  if (state !== "listening") closeMicrophone = void closeMicrophone?.();
  microphone.dataset.state = state;
  microphone.ariaLabel = t({ idle: "Speak", listening: "Finish speaking", answering: "Interrupt" }[state]);
  fill(microphone, icon(state === "answering" ? "stop" : "microphone"));
}

/** @param {string} className @param {string} text */
function bubble(className, text) {
  log.querySelector(".welcome")?.remove();
  const element = log.appendChild(h("div", `bubble ${className}`, text));
  log.scrollTop = log.scrollHeight;
  return element;
}

/** @param {unknown} error */
function fail(error) {
  notify(error);
  turns.forEach(({ request }) => request.matches(".live") && request.remove());
  turns = [];
  enter("idle");
}

/** @param {unknown} message */
async function send(message) {
  connection ??= new Promise((resolve, reject) => {
    const socket = new WebSocket(new URL("api/talk", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => resolve(socket);
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? receive(JSON.parse(data)) : turns[0]?.isCut || play(data);
    socket.onclose = () => {
      connection = undefined;
      reject(new Error(t("Steward does not answer.")));
      if (turns.length) fail(t("Steward does not answer."));
    };
  });
  (await connection).send(message instanceof ArrayBuffer ? message : JSON.stringify(message));
}

/** @param {{error?: string, announcement?: string, partial?: string, transcript?: string, reply?: string, turn?: any}} message */
function receive({ error, announcement, partial, transcript, reply, turn }) {
  const [current] = turns;
  if (error) return fail(error);
  if (announcement) return bubble("", `⏰ ${announcement}`);
  if (!current) return;
  if (partial || transcript) current.request.textContent = transcript ?? partial ?? "";
  if (transcript !== undefined) {
    current.request.classList.toggle("live", !transcript);
    enter("answering");
  }
  if (reply) (current.reply ??= bubble("", "")).append(reply);
  if (turn) finish(turn);
  log.scrollTop = log.scrollHeight;
}

/** @param {any} turn */
function finish(turn) {
  const [{ request, reply, isSpoken }] = turns.splice(0, 1);
  thread = turn.thread || thread;
  if (request.matches(".live")) request.remove();
  if (turn.end === "nothing_said") notify(t("Nothing was heard."));
  if (turn.failure) notify(turn.failure);
  const wait = turn.timings_ms.first_audio ?? turn.timings_ms.agent;
  const tags = [
    turn.route,
    ...new Set(turn.actions.map((/** @type {any} */ it) => it.outcome)),
    turn.simulated && "simulated",
    turn.end !== "finished" && turn.end,
  ];
  if (reply) {
    fill(
      reply,
      turn.reply,
      h("div", "row", tags.filter(Boolean).map(tag), wait !== null && h("small", "", `${wait} ms`)),
    );
  }
  if (turns.length) return;
  enter("idle");
  onIdle?.();
  if (turn.asks && isSpoken) press().catch(fail);
}

/** Ends the turns that are under way, and readies the next. */
async function begin() {
  allowSound();
  if (turns.length) {
    await new Promise((resolve) => (onIdle = () => resolve(null), interrupt(), setTimeout(resolve, 1500)));
  }
  await send({ settings: { thread, area: area.value, language, speak: aloud.checked } });
}

function interrupt() {
  silence();
  turns.forEach((turn) => turn.isCut = true);
  if (turns.length) send("interrupt").catch(fail);
}

/** @param {string} text */
async function ask(text) {
  await begin();
  turns.push({ request: bubble("own", text), isSpoken: false });
  enter("answering");
  await send({ text });
}

async function press() {
  if (microphone.dataset.state === "answering") return interrupt();
  if (microphone.dataset.state === "listening") return (enter("answering"), send("end_of_audio"));
  enter("listening");
  await begin();
  const close = await capture((frame, level) => {
    microphone.style.setProperty("--level", String(Math.sqrt(Math.max(level, 0))));
    if (!turns.length) turns.push({ request: bubble("own live", "…"), isSpoken: true });
    send(frame).catch(fail);
  });
  closeMicrophone = close;
  if (microphone.dataset.state !== "listening") enter("idle");
}

function startOver() {
  interrupt();
  connection?.then((socket) => (socket.onclose = socket.onmessage = null, socket.close()));
  [connection, turns, thread] = [undefined, [], ""];
  const examples = EXAMPLES.map((words) => button(words, () => ask(t(words))));
  fill(
    log,
    h(
      "div",
      "welcome",
      h("img", { src: "logo.svg", alt: "", width: 64, height: 64 }),
      h("h1", "", t("How can I help?")),
      h("p", "soft", t("Type, or press the microphone and speak.")),
      h("div", "row", examples),
    ),
  );
  enter("idle");
}

composer.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  if (input.value.trim()) ask(input.value.trim()).catch(fail);
  input.value = "";
};
addEventListener("keydown", (event) => event.key === "Escape" && interrupt());
startOver();

export default function talk() {
  const options = (
    /** @type {any[]} */ areas,
  ) => [
    new Option(t("Anywhere"), ""),
    ...areas.map((it) => new Option(nameOf(it), it.id, false, it.id === area.value)),
  ];
  if (!area.length) fill(area, options([]));
  api("home").then((home) => fill(area, options(home.areas)), () => {});
  queueMicrotask(() => log.scrollTop = log.scrollHeight);
  const settings = h(
    "div",
    "row soft",
    area,
    h("label", "grow", aloud, t("Answer aloud")),
    button("New thread", startOver),
  );
  return [h("div", "talk", log, composer, settings)];
}
