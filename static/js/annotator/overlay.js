// Outlines drawn over the frame, where the page's own styles cannot disturb them.

import { boxOf } from "./frame.js";

const NAME = { height: 14, letterWidth: 6.6, padding: 8, gap: 4 };

const overlay = document.getElementById("overlay");
const layers = new Map();
let isDue = false;

// `shapes` replace those of the same kind: each is {extent, hue, name}.
export function outline(kind, shapes) {
  layers.set(kind, shapes.filter((shape) => shape.extent));
  redraw();
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    const boxes = [...layers]
      .flatMap(([kind, shapes]) => shapes.map((shape) => ({ ...shape, ...boxOf(shape.extent), kind })))
      .filter((box) => box.width && box.top + box.height > 0 && box.top < overlay.clientHeight);
    overlay.replaceChildren(...[...boxes, ...names(boxes.filter((box) => box.name))].map(drawn));
  });
}

// Each name stands once, at the first place beside or above one of its values where it covers no other, if any.
function names(values) {
  const placed = [];
  for (const name of new Set(values.map((value) => value.name))) {
    const own = values.filter((value) => value.name === name);
    const size = { width: name.length * NAME.letterWidth + NAME.padding, height: NAME.height };
    const places = own.flatMap(({ left, top, width }) => {
      const [beside, above] = [{ left: left + width + NAME.gap, top }, { left, top: top - NAME.height - NAME.gap }];
      return (own.length > 1 ? [above, beside] : [beside, above]).map((place) => ({ ...place, ...size }));
    });
    const isFree = (place) =>
      place.top >= 0 &&
      place.left + place.width <= overlay.clientWidth &&
      ![...values, ...placed].some((other) => overlap(place, other));
    const place = places.find(isFree);
    if (place) placed.push({ ...place, kind: "name", hue: own[0].hue, text: name });
  }
  return placed;
}

const overlap = (a, b) =>
  a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

function drawn({ kind, left, top, width, height, hue = 0, text = "" }) {
  const box = Object.assign(document.createElement("div"), { className: kind, textContent: text });
  box.style.cssText = `left: ${left}px; top: ${top}px; min-width: ${width}px; height: ${height}px; --hue: ${hue}`;
  return box;
}
