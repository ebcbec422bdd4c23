// The file box: upload, choose a column if need be, download.

import { _, byId, make, OFFLINE, post, say } from "./common.js";

const form = byId("options");
let chosen = null;
let latest = new AbortController();

export function watchFiles() {
  byId("file").addEventListener("change", ({ target }) => {
    choose([...target.files]);
    target.value = ""; // Or choosing the same file again would do nothing.
  });
  // A file dropped anywhere is taken, since the browser would otherwise leave the page for it.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", type === "dragover");
      if (type === "drop") choose(event.dataTransfer.files);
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
  [chosen] = files;
  byId("again").disabled = false;
  upload();
}

// A column picked from the offer holds for this file only; the next may be laid out otherwise.
async function upload(pickedColumn) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
  query.set("name", chosen.name);
  if (pickedColumn) query.set("text_column", pickedColumn);
  report("working", _("Labelling {name}…", { name: chosen.name }));
  try {
    await offerDownload(await post(`label?${query}`, chosen, signal));
  } catch (error) {
    if (signal.aborted) return;
    if (error.columns) return offerColumns(error);
    report("problem", error.words ?? OFFLINE, error.detail);
    if (error.status === 422) byId("more").open = true;
  }
}

async function offerDownload(response) {
  const [blob, link, { headers }] = [await response.blob(), byId("download"), response];
  const rows = Number(headers.get("X-Rows")).toLocaleString();
  const note = JSON.parse(decodeURIComponent(headers.get("X-Note")));
  report("done", _("Labelled {name}. Rows: {rows}.", { name: chosen.name, rows }), note);
  const [, name] = headers.get("Content-Disposition").match(/(?:''|")([^"]+)"?$/);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(blob);
  link.download = decodeURIComponent(name);
  link.hidden = false;
  link.click();
}

function offerColumns({ columns, detail }) {
  report("", _("Which column holds the text?"), detail);
  for (const column of columns) {
    const button = make("button", "", column.title);
    button.addEventListener("click", () => upload(column.text_column));
    byId("columns").append(button);
  }
}

function report(state, words, detail) {
  say(byId("file-message"), words).className = state;
  say(byId("file-detail"), detail);
  byId("columns").replaceChildren();
  byId("download").hidden = true;
}
