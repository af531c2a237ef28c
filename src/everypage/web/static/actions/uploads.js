// Sends files, and follows the server: its jobs, its changes, and whether it is there at all.
import { json, query, sentence } from "../api.js";
import { reload, reloadFailed } from "../resources.js";
import { draw, state } from "../state.js";
import { zipped } from "../zip.js";
import { ask, askName, complain, say } from "./messages.js";

const [BUSY_MS, IDLE_MS] = [300, 1500]; // between two looks at the server
const LARGEST_BYTES = 512 * 1024 ** 2; // the server's limit; past it, browsers report only a cut line
const UNAUTHORISED = 401;
// A page or a field is never changed under the reviewer's eyes; a stale decision is refused instead.
const FOLLOWED = /^(queue|removals|documents\/\d+(\/history.*)?$)/;
let version;
let uploading = Promise.resolve();
let looks = 0;
let timer;

export const isRunning = (job) => ["waiting", "reading"].includes(job.state);

export function addFiles(files) {
  for (const file of files) addTransfer(file.name, [file]);
}

export async function addPackage(files) {
  if (files.length < 2) return addFiles(files);
  const answer = await ask({
    title: `Add ${files.length} files as one package`,
    input: { label: "Its name", value: files[0].name.replace(/\.\w+$/, ""), required: true },
    choices: ["Add"],
  });
  if (answer) addTransfer(`${answer.text.replaceAll(/[/\\]/g, "-")}.zip`, files);
}

function addTransfer(name, files) {
  const transfer = { name, files };
  state.transfers.push(transfer);
  startTransfer(transfer);
}

export const failedTransfers = () => state.transfers.filter((each) => each.error);

export function startTransfer(transfer) {
  Object.assign(transfer, { error: null, stopper: new AbortController() });
  uploading = uploading.then(() => upload(transfer));
  draw();
}

async function upload(transfer) {
  const { name, files, stopper } = transfer;
  try {
    if (files.reduce((sum, file) => sum + file.size, 0) > LARGEST_BYTES) {
      throw new Error(`It is over the limit of ${LARGEST_BYTES >> 20} MB. Split it.`);
    }
    const body = files.length > 1 ? await zipped(files) : files[0];
    const job = await json(`jobs?${query({ name, fields: true })}`, { method: "POST", body, signal: stopper.signal });
    state.ownJobs.add(job.id);
    state.jobs = [...state.jobs.filter((each) => each.id !== job.id), { ...job, state: "waiting" }];
    endTransfer(transfer);
  } catch (error) {
    transfer.error = error.message;
    draw();
  }
  look();
}

export function endTransfer(transfer) {
  transfer.stopper.abort();
  draw({ transfers: state.transfers.filter((each) => each !== transfer) });
}

const tell = (text, tone) => say(text, { tone, link: { label: "Go to the queue", place: { view: "queue" } } });

async function act(path, options) {
  await json(path, options).catch((error) => complain(error.message));
  await look();
}

export const removeJob = (job) => act(`jobs/${job.id}`, { method: "DELETE" });

export function givePassword(job, password) {
  state.ownJobs.add(job.id);
  return act(`jobs/${job.id}/password`, { method: "POST", password });
}

export function hideJobs(jobs) {
  for (const job of jobs) state.ownJobs.delete(job.id);
  draw();
}

export async function look() {
  const mine = ++looks;
  clearTimeout(timer);
  const activity = await json("activity").catch((error) => ({ error }));
  if (mine !== looks) return;
  const { jobs = state.jobs, error } = activity;
  timer = setTimeout(look, !error && jobs.some(isRunning) ? BUSY_MS : IDLE_MS);
  const server = !error ? "up" : error.status === UNAUTHORISED ? "refusing" : "stopped";
  if (server === "up" && state.server !== "up") reloadFailed();
  if (!error && version !== activity.version) {
    if (version) reload((path) => FOLLOWED.test(path));
    version = activity.version;
  }
  announce(jobs);
  if (server !== state.server || JSON.stringify(jobs) !== JSON.stringify(state.jobs)) draw({ jobs, server });
  if (!error && !state.reviewer && !state.question) json("user").then(({ name }) => state.question || askName(name), () => {});
}

// The queue shows these itself. Elsewhere they are a message, and the screen stays where it is.
function announce(jobs) {
  const wasRunning = new Set(state.jobs.filter(isRunning).map((job) => job.id));
  for (const job of jobs.filter((each) => wasRunning.has(each.id) && !isRunning(each))) {
    const isOwn = state.ownJobs.has(job.id);
    state.ownJobs.add(job.id); // so that its row stays until it is dismissed
    if (!isOwn || state.place.view === "queue") continue;
    if (job.error) tell(sentence(job.error), "bad");
    else if (job.duplicate) tell(`${job.name} was already here, so it was not added again.`);
  }
}
