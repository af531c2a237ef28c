// A page's picture, set upright, whole or as a close-up. Boxes are in the page's own points.
import { zoom } from "../actions/page.js";
import { h } from "../dom.js";
import { draw, state } from "../state.js";
import { button, loaded } from "./parts.js";

const [CONTEXT_POINTS, ABOVE_POINTS] = [45, 9]; // shown beside and above a word in its close-up
const SMALLEST_DRAG_POINTS = 5; // a shorter one is a click
const ROOM_POINTS = 50; // kept in view around the chosen spot

export function outline([x0, top, x1, bottom], properties, margin = 1) {
  return h("rect", { x: x0 - margin, y: top - margin, width: x1 - x0 + 2 * margin, height: bottom - top + 2 * margin, ...properties });
}

export const chosen = (box, reveal) => [outline(box, { class: "current" }), outline(box, { class: "room", reveal }, ROOM_POINTS)];

// Returns a view of `box` in which text that lies turned by `angle` reads from left to right.
function upright({ width, height }, url, box, angle, margins, properties, marks) {
  const [x0, top, x1, bottom] = box;
  const turn = Math.round(angle / 90) * 90;
  const sides = turn % 180 ? [bottom - top, x1 - x0] : [x1 - x0, bottom - top];
  const [across, down] = sides.map((side, at) => side + 2 * margins[at]);
  const transform = `rotate(${-turn}) translate(${-(x0 + x1) / 2} ${-(top + bottom) / 2})`;
  return h("svg", { viewBox: `${-across / 2} ${-down / 2} ${across} ${down}`, role: "img", ...properties },
    h("g", { transform }, url && h("image", { href: url, width, height, preserveAspectRatio: "none" }), marks),
  );
}

export function closeUp(page, url, box, angle) {
  const properties = { class: "close-up", "aria-label": "A close-up of the page" };
  return upright(page, url, box, angle, [CONTEXT_POINTS, ABOVE_POINTS], properties, outline(box, { class: "current" }, 2));
}

export function viewer(page, picture, marks, ondrag) {
  const whole = [0, 0, page.width, page.height];
  const properties = { id: "sheet", "aria-label": `Page ${page.number}`, class: ondrag && "drawable", style: `width: ${100 * state.zoom}%` };
  if (ondrag) properties.onpointerdown = (event) => followDrag(event, page, ondrag);
  const dragged = state.dragged && outline(state.dragged, { class: "region" }, 0);
  const sheet = page.width
    ? upright(page, picture.value?.url, whole, page.rotation, [0, 0], properties, [dragged, marks])
    : picture.value && h("img", { ...properties, src: picture.value.url, alt: "The pictures on this page", onpointerdown: null });
  return h("section.viewer", {},
    h("div.scrolls", { key: page.number, tabindex: 0 }, picture.error && loaded(picture), sheet),
    h("div.zoom", {},
      button("−", () => zoom(-1), { class: "repeats", "aria-label": "Zoom out", title: "Zoom out (Alt+−)" }),
      `${100 * state.zoom}%`,
      button("+", () => zoom(1), { class: "repeats", "aria-label": "Zoom in", title: "Zoom in (Alt+=)" }),
    ),
  );
}

function followDrag(start, page, ondrag) {
  if (start.button) return;
  const group = start.currentTarget.firstChild;
  const pointOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(group.getScreenCTM().inverse());
    return [Math.min(Math.max(x, 0), page.width), Math.min(Math.max(y, 0), page.height)];
  };
  const from = pointOf(start);
  const boxTo = (event) => {
    const box = [Math.min, Math.max].flatMap((pick) => pointOf(event).map((edge, at) => pick(edge, from[at])));
    return Math.min(box[2] - box[0], box[3] - box[1]) > SMALLEST_DRAG_POINTS ? box : null;
  };
  const listening = new AbortController();
  const finish = (event) => {
    listening.abort();
    const box = state.dragged && event.type === "pointerup" && boxTo(event);
    if (state.dragged) draw({ dragged: null });
    if (box) ondrag(box);
  };
  addEventListener("pointermove", (event) => draw({ dragged: boxTo(event) }), listening);
  addEventListener("pointerup", finish, listening);
  addEventListener("pointercancel", finish, listening);
}
