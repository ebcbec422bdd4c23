// What both halves of the page need. Users' text only ever goes in through textContent.

import KOREAN from "./ko.js";
import MODEL from "./model.js";

const COLOURS = new Map(MODEL.colours);

export const byId = (id) => document.getElementById(id);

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
