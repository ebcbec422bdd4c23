// What the pages share. Users' text only ever goes in through textContent.

import KOREAN from "./ko.js";

const FAINT = 0.1; // Of the strongest part; weaker ones stay uncoloured.
export const COLOURS = new Map();

export const byId = (id) => document.getElementById(id);
export const all = (selector) => document.querySelectorAll(selector);

export function make(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Null stands for "not this label".
export function tinted(element, label) {
  element.style.setProperty("--side", (label !== null && COLOURS.get(String(label))) || "var(--quiet)");
  return element;
}

// Words are held in both languages, as the server also sends them: {ko, en}.
export function _(template, fields = {}) {
  const fill = (text) => text.replace(/\{(\w+)\}/g, (field, name) => fields[name]);
  return { ko: fill(KOREAN[template] ?? template), en: fill(template) };
}

// An element remembers its words, so that a change of language can say them again.
export function say(element, words = {}) {
  element.dataset.words = JSON.stringify(words);
  element.textContent = words[document.documentElement.lang] ?? "";
  return element;
}

export const OFFLINE = _("The server cannot be reached. Is it still running?");

// A refusal is thrown with the words for it, and the server's own detail.
export async function post(url, body, signal) {
  const response = await fetch(url, { method: "POST", headers: { "X-Page": "1" }, body, signal });
  if (response.ok) return response;
  const [problem, { status }] = [await response.json().catch(() => ({})), response];
  const words = status === 413 ? _("That is too large.") : _("That did not work.");
  throw Object.assign(new Error(), problem, { words, status });
}

function setLanguage(language) {
  document.documentElement.lang = language;
  for (const element of all("[data-words]")) say(element, JSON.parse(element.dataset.words));
  for (const button of all("nav button")) button.ariaPressed = button.lang === language;
}

export function startPage() {
  for (const element of all("[data-say]")) say(element, _(element.dataset.say));
  for (const button of all("nav button")) {
    button.addEventListener("click", () => {
      setLanguage(button.lang);
      localStorage.setItem("language", button.lang);
    });
  }
  setLanguage(localStorage.getItem("language") ?? (navigator.language.startsWith("ko") ? "ko" : "en"));
}

export function highlighted({ text, parts, label, rival }) {
  const characters = Array.from(text); // Positions count code points; a string's own do not.
  const strongest = parts.reduce((most, part) => Math.max(most, Math.abs(part.contribution)), 0);
  const nodes = document.createDocumentFragment();
  let at = 0;
  for (const { start, end, contribution } of parts) {
    const strength = Math.abs(contribution) / (strongest || 1);
    const side = contribution > 0 ? "toward" : "against";
    const mark = make("mark", strength < FAINT ? "" : side, characters.slice(start, end).join(""));
    tinted(mark, contribution > 0 ? label : rival).style.setProperty("--strength", strength);
    mark.title = (contribution > 0 ? "+" : "") + contribution.toFixed(3);
    nodes.append(characters.slice(at, start).join(""), mark);
    at = end;
  }
  return nodes;
}

export function download(link, blob, name) {
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(blob), download: name }).click();
}
