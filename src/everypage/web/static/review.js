// One page beside its text: doubtful spots, corrections, and the verdict.
import { call, get, post } from "./api.js";
import { byId, make, reviewer, STATUS_LABELS } from "./dom.js";

const DOUBTFUL = 90;
const entry = byId("entry");
const picture = byId("picture");
let path, page, spot, afterDecision;
let saving = Promise.resolve();

export const whenDecided = (listener) => (afterDecision = listener);

// On a page with no look, such as a Word file's, a word's number stands in for its box.
const boxOf = (word) => (page.width ? [word.x0, word.top, word.x1, word.bottom] : word.number);
const numbered = (fetched) => (fetched.words.forEach((word, number) => (word.number = number)), fetched);
const spotOf = (word) => ({ word, box: boxOf(word) });
const isAt = (box) => spot && String(box) === String(spot.box);

function grade(word) {
  if (word.source === "human") return "human";
  return page.reviewer || word.confidence >= DOUBTFUL ? "" : word.confidence >= 60 ? "unsure" : "doubtful";
}

function spots() {
  const holds = (box, word) => box[0] < word.x1 && word.x0 < box[2] && box[1] < word.bottom && word.top < box[3];
  const doubted = (word) => ["unsure", "doubtful"].includes(grade(word)) && /[\p{L}\p{N}\ufffd]/u.test(word.text);
  const named = page.findings.filter((f) => ["doubtful-value", "text-layer-mismatch"].includes(f.code));
  const isNamed = (word) => word.source !== "human" && named.some((f) => String(f.box) === String(boxOf(word)));
  const words = page.words.filter((word) => doubted(word) || isNamed(word));
  if (!page.width) return words.map(spotOf);
  const isMissing = (f) => ["unread-ink", "unknown-script"].includes(f.code) || page.status === "unread";
  const covered = [...words, ...page.words.filter((word) => word.source === "human")];
  const regions = page.findings.filter((f) => isMissing(f) && !covered.some((word) => holds(f.box, word)));
  return [...words.map(spotOf), ...regions.map(({ box }) => ({ box }))];
}

function mark(box, className, onclick) {
  const element = make("i", { className: `${className} ${isAt(box) ? "current" : ""}`, onclick });
  const [x0, top, x1, bottom] = box.map((edge, at) => (100 * edge) / (at % 2 ? page.height : page.width));
  Object.assign(element.style, { left: `${x0}%`, top: `${top}%`, width: `${x1 - x0}%`, height: `${bottom - top}%` });
  return element;
}

function marks() {
  const regions = page.findings.filter((finding) => finding.code !== "low-confidence").map(({ box }) => box);
  return [
    ...[...regions, ...(spot && !spot.word ? [spot.box] : [])].map((box) => mark(box, "region")),
    ...page.words.map((word) => mark(boxOf(word), grade(word), () => edit(spotOf(word)))),
  ];
}

function draw() {
  const verdict = page.reviewer ? `Approved by ${page.reviewer}` : STATUS_LABELS[page.status];
  byId("page-title").replaceChildren(`Page ${page.number} ${page.attachment ?? ""} `, make("span", { className: `badge ${page.status}` }, verdict));
  const messages = [...new Set(page.findings.map((finding) => finding.message))];
  byId("reasons").replaceChildren(...messages.map((message) => make("li", {}, message)));
  byId("marks").replaceChildren(...(page.width ? marks() : []));
  const span = (word) => {
    const className = `${grade(word)} ${word.struck ? "struck" : ""} ${isAt(boxOf(word)) ? "current" : ""}`;
    return [make("span", { className, onclick: () => edit(spotOf(word)) }, word.text), " "];
  };
  const line = ([start, end]) => make("span", { className: "line" }, ...page.words.slice(start, end).flatMap(span));
  byId("text").replaceChildren(...page.blocks.map((b) => make("p", { className: b.kind }, ...b.lines.map(line))));
  drawSpot();
}

function drawSpot() {
  byId("spot").hidden = !spot;
  if (!spot) return;
  const all = spots();
  const place = all.findIndex(({ box }) => isAt(box));
  const what = spot.word ? `confidence ${Math.round(spot.word.confidence)}` : "type what this says";
  byId("spot-title").textContent = (place < 0 ? "" : `Doubt ${place + 1} of ${all.length}: `) + what;
  for (const element of document.querySelectorAll(".current")) element.scrollIntoView({ block: "nearest" });
  byId("close-up").hidden = !page.width;
  if (page.width) drawCloseUp();
}

function drawCloseUp() {
  const canvas = byId("close-up");
  const pen = canvas.getContext("2d");
  const [x0, top, x1, bottom] = spot.box;
  const quarter = Math.round((spot.word?.angle ?? page.rotation) / 90);
  const [across, down] = quarter % 2 ? [bottom - top, x1 - x0] : [x1 - x0, bottom - top];
  const zoom = Math.min(canvas.height / (down + 20), canvas.width / (across + 20));
  pen.reset();
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate((-quarter * Math.PI) / 2);
  pen.scale(zoom, zoom);
  pen.translate(-(x0 + x1) / 2, -(top + bottom) / 2);
  if (picture.naturalWidth) pen.drawImage(picture, 0, 0, page.width, page.height);
  Object.assign(pen, { strokeStyle: "#2563eb", lineWidth: 3 / zoom });
  pen.strokeRect(x0 - 1, top - 1, x1 - x0 + 2, bottom - top + 2);
}

