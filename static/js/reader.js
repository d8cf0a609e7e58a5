// No script runs in the original; we reach into it from here, because it has our origin.

const PAGE_WIDTH = 860; // a narrower frame shows the page scaled down
const PAINT = `
  [data-gid-block="junk"] { opacity: 0.5 !important; background-color: #e5484d30 !important; cursor: pointer; }
  [data-gid-block="content"] { background-color: #30a46c1c !important; cursor: pointer; }
  [data-gid-block]:hover, [data-gid-shown] { outline: 3px solid #f59e0b !important; outline-offset: -1px; }`;

const frame = document.getElementById("original");
const follow = document.getElementById("follow");
let buttonIds = new Map(); // by element of the original

const elementsOf = (button) =>
  button.dataset.nodes.split(" ").flatMap((node) => frame.contentDocument?.querySelector(`[data-gid="${node}"]`) ?? []);

function paint() {
  for (const element of buttonIds.keys()) delete element.dataset.gidBlock;
  buttonIds = new Map();
  for (const button of document.querySelectorAll("[data-nodes]")) {
    for (const element of elementsOf(button)) {
      element.dataset.gidBlock = button.getAttribute("aria-pressed") === "true" ? "content" : "junk";
      buttonIds.set(element, button.id);
    }
  }
}

function openLink(link, event) {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!follow) return location.assign(link.href);
  follow.elements.url.value = new URL(link.href).searchParams.get("url");
  follow.submit();
}

function prepare() {
  const page = frame.contentDocument;
  if (!page || page.URL === "about:blank" || page.readyState === "loading" || page.isPrepared) return;
  page.isPrepared = true;
  const sheet = page.createElement("style");
  sheet.textContent = `html { zoom: ${Math.min(frame.clientWidth / PAGE_WIDTH, 1)}; overflow: auto !important; }${PAINT}`;
  page.documentElement.append(sheet);
  page.addEventListener("click", (event) => {
    const link = event.target.closest("a[href], area[href]");
    if (link) return openLink(link, event);
    document.getElementById(buttonIds.get(event.target.closest("[data-gid-block]")))?.click();
  });
  paint();
}

function show(event) {
  const button = event.target.closest?.("[data-nodes]");
  const shown = button ? elementsOf(button) : [];
  for (const element of buttonIds.keys()) element.toggleAttribute("data-gid-shown", shown.includes(element));
  if (!shown.length) return;
  const { top } = shown[0].getBoundingClientRect();
  if (top < 0 || top > frame.clientHeight) frame.contentWindow.scrollBy(0, top - frame.clientHeight / 3);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("#cleaned a");
  if (link) openLink(link, event);
});

if (frame) {
  frame.addEventListener("load", prepare);
  prepare();
  document.addEventListener("htmx:afterSettle", paint);
  for (const type of ["pointerover", "focusin"]) document.addEventListener(type, show);
}
