// The labelling page's lists: search results, answers to review, and the labels themselves.

import { _, byId, make, say } from "./common.js";
import { act, call, choiceButton, state, waiting } from "./label-state.js";

export function watchLists() {
  onSubmit(byId("query"), async ({ words }) => {
    const rows = await waiting(byId("query").querySelector("button"), call("search", { name: words.value }));
    if (rows) byId("found").replaceChildren(...rows.map(textItem));
  });
  onSubmit(byId("add"), async ({ label, keywords }) => {
    const words = keywords.value.split(",").map((word) => word.trim());
    await addLabel(label.value, words.filter(Boolean), () => byId("add").reset());
    label.focus();
  });
  byId("more-answers").addEventListener("click", () => showAnswers(byId("answers").children.length));
  byId("find-themes").addEventListener("click", async ({ currentTarget: button }) => {
    const themes = await waiting(button, call("themes"));
    byId("themes").replaceChildren(...(themes ?? []).map(themeItem));
  });
}

export async function showAnswers(start = 0) {
  const page = await call("answers", { start });
  if (!page) return;
  if (!start) byId("answers").replaceChildren();
  byId("answers").append(...page.rows.map(textItem));
  byId("more-answers").hidden = !page.hasMore;
}

export function showLabels() {
  byId("label-list").replaceChildren(...state.labels.map(labelItem));
}

function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    work(form.elements);
  });
}

async function addLabel(name, keywords, saved) {
  await act("add", { name, keywords }, saved);
  showLabels();
}

function textItem({ row, mark, text, labels, other }) {
  const [item, choices] = [make("li"), make("div", "row")];
  const press = (name) => {
    const rest = (labels ?? []).filter((label) => label !== name);
    const next = !state.multiLabel ? [name] : labels?.includes(name) ? rest : [...rest, name];
    act("answer", { row, mark, labels: next, previous: labels }, () => {
      labels = next;
      for (const button of choices.children) button.ariaPressed = labels.includes(button.textContent);
    });
  };
  choices.append(...state.labels.map(([name]) => choiceButton(name, !!labels?.includes(name), () => press(name))));
  const doubt = other ? _("A model that never saw it says: {names}", { names: other.join(", ") || "-" }) : {};
  item.append(make("p", "", text), say(make("p", "quiet"), doubt), choices);
  return item;
}

function labelItem([name, count]) {
  const [item, form, field] = [make("li"), make("form", "row"), make("label")];
  const input = Object.assign(make("input"), { name: "label", value: name, required: true });
  field.append(say(make("span"), _("Answers: {count}", { count })), input);
  form.append(field, say(make("button"), _("Rename")));
  onSubmit(form, async () => {
    const merges = input.value.trim() !== name && state.labels.some(([other]) => other === input.value.trim());
    const warning = _("Merge these two labels? This cannot be undone.")[document.documentElement.lang];
    if (merges && !confirm(warning)) return;
    await act("rename", { name, new_name: input.value });
    showLabels();
  });
  item.append(form);
  return item;
}

function themeItem({ name, words, sentences }) {
  const [item, button] = [make("li"), make("button", "", `+ ${name}`)];
  button.addEventListener("click", () => addLabel(name, words.slice(0, 3), () => item.remove()));
  item.append(button, make("p", "quiet", sentences[0].slice(0, 120)));
  return item;
}
