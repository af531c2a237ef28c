// One page beside its text, with the spot in hand and the verdict.
import { editOf, editsOn, isPending, keyOf } from "../actions/edits.js";
import { boxOf, waitingFields, waitingPages } from "../actions/kinds.js";
import * as act from "../actions/page.js";
import { pagePath, picturePath } from "../api.js";
import { h } from "../dom.js";
import { noticePlace, pageName, pagePlace, placeInFile } from "../place.js";
import { use } from "../resources.js";
import { state } from "../state.js";
import { capitalised, counted, STATUS_LABELS, UNREAD } from "../wording.js";
import { button, editBox, filePicker, key, link, loaded } from "./parts.js";
import { chosen, closeUp, outline, viewer } from "./sheet.js";
import { textView } from "./text.js";

const LIKELY_WRONG = 60; // confidence; below it, a doubt is red rather than yellow
const NEIGHBOURS = 150; // pages on either side in the strip; those that wait are always there

export function pageView(summary) {
  return [strip(summary), loaded(use(pagePath(state.place)), (page) => review(page, summary))];
}

function strip(summary) {
  const waiting = new Set(waitingPages(summary));
  const chip = ({ number, status }) => {
    const isCurrent = number === state.place.page;
    const place = pagePlace(summary.id, number);
    return link(placeInFile(place)?.file_page ?? number, place, {
      class: `chip ${status}${waiting.has(number) ? " waiting" : ""}`,
      title: `${capitalised(pageName(place))}: ${STATUS_LABELS[status]}`,
      "aria-current": isCurrent && "page",
      tabindex: isCurrent ? 0 : -1,
      reveal: isCurrent,
    });
  };
  const shown = summary.pages.filter(({ number }) => waiting.has(number) || Math.abs(number - state.place.page) <= NEIGHBOURS);
  const fileOf = (page) => page && placeInFile(pagePlace(summary.id, page.number))?.file;
  const named = (page, at) => [fileOf(page) !== fileOf(shown[at - 1]) && h("span.soft", { title: fileOf(page) }, fileOf(page)), chip(page)];
  return h("nav", { id: "strip", "aria-label": "Pages" }, shown.map(named));
}

function review(page, summary) {
  const spot = act.currentSpot();
  const picture = page.width || page.engine ? use(picturePath(state.place, page.reading)) : null;
  const doubted = new Set(page.doubts.map((doubt) => doubt.word));
  const edits = new Map(editsOn(state.place).map((edit) => [edit.word, edit]));
  const editAt = (at) => (edits.get(at)?.before === page.words[at].text ? edits.get(at) : null);
  const grade = (at) => {
    const word = page.words[at];
    if (editAt(at)) return isPending(editAt(at)) ? "human" : "unsaved";
    if (doubted.has(at)) return word.confidence < LIKELY_WRONG ? "doubtful" : "unsure";
    return word.source === "human" ? "human" : "";
  };
  const inHand = spot?.word ?? spot?.afterWord;
  const pick = (at) => () => act.choose(act.wordTarget(at));
  const wordAt = (at) => {
    const isCurrent = at === inHand;
    const classes = [grade(at), isCurrent && "current", page.words[at].struck && "struck"].filter(Boolean).join(" ");
    return h("span.word", { class: classes, onclick: pick(at), reveal: isCurrent && state.turn }, editAt(at)?.text || page.words[at].text);
  };
  const emptyCell = (cell) =>
    !page.width && button("+", () => act.choose(act.regionTarget({ cell })), { class: "quiet", "aria-label": "Fill this cell" });
  const marks = page.width && [
    page.doubts.map(({ word, box }) => word === null && outline(box, { class: "region", onclick: () => act.choose(act.regionTarget({ box })) })),
    page.words.map((word, at) => outline(boxOf(word), { class: `word ${grade(at)}`, onclick: pick(at) })),
    spot?.box && chosen(spot.box, `${state.turn} ${state.zoom}`),
  ];
  return h("div.split", { class: !picture && "single" },
    picture && viewer(page, picture, marks, page.width && ((box) => act.choose(act.regionTarget({ box })))),
    h("section.desk", {},
      verdict(page),
      h("ul", { id: "reasons" }, page.notes.map((text) => h("li", {}, text))),
      spot ? spotView(page, spot, picture?.value?.url) : nextStep(page, summary),
      textView(page, wordAt, inHand, emptyCell),
      h("footer", {}, key("↑"), key("↓"), " doubts ", key("Alt+↑"), key("Alt+↓"), " any word ", key("PgUp"), key("PgDn"), " pages ", key("Ctrl+Z"), " undo"),
    ),
  );
}

