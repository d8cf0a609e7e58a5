// The stored page. No script runs in it; we reach into it from here, because it has our origin.

const PAGE_WIDTH = 1280; // what the page was rendered at, so it keeps its desktop layout in a narrower frame
const LONG_TEXT = 200; // the server cuts a value here

export const frame = document.getElementById("frame");
let nodes = new Map();
let scale = 1;

export const nodeOf = (element) => Number(element.dataset.gid);
export const elementAt = (node) => nodes.get(node);
export const markable = (node) => (node.closest ? node : node.parentElement)?.closest("[data-gid]") ?? null;

export function whenLoaded(listener) {
  const loaded = () => {
    const page = frame.contentDocument;
    if (!page || page.URL === "about:blank" || page.readyState === "loading" || page.isKnown) return;
    page.isKnown = true;
    nodes = new Map([...page.querySelectorAll("[data-gid]")].map((element) => [nodeOf(element), element]));
    // Sites lock scrolling and selection for reasons that do not hold here.
    const sheet = page.createElement("style");
    sheet.textContent = `html { overflow: auto !important; scroll-behavior: auto !important; }
      * { user-select: text !important; cursor: pointer !important; }`;
    page.documentElement.append(sheet);
    listener(page);
  };
  frame.addEventListener("load", loaded);
  loaded();
}

export function whenResized(listener) {
  const fit = () => {
    const { clientWidth: width, clientHeight: height } = frame.parentElement;
    scale = Math.min(1, width / PAGE_WIDTH);
    frame.style.cssText = `width: ${width / scale}px; height: ${height / scale}px; transform: scale(${scale})`;
    listener();
  };
  new ResizeObserver(fit).observe(frame.parentElement);
  fit();
}

export function hideLayers(hiddenNodes) {
  const hidden = new Set(hiddenNodes.map(elementAt));
  for (const element of frame.contentDocument.querySelectorAll("[data-layer-hidden]")) {
    if (hidden.has(element)) continue;
    element.style.setProperty("display", element.dataset.layerHidden);
    delete element.dataset.layerHidden;
  }
  for (const element of hidden) {
    if (!element || "layerHidden" in element.dataset) continue;
    element.dataset.layerHidden = element.style.display;
    element.style.setProperty("display", "none", "important");
  }
}

// A dialog is hidden whole, backdrop and all, whichever part of it was clicked.
export function layerOf(element) {
  let layer = element;
  for (let at = element; at && at.tagName !== "BODY"; at = at.parentElement) {
    if (frame.contentWindow.getComputedStyle(at).position === "fixed") layer = at;
  }
  return layer;
}

// Where an element or a range is, measured from the frame's corner as the user sees it.
export function boxOf(thing) {
  const { left, top, width, height } = thing.getBoundingClientRect();
  return { left: left * scale, top: top * scale, width: width * scale, height: height * scale };
}

// The value's own characters, since a block is often far wider than its text; the element where it shows none.
export function extentOf(element, text) {
  if (!element.textContent.trim()) return element;
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(element);
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (text.length < LONG_TEXT && walker.nextNode()) {
    const start = walker.currentNode.data.replace(/\s/g, " ").indexOf(text);
    if (start < 0) continue;
    range.setStart(walker.currentNode, start);
    range.setEnd(walker.currentNode, start + text.length);
    break;
  }
  return range;
}

// What the keyboard stops at: whatever is seen and has a text of its own, an image or a field.
export function stops() {
  const hasText = (element) => [...element.childNodes].some((it) => it.nodeType === Node.TEXT_NODE && it.data.trim());
  const isStop = (element) => hasText(element) || element.matches("img, input, select, textarea, [title]");
  return [...nodes.values()].filter((element) => isStop(element) && element.getClientRects().length);
}
