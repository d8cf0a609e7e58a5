// The annotator. The server holds the marks and learns from them; here we only point, and draw what it answers.

import { chooser, chosen, closeChooser, openChooser } from "./chooser.js";
import { elementAt, extentOf, frame, hideLayers, layerOf, markable, nodeOf, whenLoaded, whenResized } from "./frame.js";
import { outline, redraw } from "./overlay.js";
import { listenToPointing } from "./pointing.js";

const main = document.getElementById("main");
const panel = document.getElementById("panel");
const hint = document.getElementById("hint");
const unfolded = new Set();
let canvas;
let armed = null; // the action that the next click on the page completes
let requests = Promise.resolve();

// One at a time and in order, so that quick clicks are neither lost nor answered out of turn.
function request(method, address, values) {
  main.ariaBusy = "true";
  const last = requests
    .then(() => htmx.ajax(method, address, { source: panel, target: panel, values }))
    .catch(() => {}) // site.js tells the user
    .then(() => requests === last && (main.ariaBusy = "false"));
  requests = last;
}

function act(values) {
  closeChooser();
  arm(null);
  frame.contentDocument.getSelection()?.removeAllRanges();
  request("POST", main.dataset.act, { snapshot: canvas.snapshot, ...values });
}

function arm(action) {
  armed = action;
  hint.hidden = !action;
  hint.textContent = action ? hint.dataset[action.action] : "";
  for (const button of panel.querySelectorAll("[data-pick]")) {
    button.ariaPressed = String(button.dataset.pick === action?.parameter);
  }
}

function point({ element, text, adding }) {
  if (!armed) return openChooser(element, text, canvas.snapshot);
  const isBare = !text && !element.textContent.trim();
  if (armed.action === "mark" && isBare) return openChooser(element, text, canvas.snapshot); // which attribute?
  const action = armed;
  act({ ...action, ...(adding && action.action === "mark" && { action: "mark_also" }), node: nodeOf(element), text });
  if (adding) arm(action);
}

function draw() {
  canvas = JSON.parse(document.getElementById("canvas").dataset.canvas);
  if (frame.getAttribute("src") !== canvas.source) frame.src = canvas.source;
  if (!frame.contentDocument?.isKnown || !frame.contentDocument.URL.endsWith(canvas.source)) return;
  hideLayers(canvas.hidden);
  const values = canvas.marks.flatMap(({ name, hue, nodes }) =>
    nodes
      .filter(([node]) => elementAt(node))
      .map(([node, text]) => ({ name, hue, extent: extentOf(elementAt(node), text) })),
  );
  outline("value", values);
  outline("record", []);
}

function bringIntoView(nodes) {
  const elements = nodes.map(elementAt).filter((element) => element?.getClientRects().length);
  const isSeen = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= frame.contentWindow.innerHeight;
  };
  if (!elements.some(isSeen)) elements[0]?.scrollIntoView({ block: "center" });
}

const nodesOf = (marks) => marks.flatMap((mark) => mark.nodes.map(([node]) => node));

function unfold(button, isOpen) {
  unfolded[isOpen ? "add" : "delete"](button.id);
  button.ariaExpanded = String(isOpen);
  document.getElementById(button.dataset.unfold).hidden = !isOpen;
}

// A control's data attributes, with its form's fields and the element that the chooser is open on.
function valuesOf(control) {
  const { reading = "", ...fields } = Object.fromEntries(new FormData(control.closest("form") ?? undefined));
  const [node, attribute] = reading ? reading.split(" ") : [chooser.contains(control) ? nodeOf(chosen) : "", ""];
  return { node, attribute, ...fields, ...control.dataset };
}

main.addEventListener("click", (event) => {
  const control = event.target.closest("button, input[type=checkbox]");
  if (!control) return;
  const { action, pick } = control.dataset;
  if (action) {
    if (control.tagName === "BUTTON") event.preventDefault();
    act(valuesOf(control));
  } else if (pick) {
    closeChooser();
    arm(armed?.parameter === pick ? null : { action: "mark", parameter: pick });
    bringIntoView(nodesOf(canvas.marks.filter((mark) => String(mark.id) === pick)));
    if (armed && event.detail === 0) frame.focus(); // by keyboard
  } else if ("unfold" in control.dataset) {
    unfold(control, !unfolded.has(control.id));
  } else if ("parent" in control.dataset) {
    openChooser(markable(chosen.parentElement ?? chosen) ?? chosen, "", canvas.snapshot);
  } else if ("hide" in control.dataset) {
    act({ action: "hide", node: nodeOf(markable(layerOf(chosen))) });
  } else if ("firstOfList" in control.dataset) {
    arm({ action: "make_list", number: nodeOf(chosen) });
    closeChooser();
  }
});

main.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.action) {
    event.preventDefault();
    act(valuesOf(form));
  } else if (form.id === "save" && main.ariaBusy === "true") {
    event.preventDefault(); // saving must wait for the last click to be taken
    const { value } = event.submitter;
    requests.then(() => document.querySelector(value ? `#save [value=${value}]` : "#save button").click());
  }
});

for (const type of ["mouseover", "focusin"]) {
  panel.addEventListener(type, (event) => {
    const nodes = canvas.lists[event.target.closest("[data-outline]")?.dataset.outline] ?? [];
    outline("record", nodes.map((node) => ({ extent: elementAt(node) })));
    bringIntoView(nodes);
  });
}

function onKey(event) {
  if (event.key === "Escape") {
    closeChooser();
    arm(null);
  } else if (event.code === "KeyZ" && (event.ctrlKey || event.metaKey) && !event.target.matches("input, textarea")) {
    event.preventDefault();
    document.getElementById("undo")?.click();
  }
}

panel.addEventListener("htmx:afterSwap", (event) => {
  if (event.target !== panel) return;
  draw();
  arm(armed);
  for (const button of panel.querySelectorAll("[data-unfold]")) unfold(button, unfolded.has(button.id));
});
document.addEventListener("tasks-finished", () => {
  if (!document.activeElement.matches("#panel textarea, #toolbar input")) request("GET", main.dataset.panel);
});
document.addEventListener("keydown", onKey);

draw();
whenResized(redraw);
whenLoaded((page) => {
  listenToPointing(page, point);
  page.addEventListener("keydown", onKey);
  page.addEventListener("scroll", redraw, true);
  page.addEventListener("load", redraw, true);
  draw();
  bringIntoView(nodesOf(canvas.marks));
  main.ariaBusy ??= "false";
});
