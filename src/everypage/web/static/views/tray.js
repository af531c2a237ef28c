// Messages and unsaved edits have a strip of their own, so they cover nothing.
import { discard, keyOf, send } from "../actions/edits.js";
import { KINDS } from "../actions/kinds.js";
import { dismiss } from "../actions/messages.js";
import { endTransfer, failedTransfers, startTransfer } from "../actions/uploads.js";
import { CONFLICT } from "../api.js";
import { h } from "../dom.js";
import { go } from "../place.js";
import { draw, state } from "../state.js";
import { counted } from "../wording.js";
import { boxesShown, button, link } from "./parts.js";

const INVALID = 422;

export function tray() {
  const isOutOfSight = (edit) => edit.stage === "draft" && !boxesShown.has(keyOf(edit));
  const edits = state.edits.filter((edit) => edit.stage === "failed" || isOutOfSight(edit));
  return h("ul", { id: "tray", role: "log" }, notAdded(failedTransfers()), edits.map(unsaved), state.messages.toReversed().map(message));
}

function notAdded(transfers) {
  if (!transfers.length) return [];
  const [{ name, error }] = transfers;
  const which = transfers.length > 1 ? `${name} and ${counted(transfers.length - 1, "other file")}` : name;
  return h("li.bad", {},
    h("span", {}, h("b", {}, "Not added: "), `${which}. `, error),
    button("Try again", () => transfers.forEach(startTransfer)),
    button("Discard", () => transfers.forEach(endTransfer)),
  );
}

function message({ text, tone, link: to, topic }) {
  return h("li", { class: tone }, h("span", {}, text), to && link(to.label, to.place), button("Dismiss", () => dismiss(topic)));
}

function unsaved(edit) {
  const kind = KINDS[edit.kind];
  const where = edit.name && edit.document !== state.place.document ? ` in ${edit.name}` : "";
  const canRetry = edit.stage === "failed" && ![CONFLICT, INVALID].includes(edit.status);
  const show = () => {
    go(kind.place(edit));
    if (["word", "region"].includes(edit.kind)) draw({ spot: { ...edit }, turn: state.turn + 1 });
  };
  return h("li", { class: edit.stage === "failed" ? "bad" : "unsaved" },
    h("span", {}, h("b", {}, "Not saved: "), `${kind.said(edit)}${where}. `, edit.error),
    canRetry && button("Try again", () => send(edit)),
    button("Show", show),
    button("Discard", () => discard(edit)),
  );
}

// With nothing to type, the keyboard rests on the way out, so a repeated key agrees to nothing.
export function questionView({ title, text, input, choices, cancel, answer }) {
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = event.target.elements.text?.value;
    answer({ choice: event.submitter.textContent, text: input?.type === "password" ? typed : typed?.trim() });
  };
  const { type, required, value: initial } = input ?? {};
  const field = h("input", { name: "text", type, required, initial, maxlength: !type && 100, autocomplete: "off", focus: title });
  return h("dialog", { key: title, onclose: () => state.question?.answer === answer && answer(null), "aria-label": title },
    h("form", { onsubmit },
      h("h2", {}, title),
      text && h("p", {}, text),
      input && h("label", {}, input.label, field),
      h("div.choices", {},
        cancel && button(cancel, () => answer(null), { focus: !input && title }),
        choices.map((choice) => h("button.primary", {}, choice)),
      ),
    ),
  );
}
