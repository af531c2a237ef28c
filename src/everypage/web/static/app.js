// The list of documents, uploads, and the frame around the two views.
import { call, download, get, withPassword } from "./api.js";
import { byId, make, STATUS_LABELS, toast } from "./dom.js";
import { showNotice } from "./notice.js";
import { onKey, openPage, whenDecided } from "./review.js";

const SOURCE_LABELS = { native: "typed", ocr: "scan", mixed: "mixed", blank: "blank" };
const state = { documents: [], open: null, page: 1, uploads: new Map(), ended: null };

const current = () => state.documents.find((each) => each.id === state.open);

function waiting(doc) {
  const tasked = doc.tasks.filter((task) => task.state === "open" && task.kind !== "field");
  return tasked.map((task) => task.page);
}

function tally(doc) {
  const count = (status) => doc.pages.filter((page) => page.status === status).length;
  const parts = [`${count("trusted")} of ${doc.pages.length} trusted`];
  if (count("review")) parts.push(`${count("review")} to review`);
  if (count("unread")) parts.push(`${count("unread")} not read`);
  return parts.join(" · ");
}

function drawDocuments() {
  const row = (doc) => {
    const bar = make("span", { className: "bar" });
    for (const status of Object.keys(STATUS_LABELS)) {
      const part = bar.appendChild(make("i", { className: status }));
      part.style.flexGrow = doc.pages.filter((page) => page.status === status).length;
    }
    const properties = { ariaCurrent: String(doc.id === state.open), onclick: () => open(doc.id) };
    return make("li", {}, make("button", properties, make("strong", {}, doc.name), bar, tally(doc)));
  };
  byId("documents").replaceChildren(...state.documents.map(row));
  const doc = current();
  if (!doc) return;
  byId("name").textContent = doc.name;
  byId("tally").textContent = tally(doc);
  const open_ = waiting(doc);
  const chip = (page) => {
    const properties = {
      className: page.status + (open_.includes(page.number) ? " tasked" : ""),
      title: STATUS_LABELS[page.status],
      ariaCurrent: String(page.number === state.page),
      onclick: () => turnTo(page.number),
    };
    return make("button", properties, make("b", {}, page.number), SOURCE_LABELS[page.source]);
  };
  byId("strip").replaceChildren(...doc.pages.map(chip));
  byId("strip").querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
}

function showView(isNotice) {
  byId("review").hidden = isNotice;
  byId("notice").hidden = !isNotice;
  byId("show-pages").ariaPressed = String(!isNotice);
  byId("show-notice").ariaPressed = String(isNotice);
  if (isNotice) return showNotice(state.open, turnTo);
}

async function turnTo(number, box) {
  state.page = number;
  showView(false);
  drawDocuments();
  await openPage(state.open, number, box);
}

async function open(id) {
  state.open = id;
  byId("welcome").hidden = true;
  document.querySelector("main").hidden = false;
  await turnTo(waiting(current())[0] ?? current().pages[0].number);
}

async function refresh() {
  state.documents = await get("documents");
  drawDocuments();
}

function jobRow(job) {
  if (job.state === "failed") return make("li", { className: "failed" }, job.error ?? `${job.name} failed`);
  const progress = make("progress", job.pages ? { max: job.pages, value: job.read } : {});
  return make("li", {}, make("strong", {}, job.name), progress, job.pages ? `${job.read} of ${job.pages} pages` : "Waiting");
}

async function followJobs() {
  clearTimeout(followJobs.timer);
  const jobs = await get("jobs");
  byId("jobs").replaceChildren(...jobs.filter((job) => job.state !== "done").slice(-8).map(jobRow));
  const ended = jobs.filter((job) => ["done", "failed"].includes(job.state));
  if (ended.length !== state.ended) await refresh();
  state.ended = ended.length;
  for (const job of ended.filter((each) => state.uploads.has(each.id))) {
    const file = state.uploads.get(job.id);
    state.uploads.delete(job.id);
    const password = job.needs_password && prompt(`Password for ${file.name}`);
    if (password) await upload(file, password);
    // Do not pull a reviewer away from a word that they are typing.
    else if (job.document && document.activeElement !== byId("entry")) await open(job.document);
  }
  if (!state.open && state.documents.length) await open(state.documents[0].id);
  clearTimeout(followJobs.timer);
  followJobs.timer = setTimeout(followJobs, ended.length < jobs.length ? 250 : 2000);
}

async function upload(file, password) {
  const request = { method: "POST", body: file, headers: withPassword(password) };
  const job = await (await call(`jobs?name=${encodeURIComponent(file.name)}`, request)).json();
  state.uploads.set(job.id, file);
  await followJobs();
}

async function uploadAll(files) {
  for (const file of [...files]) await upload(file).catch((error) => toast(`${file.name}: ${error.message}`));
  byId("files").value = "";
  byId("files").blur();
}

whenDecided(async (movesOn) => {
  await refresh();
  const left = waiting(current());
  if (movesOn && left.length) await turnTo(left.find((number) => number > state.page) ?? left[0]);
  else if (movesOn) toast("No page of this document is waiting for review.");
});

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, textarea, select");
  if (!state.open || byId("review").hidden || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const pages = current().pages;
  const next = step && pages[pages.findIndex((page) => page.number === state.page) + step];
  if (next) turnTo(next.number);
  else onKey(event);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  uploadAll(event.dataTransfer.files);
});
addEventListener("unhandledrejection", (event) => toast(event.reason.message));
byId("files").onchange = (event) => uploadAll(event.target.files);
byId("show-pages").onclick = () => showView(false);
byId("show-notice").onclick = () => showView(true);
byId("reviewer").onchange = (event) => (localStorage.reviewer = event.target.value);
byId("download").onchange = async ({ target }) => {
  const path = `documents/${state.open}/${target.value}`;
  target.value = "";
  target.blur();
  await download(path);
};

get("user").then(({ name }) => (byId("reviewer").value = localStorage.reviewer ?? name));
followJobs();
