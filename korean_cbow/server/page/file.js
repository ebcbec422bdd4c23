// The file box: upload, answer a question about the file if need be, download.

import { _, byId, download, make, OFFLINE, post, say, tinted } from "./common.js";

const OF_ONE_FILE = ["text_column", "sheet", "header", "encoding"];
const QUESTIONS = {
  text_column: _("Which column holds the text?"),
  sheet: _("Which sheet holds the texts?"),
  header: _("What is the first row?"),
};
const FIRST_ROW = { true: _("A header"), false: _("An example") };

const form = byId("options");
let chosen = null;
let sent = new FormData();
let latest = new AbortController();

export function watchFiles() {
  byId("file").addEventListener("change", ({ target }) => {
    choose([...target.files]);
    target.value = ""; // Or choosing the same file again would do nothing.
  });
  // A file dropped anywhere is taken, since the browser would otherwise leave the page for it.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      const { types, items, files } = event.dataTransfer;
      if (!types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      if (items[0]?.webkitGetAsEntry()?.isDirectory) report("problem", _("That is a folder. Drop a file in it."));
      else choose(files);
    });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    upload();
  });
}

function choose(files) {
  if (files.length > 1) return report("problem", _("Drop one file at a time."));
  if (!files.length) return;
  // What was said of the last file need not hold for this one. What was typed since is meant for it.
  for (const name of OF_ONE_FILE) {
    if (form.elements[name].value === sent.get(name)) form.elements[name].value = "";
  }
  [chosen] = files;
  byId("again").disabled = false;
  upload();
}

async function upload() {
  latest.abort();
  const { signal } = (latest = new AbortController());
  sent = new FormData(form);
  const query = new URLSearchParams([...sent].filter(([, value]) => value.trim()));
  query.set("name", chosen.name);
  report("working", _("Labelling {name}…", { name: chosen.name }));
  try {
    await offerDownload(await post(`label?${query}`, chosen, signal));
  } catch (error) {
    const words = error.words ?? (await whyNotSent());
    if (signal.aborted) return;
    if (error.choices?.length && QUESTIONS[error.option]) return ask(error);
    report("problem", words, error.detail);
    if (error.status === 422) byId("more").open = true;
  }
}

// A browser fails in one way for a server that is down and for a file that it may no longer read.
function whyNotSent() {
  const changed = _("{name} was changed or moved, or is a folder. Choose the file again.", { name: chosen.name });
  return chosen.slice(0, 1).arrayBuffer().then(() => OFFLINE, () => changed);
}

async function offerDownload(response) {
  const [blob, link, { headers }] = [await response.blob(), byId("download"), response];
  const rows = Number(headers.get("X-Rows")).toLocaleString();
  const [note, counts] = ["X-Note", "X-Counts"].map((name) => JSON.parse(decodeURIComponent(headers.get(name))));
  report("done", _("Labelled {name}. Rows: {rows}.", { name: chosen.name, rows }), note);
  byId("counts").append(...counts.map(count));
  const [, name] = headers.get("Content-Disposition").match(/(?:''|")([^"]+)"?$/);
  link.hidden = false;
  download(link, blob, decodeURIComponent(name));
}

function count([label, rows]) {
  const name = label === null ? say(make("span"), _("No label")) : make("span", "", label);
  const row = tinted(make("li"), label);
  row.append(name, make("strong", "", rows.toLocaleString()));
  return row;
}

// The answer goes into the form, so that it holds when the file is labelled again.
function ask({ option, choices, detail }) {
  report("", QUESTIONS[option], detail);
  for (const { value, title } of choices) {
    const button = option === "header" ? say(make("button"), FIRST_ROW[value]) : make("button", "", title);
    button.addEventListener("click", () => {
      form.elements[option].value = value;
      upload();
    });
    byId("columns").append(button);
  }
}

function report(state, words, detail) {
  say(byId("file-message"), words).className = state;
  say(byId("file-detail"), detail);
  byId("columns").replaceChildren();
  byId("counts").replaceChildren();
  byId("download").hidden = true;
}
