import { _, byId, COLOURS, say, startPage } from "./common.js";
import { watchFiles } from "./file.js";
import MODEL from "./model.js";
import { watchSentence } from "./sentence.js";

const SHOWN_LABELS = 12;

for (const [label, colour] of MODEL.colours) COLOURS.set(String(label), colour);
startPage();
watchSentence();
watchFiles();

const { labels, isBundled } = MODEL;
byId("about").hidden = !isBundled;
const more = labels.length > SHOWN_LABELS ? `, … (${labels.length})` : "";
say(byId("labels"), _("Labels: {names}", { names: labels.slice(0, SHOWN_LABELS).join(", ") + more }));
