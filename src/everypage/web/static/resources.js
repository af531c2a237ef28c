// What the server has, kept by path. A view names what it shows, and so can show nothing else.
import { file, json } from "./api.js";
import { draw, state } from "./state.js";

const FRESH_MS = 400; // longer than a double click, and too short to have read anything
const used = new Set();

// Returns { value, error, isFresh }. It is fetched after this drawing if need be.
export function use(path) {
  used.add(path);
  return state.resources.get(path) ?? {};
}

export const peek = (path) => state.resources.get(path)?.value;

export function settleResources() {
  for (const [path, { value }] of state.resources) {
    if (used.has(path)) continue;
    state.resources.delete(path);
    if (value?.url) URL.revokeObjectURL(value.url);
  }
  for (const path of used) if (!state.resources.has(path)) load(path);
  used.clear();
}

async function load(path) {
  if (!state.resources.has(path)) state.resources.set(path, {});
  const resource = state.resources.get(path);
  const asked = (resource.asked = {});
  const fetching = path.includes("/image?") ? file(path) : json(path);
  const outcome = await fetching.then((value) => ({ value, error: null }), (error) => ({ error }));
  if (resource.asked !== asked) return; // something newer has come since
  // What is on the screen stays there while the server is away.
  if (outcome.error?.status === 0 && resource.value) return;
  if (!resource.value) keepFresh(resource);
  Object.assign(resource, outcome);
  draw();
}

function keepFresh(resource) {
  resource.isFresh = true;
  setTimeout(() => {
    resource.isFresh = false;
    draw();
  }, FRESH_MS);
}

export function replace(path, value) {
  if (state.resources.has(path)) Object.assign(state.resources.get(path), { value, error: null, asked: null });
}

export function reload(isWanted = (path) => !path.includes("/image?")) {
  const paths = [...state.resources].filter(([path, { error }]) => error || isWanted(path));
  return Promise.all(paths.map(([path]) => load(path)));
}

export const reloadFailed = () => reload(() => false);