function verdict(page) {
  const isWaitingForScan = page.reasons.includes("rescan");
  const said = page.reviewer ? `Approved by ${page.reviewer}` : isWaitingForScan ? "Waits for a new scan" : STATUS_LABELS[page.status];
  const isReading = editsOn(state.place).some((edit) => edit.kind === "scan" && isPending(edit));
  const isSoundText = !page.width && page.status === "trusted"; // of a Word file, say, which nobody scanned
  const disabled = !act.canConclude();
  const scan = isWaitingForScan
    ? filePicker("Give the better scan", ([file]) => act.giveScan(file), { id: "scan" })
    : !isSoundText && button("New scan", act.askForRescan, { id: "rescan", disabled, title: "Ask for a new scan (Alt+N)" });
  return h("div.bar.verdict", {},
    h("h2", { id: "page-title" }, `Page ${placeInFile(state.place)?.file_page ?? page.number} `, h("span.badge", { class: page.status }, said), page.attachment && h("small", {}, page.attachment)),
    button("Add words", act.startTyping, { id: "type", title: "Type in what was not read (Alt+W), or drag a box on the page" }),
    isReading ? h("span.soft", {}, "Reading the scan…") : scan,
    button(["Approve ", key("Ctrl+Enter")], act.approve, { id: "approve", class: "primary", disabled: disabled || (page.reviewer && !editsOn(state.place).length) }),
  );
}

function spotView(page, spot, url) {
  const open = act.openDoubts();
  const own = open.find((doubt) => keyOf(doubt) === keyOf(spot));
  const isRegion = spot.kind === "region";
  const before = page.words[spot.afterWord];
  const about = own?.message ?? (isRegion ? `Type what belongs ${before ? `after “${before.text}”` : "here"}.` : "An empty box removes the word.");
  const enter = editOf(spot) || spot.before?.includes(UNREAD) ? "save" : isRegion ? "nothing to add" : "it is right";
  return h("div", { id: "spot" },
    spot.box && closeUp(page, url, spot.box, page.words[spot.word]?.angle ?? page.rotation),
    editBox("textarea", spot, {
      id: "entry",
      rows: isRegion ? 2 : 1,
      "aria-label": "What the page says",
      focus: `${pagePath(spot)} ${state.turn}`,
      oninput: (event) => act.typeInSpot(event.target.value),
      onenter: act.saveSpot,
    }),
    h("p.bar", {},
      h("span", { id: "spot-title" }, open.length > 0 && h("b", {}, `${counted(open.length, "doubt")} left. `), about),
      button([key("Enter"), ` ${enter}`], act.saveSpot, { id: "save", class: "quiet" }),
    ),
  );
}

function nextStep(page, summary) {
  const waiting = waitingPages(summary);
  const say = (...content) => h("p", { id: "next" }, ...content);
  if (page.reasons.includes("rescan")) return say("When you have a better scan of this page, give it with the button above.");
  if (page.status !== "trusted" && !act.openDoubts().length) return say("No doubt is left. If the text matches the page, approve it.");
  if (page.status !== "trusted") return say(`${counted(act.openDoubts().length, "doubt")} left. Press ↓ to go to the next.`);
  if (waiting.includes(page.number) && !page.reviewer) return say("This page was drawn for a spot check. If the text matches it, approve it.");
  // After an approval, Enter follows the link.
  const onward = (label, place) => link(label, place, { focus: page.reviewer && page.revision });
  const next = waiting.find((number) => number !== page.number);
  if (next) return say("Click any word to change it. ", onward(`${capitalised(pageName(pagePlace(summary.id, next)))} is waiting`, pagePlace(summary.id, next)));
  const [field] = waitingFields(summary);
  if (field) return say("No page of this document is waiting. ", onward("Check its fields", noticePlace(summary.id, field)));
  return say("Nothing in this document is waiting. ", onward("Back to the queue", { view: "queue" }));
}
