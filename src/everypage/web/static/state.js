// The one state. Actions change it and call `draw`; views only read it.
export const state = {
  place: {}, // what the URL says: view, document, page and so on
  reviewer: sessionStorage.reviewer ?? "", // each tab has its own
  server: "up", // or "stopped", or "refusing" this tab's token
  resources: new Map(), // what was fetched, by its path
  edits: [], // typed or decided, and not yet saved
  saved: [], // this tab's decisions, which Undo takes back from the last
  spot: null, // the word or region in the box, once the reviewer has chosen; {} for none
  turn: 0, // rises whenever the box should take the keyboard afresh
  passed: new Set(), // doubtful regions in which the reviewer saw nothing to type
  dragged: null, // the box that is being drawn on the page
  zoom: 1,
  textFrom: null, // the first word shown of a very long page
  transfers: [], // files on their way to the server
  jobs: [],
  ownJobs: new Set(),
  messages: [],
  question: null,
};

export const hasUnsaved = () => state.edits.length + state.transfers.length > 0;

let drawer;
let isDrawing = false;

export const drawWith = (given) => (drawer = given);

// Drawing is immediate, so that the next key lands in the box that this one brought up.
export function draw(changes) {
  Object.assign(state, changes);
  if (isDrawing) return queueMicrotask(draw); // a box that leaves the screen reports losing focus
  isDrawing = true;
  try {
    drawer();
  } finally {
    isDrawing = false;
  }
}