function select(chosen) {
  spot = chosen;
  entry.value = chosen?.word?.text ?? "";
  entry.rows = chosen && !chosen.word ? 3 : 1;
  draw();
}

function edit(chosen) {
  select(chosen);
  if (chosen) {
    entry.focus();
    entry.select();
  } else entry.blur();
}

function neighbour(step) {
  const all = spots();
  const place = all.findIndex(({ box }) => isAt(box));
  return all.at(place < 0 ? Math.min(0, step) : (place + step) % all.length);
}

// Decisions go one after another, so that a quick Enter, A approves the corrected page.
function decide(decision, afterwards) {
  const sent = saving.then(async () => {
    const target = path;
    try {
      const decided = await post(target, { ...decision, revision: page.revision, reviewer: reviewer() });
      if (target === path) page = numbered(decided);
    } catch (error) {
      if (error.status === 409 && target === path) page = numbered(await get(path));
      draw();
      throw error;
    }
    if (target === path) await afterwards();
  });
  saving = sent.catch(() => {});
  return sent;
}

function save() {
  const { word, box } = spot;
  const following = neighbour(1);
  const next = following && !isAt(following.box) ? following : null;
  if (!word && !entry.value.trim()) return edit(next);
  const decision = word ? { action: "correct", before: word.text, after: entry.value } : { action: "type", text: entry.value };
  if (!next) entry.blur();
  if (page.width) return decide({ ...decision, box }, () => edit(next));
  const count = page.words.length;
  const moved = () => page.words[next.box + (next.box > box ? page.words.length - count : 0)];
  return decide({ ...decision, word: word && box }, () => edit(next && spotOf(moved())));
}

function conclude(action) {
  return decide({ action }, () => {
    edit(null);
    return afterDecision(true);
  });
}

function typeIn() {
  if (!page.width) return edit({ box: page.words.length });
  const below = Math.min(page.height - 40, Math.max(20, ...page.words.map((word) => word.bottom)));
  edit(spots().find(({ word }) => !word) ?? { box: [20, below, page.width - 20, page.height - 20] });
}

export async function openPage(document_, number, box) {
  await saving;
  const wanted = (path = `documents/${document_}/pages/${number}`);
  const fetched = await get(wanted);
  if (wanted !== path) return;
  page = numbered(fetched);
  URL.revokeObjectURL(picture.src);
  picture.removeAttribute("src");
  byId("sheet").style.aspectRatio = page.width ? page.width / page.height : "";
  byId("viewer").hidden = !page.width && !page.engine;
  const asked = box && page.words.find((word) => word.x0 === box[0] && word.bottom > box[1] && word.top < box[3]);
  select(asked ? spotOf(asked) : page.status === "trusted" ? null : spots()[0]);
  if (byId("viewer").hidden) return;
  const image = await (await call(`${wanted}/image`)).blob();
  if (wanted === path) picture.src = URL.createObjectURL(image);
}

export function onKey(event) {
  const action = {
    n: () => select(neighbour(1)),
    p: () => select(neighbour(-1)),
    e: () => edit(spot ?? neighbour(1)),
    t: typeIn,
    a: () => conclude("approve"),
    r: () => conclude("rescan"),
  }[event.key.toLowerCase()];
  if (!action || !page || event.repeat) return;
  event.preventDefault();
  action();
}

function pointOf(event) {
  const frame = byId("sheet").getBoundingClientRect();
  const clamped = (share) => Math.min(1, Math.max(0, share));
  return [clamped((event.clientX - frame.left) / frame.width) * page.width, clamped((event.clientY - frame.top) / frame.height) * page.height];
}

byId("sheet").onpointerdown = (down) => {
  if (!page.width) return;
  const from = pointOf(down);
  const outline = byId("marks").appendChild(make("i"));
  const boxTo = (event) => [Math.min, Math.max].flatMap((pick) => pointOf(event).map((edge, at) => pick(edge, from[at])));
  const follow = (event) => {
    outline.className = "region";
    outline.style.cssText = mark(boxTo(event), "").style.cssText;
  };
  addEventListener("pointermove", follow);
  const finish = (event) => {
    removeEventListener("pointermove", follow);
    outline.remove();
    const box = boxTo(event);
    if (box[2] - box[0] > 8 && box[3] - box[1] > 5) edit({ box });
  };
  addEventListener("pointerup", finish, { once: true });
};

entry.onkeydown = (event) => {
  if (event.key === "Escape") entry.blur();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  save();
};
picture.onload = drawSpot;
byId("approve").onclick = () => conclude("approve");
byId("rescan").onclick = () => conclude("rescan");
byId("type").onclick = typeIn;
