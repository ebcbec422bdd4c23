// The labelling page: one text at a time. The server chooses, learns and keeps every answer.

import { _, all, byId, COLOURS, download, highlighted, make, say, startPage } from "./common.js";
import { act, call, choiceButton, onState, refresh, waiting } from "./label-state.js";
import { showAnswers, showLabels, watchLists } from "./label-lists.js";

const percent = (share) => `${(100 * share).toFixed(0)}%`;
const history = []; // This tab's own answers, for undoing.
let state, question, view;
let ticked = new Set();

function show(next) {
  view = next;
  for (const button of all("#tabs button")) {
    button.ariaPressed = button.dataset.view === view;
    byId(button.dataset.view).hidden = button.dataset.view !== view;
  }
  if (view === "review") showAnswers();
  if (view === "labels") showLabels();
  if (view !== "review") byId(view).querySelector("input")?.focus();
}

// A refresh brings new figures, but never changes the text or the ticks under the user's hands.
function showState(latest, isRefresh) {
  state = latest;
  COLOURS.clear();
  for (const [name, , colour] of state.labels) COLOURS.set(name, colour);
  const [answered, rows] = [state.answered, state.rows].map((count) => count.toLocaleString());
  say(byId("progress"), _("{answered} answered, of {rows} rows", { answered, rows }));
  showAssessment(state.assessment);
  const gainsEvidence = question?.row === state.question?.row && !question?.evidence && !ticked.size;
  if (isRefresh && !gainsEvidence) return;
  ({ question } = state);
  ticked = new Set(question?.suggested);
  showQuestion();
}

function showAssessment({ checks, accuracy, interval, baseline, still_helps: helps }) {
  byId("baseline").hidden = accuracy === null || accuracy > baseline;
  if (accuracy === null) {
    say(byId("accuracy"), _("Accuracy: too early to tell"));
    return say(byId("advice"), _("Every fifth text is drawn at random to measure it. It shows after about 25 answers."));
  }
  const [share, low, high] = [accuracy, ...interval].map(percent);
  say(byId("accuracy"), _("Accuracy: {share} (95% interval {low} to {high}, from {checks} random texts)", { share, low, high, checks }));
  const trend = helps ? _("More labels still help.") : _("More labels now help little. You could stop here.");
  say(byId("advice"), helps === null ? _("It is too early to tell whether more labels help.") : trend);
}

function showQuestion() {
  const focused = [...byId("choices").children].indexOf(document.activeElement);
  byId("undo").disabled = !history.length;
  byId("skip").disabled = !question;
  byId("confirm").disabled = !question || !(state.multiLabel || ticked.size);
  byId("choices").replaceChildren(...(question ? state.labels.map(([name], at) => choice(name, at)) : []));
  byId("choices").children[focused]?.focus();
  const { evidence, isCheck, suggested, text } = question ?? {};
  byId("evidence").replaceChildren(evidence?.label ? highlighted(evidence) : (text ?? ""));
  if (!question) say(byId("hint"), _("Every text is answered or skipped."));
  else if (isCheck) say(byId("hint"), _("Drawn at random to measure accuracy, so there is no suggestion."));
  else say(byId("hint"), suggested.length ? _("Suggestion: {names}", { names: suggested.join(", ") }) : {});
}

function choice(name, at) {
  const button = choiceButton(name, ticked.has(name), () => {
    if (!state.multiLabel) return answer([name]);
    if (!ticked.delete(name)) ticked.add(name);
    showQuestion();
  });
  if (at < 10) button.prepend(make("kbd", "", (at + 1) % 10));
  return button;
}

function answer(labels) {
  const { row, mark } = question;
  act("answer", { row, mark, labels }, () => history.push({ row, mark, previous: labels }));
}

// By the key's place, not its letter, which the Korean keyboard changes.
function onKey({ code, target, ctrlKey, metaKey, altKey, repeat }) {
  if (view !== "ask" || ctrlKey || metaKey || altKey || repeat) return;
  const digit = code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  if (digit) return byId("choices").children[(Number(digit) + 9) % 10];
  if (code.endsWith("Enter")) return target.matches("button:focus-visible") ? null : byId("confirm");
  return { KeyS: byId("skip"), KeyZ: byId("undo") }[code];
}

async function save(route, name) {
  const response = await waiting(byId(`get-${route}`), call(route, {}, (it) => it.blob()));
  if (response) download(make("a"), response, name);
}

startPage();
onState(showState);
watchLists();
for (const button of all("#tabs button")) {
  button.addEventListener("click", () => {
    button.blur(); // Or Enter would press it again.
    show(button.dataset.view);
  });
}
addEventListener("keydown", (event) => {
  const button = onKey(event);
  if (button) event.preventDefault();
  button?.click();
});
byId("confirm").addEventListener("click", () => answer([...ticked]));
byId("skip").addEventListener("click", () => answer(null));
byId("undo").addEventListener("click", () => act("undo", history.at(-1), () => history.pop(), () => history.pop()));
byId("get-table").addEventListener("click", () => save("table", state.output));
byId("get-model").addEventListener("click", () => save("model", state.output.replace(/\.\w+(\.gz)?$/, ".kcbow")));
await refresh();
show(state?.labels.length > 1 ? "ask" : "labels");
