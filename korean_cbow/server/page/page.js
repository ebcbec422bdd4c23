import { _, byId, say } from "./common.js";
import { watchFiles } from "./file.js";
import MODEL from "./model.js";
import { watchSentence } from "./sentence.js";

const SHOWN_LABELS = 12;
const all = (selector) => document.querySelectorAll(selector);

function setLanguage(language) {
  document.documentElement.lang = language;
  for (const element of all("[data-words]")) say(element, JSON.parse(element.dataset.words));
  for (const button of all("nav button")) button.ariaPressed = button.lang === language;
}

for (const element of all("[data-say]")) say(element, _(element.dataset.say));
for (const button of all("nav button")) {
  button.addEventListener("click", () => {
    setLanguage(button.lang);
    localStorage.setItem("language", button.lang);
  });
}
setLanguage(localStorage.getItem("language") ?? (navigator.language.startsWith("ko") ? "ko" : "en"));
watchSentence();
watchFiles();

const { labels, isBundled } = MODEL;
byId("about").hidden = !isBundled;
const more = labels.length > SHOWN_LABELS ? `, … (${labels.length})` : "";
say(byId("labels"), _("Labels: {names}", { names: labels.slice(0, SHOWN_LABELS).join(", ") + more }));
