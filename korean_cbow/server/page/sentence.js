// The sentence box: label, probability and highlighted evidence.

import { _, byId, highlighted, make, OFFLINE, post, say, tinted } from "./common.js";

const PAUSE_MS = 150;
const STALE_MS = 400; // An answer that comes sooner replaces the old one with no flicker.
let latest = new AbortController();
let stale = null;

export function watchSentence() {
  let timer;
  byId("sentence").addEventListener("input", () => {
    latest.abort();
    stale ??= setTimeout(() => showOnly(_("Reading…")), STALE_MS);
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  });
  update();
}

async function update(label = null) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const texts = [byId("sentence").value];
  if (!texts[0].trim()) return showOnly(_("The result appears as you type."));
  const ask = async (url, body) => (await (await post(url, JSON.stringify(body), signal)).json())[0];
  try {
    show(...(await Promise.all([ask("predict", { texts }), ask("explain", { texts, label })])));
  } catch (error) {
    if (!signal.aborted) showOnly(error.words ?? OFFLINE);
  }
}

function refreshed() {
  clearTimeout(stale);
  stale = null;
}

function showOnly(words) {
  refreshed();
  say(byId("sentence-message"), words);
  byId("result").hidden = true;
}

function show(prediction, explanation) {
  refreshed();
  const { label, probability, rival, neighbours } = explanation;
  if (label === null) return showOnly(_("No label: the model knows nothing in this text."));
  const held = (prediction.labels ?? []).map((name, at) => [name, prediction.probabilities[at]]);
  const rows = held.length ? held : [[label, probability]];
  say(byId("sentence-message"), prediction.reason ? _("No label is likely enough. The closest is:") : {});
  byId("verdicts").replaceChildren(...rows.map((row) => verdict(...row, rows.length > 1, label)));
  byId("evidence").replaceChildren(highlighted(explanation));
  const toward = (label) => _("toward {label}", { label });
  const away = rival === null ? _("against {label}", { label }) : toward(rival);
  const key = (side, words) => tinted(say(make("span"), words), side);
  byId("legend").replaceChildren(key(label, toward(label)), key(rival, away));
  byId("neighbours").hidden = !neighbours.length;
  byId("neighbour-list").replaceChildren(...neighbours.map(neighbour));
  byId("result").hidden = false;
}

// Where a text has several labels, each is a button that shows its own evidence.
function verdict(label, probability, isChoice, explained) {
  const row = tinted(make(isChoice ? "button" : "div", "verdict"), label);
  const bar = Object.assign(make("progress"), { value: probability });
  const percent = make("span", "probability", `${(100 * probability).toFixed(1)}%`);
  row.append(make("strong", "label", String(label)), bar, percent);
  if (isChoice) {
    row.setAttribute("aria-pressed", label === explained);
    row.addEventListener("click", () => update(label));
  }
  return row;
}

function neighbour({ text, label, cosine }) {
  const row = make("li");
  row.append(make("span", "", text), make("span", "quiet", `${label} · ${cosine.toFixed(2)}`));
  return row;
}
