// The file box: upload, choose a column if need be, download.

import { byId, make, post } from "./common.js";
import { say } from "./words.js";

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
  if (files.length > 1) return report("problem", "", "oneFile");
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
  report("working", "", "working", chosen.name);
  try {
    await offerDownload(await post(`label?${query}`, chosen, signal));
  } catch (error) {
    if (signal.aborted) return;
    if (error.columns) return offerColumns(error.columns);
    report("problem", error.detail ?? "", error.words ?? "offline");
    if (error.words === "refused") byId("more").open = true;
  }
}

async function offerDownload(response) {
  const [blob, link, { headers }] = [await response.blob(), byId("download"), response];
  const rows = Number(headers.get("X-Rows")).toLocaleString();
  report("done", decodeURIComponent(headers.get("X-Note")), "done", chosen.name, rows);
  const [, name] = headers.get("Content-Disposition").match(/(?:''|")([^"]+)"?$/);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(blob);
  link.download = decodeURIComponent(name);
  link.hidden = false;
  link.click();
}

function offerColumns(columns) {
  report("", chosen.name, "chooseColumn");
  for (const column of columns) {
    const button = make("button", "", column.title);
    button.addEventListener("click", () => upload(column.text_column));
    byId("columns").append(button);
  }
}

function report(state, detail, ...words) {
  say(byId("file-message"), ...words).className = state;
  byId("file-detail").textContent = detail;
  byId("columns").replaceChildren();
  byId("download").hidden = true;
}
