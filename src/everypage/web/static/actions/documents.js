// What is done with a whole document: unlocking, downloading and removing it.
import { documentPath, file, json, LOCKED, query } from "../api.js";
import { go } from "../place.js";
import { reload } from "../resources.js";
import { draw, state } from "../state.js";
import { allSent } from "./edits.js";
import { ask, complain, dismiss, say } from "./messages.js";

const SAVING_MS = 60_000; // for the browser to have taken the file

export async function unlock(document, password) {
  try {
    await json(documentPath(document), { password });
    dismiss("password");
    await reload();
    return true;
  } catch (error) {
    complain(error.message, "password");
    return false;
  }
}

export async function download(document, what) {
  const topic = `download ${document} ${what}`;
  say("Preparing the download…", { topic, stays: true });
  await allSent();
  try {
    const { name, url } = await file(`${documentPath(document)}/${what}`);
    Object.assign(window.document.createElement("a"), { href: url, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(url), SAVING_MS);
    dismiss(topic);
    if (state.edits.some((edit) => edit.document === document)) complain(`${name} lacks the changes that are not saved.`, topic);
  } catch (error) {
    dismiss(topic);
    if (error.answer?.signed) await downloadSigned(document);
    else if (error.status === LOCKED) await downloadLocked(document, what);
    else complain(`The download failed. ${error.message}`, topic);
  }
}

async function downloadLocked(document, what) {
  const input = { label: "Its password", type: "password", required: true };
  const answer = await ask({ title: "This document is locked", input, choices: ["Download"] });
  if (answer && (await unlock(document, answer.text))) await download(document, what);
}

async function downloadSigned(document) {
  const choices = { "The signed original": "original", "A searchable copy": "export/pdf?break_signature=true" };
  const answer = await ask({
    title: "This PDF is signed",
    text: "Adding searchable text changes the file, so the copy’s signature will no longer be valid. The original is kept as it is.",
    choices: Object.keys(choices),
  });
  if (answer) await download(document, choices[answer.choice]);
}

export async function remove({ id, name }) {
  const answer = await ask({
    title: `Remove ${name}?`,
    text: "Its stored copy, its text and every correction are deleted from this computer. This cannot be undone. Your own file is not touched.",
    choices: ["Remove for good"],
  });
  if (!answer) return;
  say(`Removing ${name}…`, { topic: `removal ${id}`, stays: true });
  await allSent();
  try {
    await json(`${documentPath(id)}?${query({ reviewer: state.reviewer })}`, { method: "DELETE" });
  } catch (error) {
    return complain(error.message, `removal ${id}`);
  }
  const isOthers = (each) => each.document !== id;
  draw({ edits: state.edits.filter(isOthers), saved: state.saved.filter(isOthers) });
  if (state.place.document === id) go({ view: "queue" });
  await reload();
  say(`${name} was removed.`, { topic: `removal ${id}` });
}
