// What waits for a person, and the timers.

import { api, follow, poll } from "./api.js";
import { button, h, keyed, tag, when } from "./dom.js";
import { t } from "./words.js";

/** @param {any} review @param {HTMLElement} outcome */
function draw({ id, kind, question, call, expires }, outcome) {
  const [isQuestion, asked] = [kind === "question", JSON.stringify(call.arguments, null, 1)];
  const values = h("textarea", {
    value: asked,
    rows: Math.min(8, asked.split("\n").length),
    ariaLabel: t("Arguments"),
  });
  const text = h("input", {
    className: "grow",
    placeholder: t(isQuestion ? "Your answer" : "Reason, if you reject it"),
  });
  text.ariaLabel = text.placeholder;
  /** @param {boolean} approved */
  const decide = async (approved) => {
    const removed = Object.fromEntries(Object.keys(call.arguments).map((name) => [name, null]));
    const edits = approved && values.value !== asked ? { ...removed, ...JSON.parse(values.value) } : null;
    outcome.textContent =
      (await api("approvals", { id, approved, text: text.value, arguments: edits })).reply;
    outcome.hidden = false;
  };
  return h(
    "div",
    "card stack",
    h("p", "row", h("b", "grow", question), h("small", "", `${t("until")} ${when(expires)}`)),
    !isQuestion && [h("code", "", call.name), values],
    h(
      "p",
      "row",
      text,
      button(isQuestion ? "Answer" : "Approve", () => decide(true), "main"),
      button("Reject", () => decide(false)),
    ),
  );
}

/** @param {any} timer */
function timerOf({ name, area, due, left_s, length_s, paused }) {
  const left = [Math.floor(left_s / 3600), Math.floor(left_s / 60) % 60, left_s % 60].map((it) =>
    String(it).padStart(2, "0")
  );
  const bar = h("i");
  bar.style.width = `${Math.min(100, 100 * left_s / length_s)}%`;
  return h(
    "div",
    "card stack",
    h(
      "p",
      "row",
      h("b", "grow", name ?? t(due ? "Alarm" : "Timer")),
      paused && tag("paused"),
      h("small", "", area),
      due ? when(due) : left.join(":"),
    ),
    !due && h("p", "track", bar),
  );
}

/** @param {AbortSignal} signal */
export default function approvals(signal) {
  const [reviews, timers, outcome] = [
    h("div", "stack"),
    h("div", "stack"),
    h("p", { className: "bubble", role: "status", hidden: true }),
  ];
  const [showReviews, showTimers] = [
    keyed(reviews, (it) => draw(it, outcome), "Nothing is waiting."),
    keyed(timers, timerOf, "No timer is running."),
  ];
  follow(signal, async () => showReviews(await api("approvals")));
  poll(signal, 1000, async () => showTimers(await api("timers")));
  return [h("div", "stack", outcome, reviews), h("h2", "", t("Timers")), timers];
}
