import { byId } from "./common.js";
import { watchFiles } from "./file.js";
import { watchSentence } from "./sentence.js";
import { say, setLanguage } from "./words.js";

const SHOWN_LABELS = 12;

for (const button of document.querySelectorAll("[data-language]")) {
  button.addEventListener("click", () => {
    setLanguage(button.dataset.language);
    localStorage.setItem("language", button.dataset.language);
  });
}
setLanguage(localStorage.getItem("language") ?? (navigator.language.startsWith("ko") ? "ko" : "en"));
watchSentence();
watchFiles();

const { labels } = await (await fetch("health")).json();
const more = labels.length > SHOWN_LABELS ? `, … (${labels.length})` : "";
say(byId("labels"), "labels", labels.slice(0, SHOWN_LABELS).join(", ") + more);
