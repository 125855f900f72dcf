// The frame around the pages.

import { api, follow, news, poll } from "./api.js";
import { button, fill, h, icon, notify } from "./dom.js";
import { language, t } from "./words.js";
import approvals from "./approvals.js";
import calls from "./calls.js";
import home from "./home.js";
import system from "./system.js";
import talk from "./talk.js";
import threads from "./threads.js";
import turns from "./turns.js";

/** @type {Record<string, (signal: AbortSignal, chosen: string) => Node[]>} */
const PAGES = {
  Talk: talk,
  Home: home,
  Turns: turns,
  Threads: threads,
  Calls: calls,
  Approvals: approvals,
  System: system,
};

const [main, nav, choices] = ["main", "nav", "#choices"].map((
  it,
) => /** @type {HTMLElement} */ (document.querySelector(it)));
const [root, waiting, session] = [
  document.documentElement,
  h("span", { className: "tag warn", hidden: true }),
  new AbortController(),
];
let page = new AbortController();

function show() {
  const [wanted, chosen = ""] = location.hash.slice(1).split("/");
  const name = Object.keys(PAGES).find((name) => name.toLowerCase() === wanted) ?? "Talk";
  page.abort();
  page = new AbortController();
  for (const link of nav.querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${name.toLowerCase()}` ? "page" : null;
  }
  document.title = `${t(name)} · Steward`;
  fill(main, name !== "Talk" && h("h1", "", t(name)), PAGES[name](page.signal, decodeURIComponent(chosen)));
}

function askForToken() {
  session.abort();
  page.abort();
  const token = h("input", {
    type: "password",
    ariaLabel: t("Token"),
    placeholder: t("Token"),
    autocomplete: "current-password",
  });
  const form = h(
    "form",
    "card stack sign-in",
    h("h1", "", t("Sign in")),
    h("p", "soft", t("The token is in the file gateway-token, in Steward's data folder.")),
    token,
    h("button", "main", t("Sign in")),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    const response = await fetch("api/sign-in", {
      method: "POST",
      headers: { authorization: `Bearer ${token.value.trim()}` },
    }).catch(() => null);
    response?.ok ? location.reload() : notify(t("That is not the token."));
  };
  fill(main, form);
  token.focus();
}

function switchTheme() {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
}

function switchLanguage() {
  localStorage.language = language === "en" ? "zh-CN" : "en";
  location.reload();
}

root.lang = language;
root.dataset.theme = localStorage.theme ?? "";
fill(
  nav,
  Object.keys(PAGES).map((name) =>
    h(
      "a",
      { href: `#${name.toLowerCase()}` },
      icon(name.toLowerCase()),
      t(name),
      name === "Approvals" && waiting,
    )
  ),
);
fill(
  choices,
  button(language === "en" ? "中文" : "English", switchLanguage),
  h("button", { onclick: switchTheme, ariaLabel: t("Light or dark") }, icon("theme")),
);
addEventListener("hashchange", () => (show(), main.contains(document.activeElement) || main.focus()), {
  signal: session.signal,
});
news.addEventListener("locked", askForToken, { once: true });
show();

let changed = 0;
poll(session.signal, 700, async () => {
  const pulse = await api("pulse");
  if (!pulse.bus) throw new Error(t("The bus is unreachable."));
  if (pulse.changed !== changed) news.dispatchEvent(new Event("changed"));
  changed = pulse.changed;
});
follow(session.signal, async () => {
  const { length } = await api("approvals");
  [waiting.textContent, waiting.hidden] = [length, !length];
});
