// The place in the app is kept after the URL's #, so Back, reloading and bookmarks work.
import { filePath } from "./api.js";
import { peek } from "./resources.js";
import { draw, state } from "./state.js";

const NUMBERS = ["document", "page", "start"];

export function placeInUrl() {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  for (const name of NUMBERS) {
    place[name] = /^\d{1,15}$/.test(place[name]) ? Number(place[name]) : undefined;
  }
  return { ...place, view: place.view ?? "queue" };
}

export const linkTo = (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;

export const pagePlace = (document, page) => ({ view: "page", document, page });

// A page of a package has the `file` that it comes from, and its `file_page` there.
export const placeInFile = ({ document, page }) => peek(filePath(document))?.pages[page];

export function pageName(place) {
  const inner = placeInFile(place);
  return inner ? `page ${inner.file_page} of ${inner.file}` : `page ${place.page}`;
}

export const fullPageName = (place) => (placeInFile(place) ? pageName(place) : `${pageName(place)} of ${place.name}`);

export const noticePlace = (document, field) => ({ view: "notice", document, item: field && `${field} 0` });

export function arrive() {
  draw({ place: placeInUrl(), spot: null, dragged: null, textFrom: null, turn: state.turn + 1 });
}

export function go(place) {
  history.pushState(null, "", linkTo(place));
  arrive();
}

// A small step, like a letter of a search, is no stop for Back.
export function adjust(changes) {
  history.replaceState(null, "", linkTo({ ...state.place, ...changes }));
  draw({ place: placeInUrl() });
}
