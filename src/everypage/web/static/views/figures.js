// Many doubtful figures at once, each as a close-up beside its reading.
import { allSent, editOf, isPending, submit, submitTogether, textOf } from "../actions/edits.js";
import { complain } from "../actions/messages.js";
import { filePath, LOCKED, picturePath, query } from "../api.js";
import { h } from "../dom.js";
import { fullPageName, pageName, pagePlace } from "../place.js";
import { reload, use } from "../resources.js";
import { draw, state } from "../state.js";
import { counted, TYPE_THE_UNREAD, UNREAD } from "../wording.js";
import { button, editBox, key, link, loaded, note } from "./parts.js";
import { closeUp } from "./sheet.js";

const isUnread = (figure) => textOf(figure).includes(UNREAD);
const isOpen = (figure) => figure.savedAs === undefined && !isPending(editOf(figure));

export function figuresView(summary) {
  if (summary?.locked) return loaded({ error: { status: LOCKED } });
  const resource = use(`figures?${query({ document: state.place.document })}`);
  return loaded(resource, (figures) => (figures.length ? batch(figures, resource.isFresh) : noneLeft()));
}

function noneLeft() {
  const { document } = state.place;
  const onward = document ? link("Go to the pages", pagePlace(document)) : link("Back to the queue", { view: "queue" });
  return note(h("h2", {}, "No doubtful figure is left"), h("p", {}, "Their pages still wait to be approved."), onward);
}

function batch(figures, isFresh) {
  const pictures = figures.map((figure) => use(picturePath(figure, figure.reading)).value?.url);
  for (const figure of figures) use(filePath(figure.document)); // which names a package's pages
  // A figure whose close-up has not come cannot have been checked.
  const ready = figures.filter((figure, at) => pictures[at] && isOpen(figure) && !isUnread(figure));
  const more = async () => {
    await allSent();
    await reload((path) => path.startsWith("figures"));
    draw({ turn: state.turn + 1 });
  };
  const onward = ready.length
    ? button(`Confirm ${counted(ready.length, "figure")} as shown`, () => submitTogether(ready), { id: "confirm-all", class: "primary", disabled: isFresh })
    : button("Next figures", more, { id: "more", class: "primary" });
  return [
    h("div.bar.toolbar", {}, h("p", {}, "Compare each close-up with its box, and retype what is wrong. ", key("Enter"), " confirms one and goes on."), onward),
    h("ul.scrolls", { id: "figures" }, figures.map((figure, at) => card(figure, pictures[at], at))),
  ];
}

function card(figure, url, at) {
  const onenter = ({ target }) => {
    if (isUnread(figure)) return complain(TYPE_THE_UNREAD, "unread");
    if (isOpen(figure) || editOf(figure)) submit(figure);
    const next = target.closest("li").nextElementSibling?.querySelector("input") ?? document.querySelector(".toolbar button");
    next.focus();
    next.select?.();
  };
  const where = state.place.document ? pageName(figure) : fullPageName(figure);
  const isSplit = figure.savedAs !== undefined && figure.savedAs.trim() !== figure.before; // it is no longer one word
  return h("li", { class: !isOpen(figure) && "checked" },
    closeUp(figure, url, figure.box, figure.angle),
    isSplit ? h("p.edit", {}, figure.savedAs || "(removed)") : editBox("input", figure, { "aria-label": `Figure ${at + 1}, ${where}`, onenter, focus: !at && state.turn }),
    link(where, { ...pagePlace(figure.document, figure.page), at: figure.box }, { class: "soft", tabindex: -1 }),
  );
}
