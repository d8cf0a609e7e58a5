// The menu that opens beside a clicked element and asks what it is.

import { boxOf, frame, nodeOf } from "./frame.js";
import { outline } from "./overlay.js";

const GAP = 8;
const SHOWN_TEXT = 150; // a long selection would not fit into an address
const address = document.getElementById("main").dataset.chooser;

export const chooser = document.getElementById("chooser");
export let chosen = null;

export async function openChooser(element, text, snapshot) {
  if (!address) return; // a viewer only looks
  chosen = element;
  chooser.hidden = true;
  outline("chosen", [{ extent: element }]);
  const values = { snapshot, node: nodeOf(element), text: text.slice(0, SHOWN_TEXT) };
  await htmx.ajax("GET", address, { source: chooser, target: chooser, values });
  if (chosen !== element) return;
  chooser.querySelector("[name=text]").value = text;
  chooser.hidden = false;
  place();
  chooser.querySelector("[name=name], .choice")?.focus({ preventScroll: true });
  chooser.querySelector("[name=name]")?.select();
}

export function closeChooser() {
  if (chooser.contains(document.activeElement)) frame.focus();
  chosen = null;
  chooser.hidden = true;
  outline("chosen", []);
}

function place() {
  if (!chosen) return;
  const stage = frame.parentElement.getBoundingClientRect();
  const box = boxOf(chosen);
  const [left, right] = [stage.left + box.left, stage.left + box.left + box.width];
  const beside = right + GAP + chooser.offsetWidth < innerWidth ? right + GAP : left - GAP - chooser.offsetWidth;
  const wanted = stage.top + box.top + (beside < GAP ? box.height + GAP : 0); // below one too wide to stand beside
  const top = Math.min(Math.max(wanted, stage.top), innerHeight - chooser.offsetHeight - GAP);
  Object.assign(chooser.style, { left: `${Math.max(beside, GAP)}px`, top: `${Math.max(top, GAP)}px` });
}

chooser.addEventListener("toggle", place, true);
