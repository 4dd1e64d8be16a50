// The problem page: drafts, files, and running or submitting without leaving it.

import { editor } from "./editor.js";
import { DRAFTS, fetchPage, follow, livePart, notice, swap, user, withStorage } from "./site.js";

const LARGEST_TO_EDIT = 256 * 1024;

const form = document.getElementById("solve");
const { language, source, upload, input } = form.elements;
const [outcome, attached, saved] = ["outcome", "attached", "saved"].map((id) => document.getElementById(id));
const text = editor(source, document.getElementById("gutter"), () => (language.value === "go" ? "\t" : "    "));
const starter = () => language.selectedOptions[0].dataset.starter;

// What each language's editor held, also where the browser stores nothing.
const texts = new Map([[language.value, source.value]]);
const key = (name) => `${DRAFTS}${user}:${form.dataset.problem}:${name}`;
const recall = (name) => withStorage((storage) => storage.getItem(key(name)));
const keep = (name, value) => withStorage((storage) => !storage.setItem(key(name), value));

function loadDraft() {
  const draft = recall(`source:${language.value}`);
  text.load(texts.get(language.value) ?? draft ?? starter());
  saved.textContent = draft === source.value ? "Draft restored" : "";
}

if ("chosen" in form.dataset) {
  // After a reload, edits come before the submission that was asked for.
  history.replaceState(null, "", location.pathname + location.hash);
} else {
  if (recall(`source:${language.value}`) != null) texts.clear();
  const last = [...language.options].find((option) => option.value === recall("language"));
  if (last) last.selected = true;
  loadDraft();
  if (input) input.value = recall("input") ?? input.value;
}

function attach(file) {
  if (!file) upload.value = "";
  attached.hidden = !file;
  attached.textContent = file ? `${file.name} will be sent as it is. Type in the editor to use that instead.` : "";
}

source.addEventListener("input", () => {
  attach(undefined);
  texts.set(language.value, source.value);
  keep("language", language.value);
  const isKept = keep(`source:${language.value}`, source.value);
  saved.textContent = isKept ? "Draft saved" : "Draft not saved";
});
input?.addEventListener("input", () => keep("input", input.value));
language.addEventListener("change", () => {
  keep("language", language.value);
  loadDraft();
});

// Plain source goes into the editor. A notebook, a huge file or another encoding is left for the judge to read.
upload.addEventListener("change", async () => {
  const [file] = upload.files;
  attach(file);
  const extension = file?.name.split(".").at(-1).toLowerCase();
  const fitting = [...language.options].find((option) => option.dataset.extensions.split(" ").includes(extension));
  if (!fitting || file.size > LARGEST_TO_EDIT) return;
  const code = await file.text();
  fitting.selected = true;
  loadDraft();
  if (!/[\0\ufffd]/.test(code)) text.overwrite(code.replace(/\r\n?/g, "\n"));
});

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit(form.querySelector(`button[value=${event.target === input ? "input" : "samples"}]`));
});

form.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  const action = event.submitter?.value;
  if (action === "starter") {
    if (source.value === starter() || confirm("Replace your code with the starter code?")) text.overwrite(starter());
  } else if (action && !form.ariaBusy) {
    send(action);
  }
});

async function send(action) {
  const body = new FormData(form);
  body.set("action", action);
  body.set("live", "1");
  form.ariaBusy = "true";
  const first = await fetchPage(location.pathname, { method: "POST", body }).then(livePart, () =>
    notice("The server did not answer. Before you submit again, reload the page to see whether it arrived."),
  );
  form.ariaBusy = null;
  outcome.replaceChildren(document.createElement("div"));
  const shown = swap(outcome.firstChild, first);
  reveal(shown);
  const top = scrollY;
  const last = await follow(shown);
  if (scrollY === top) reveal(last);
  if (action === "submit") await refreshHistory();
}

/** Scrolls no further than it takes to see a result's beginning. */
function reveal(part) {
  const { top, height } = part.getBoundingClientRect();
  const below = top + Math.min(height + 16, innerHeight / 2) - innerHeight;
  if (part.isConnected && below > 0) scrollBy(0, below);
}

async function refreshHistory() {
  const answer = await fetchPage(location.pathname).catch(() => undefined);
  for (const id of ["history", "best"]) {
    const fresh = answer?.page.getElementById(id);
    if (fresh) swap(document.getElementById(id), fresh);
  }
}
