// Mouse and keyboard inside the frame, turned into one event: the user pointed at this.

import { markable, stops } from "./frame.js";
import { outline } from "./overlay.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const SPLIT_NUMBER = /^(?=.)([-−–+] ?)?\d*([.,]\d*)?°?$/;

// Sites wrap a number's sign or fraction apart, and either piece alone would be a wrong value.
function wholeNumber(element) {
  const shown = (it) => it?.innerText?.trim() ?? "";
  let whole = element;
  for (let at = element; SPLIT_NUMBER.test(shown(at)); at = markable(at.parentElement ?? at.ownerDocument)) {
    if (shown(at).length > shown(whole).length) whole = at;
  }
  return whole;
}

export function listenToPointing(page, point) {
  let cursor = null;
  const moveTo = (element) => {
    cursor = element;
    outline("hover", [{ extent: element }]);
  };

  page.addEventListener("mouseover", (event) => moveTo(wholeNumber(markable(event.target))));
  page.documentElement.addEventListener("mouseleave", () => moveTo(null));
  for (const type of ["dragstart", "auxclick", "submit"]) page.addEventListener(type, (it) => it.preventDefault());
  page.addEventListener("mousedown", (event) => {
    if (event.shiftKey || event.target.closest("select, input, textarea")) event.preventDefault();
  });

  page.addEventListener("click", (event) => {
    event.preventDefault();
    const selection = page.getSelection();
    const text = event.shiftKey ? "" : selection.toString().replace(/\s+/g, " ").trim();
    const element = markable(text ? selection.getRangeAt(0).commonAncestorContainer : event.target);
    if (element) point({ element: text ? element : wholeNumber(element), text, adding: event.shiftKey });
  });

  page.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && cursor) {
      event.preventDefault();
      point({ element: wholeNumber(cursor), text: "", adding: event.shiftKey });
    } else if (event.key in STEPS) {
      event.preventDefault();
      const all = stops();
      const firstSeen = all.find((element) => element.getBoundingClientRect().top >= 0);
      moveTo(all.includes(cursor) ? (all[all.indexOf(cursor) + STEPS[event.key]] ?? cursor) : firstSeen);
      cursor?.scrollIntoView({ block: "nearest" });
    }
  });
}
