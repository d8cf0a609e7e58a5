// Outlines drawn over the frame, where the page's own styles cannot disturb them.

import { boxOf, frame } from "./frame.js";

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
    const named = new Set();
    const boxes = [...layers].flatMap(([kind, shapes]) => shapes.flatMap((shape) => drawn(kind, shape, named)));
    overlay.replaceChildren(...boxes);
  });
}

function drawn(kind, { extent, hue, name }, named) {
  const { left, top, width, height } = boxOf(extent);
  if (!width || top + height < 0 || top > frame.parentElement.clientHeight) return [];
  const box = document.createElement("div");
  box.className = kind;
  box.style.cssText = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; --hue: ${hue ?? 0}`;
  if (name && !named.has(name)) box.dataset.name = name;
  named.add(name);
  return [box];
}
