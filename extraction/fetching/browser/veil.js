// Laying a page out, again and again as it arrives, is a third of the browser's work, and text does not depend on it.
// So the page stays under a veil until it does anything that could tell. The veil then goes, for good, before
// that very call is answered.
const TELLING_MEMBER = new RegExp([
  '^(offset|client|scroll|page[XY]Offset|(inner|outer)Text|focus|select$|animate|modify|width$|height$|[xy]$)',
  'Rect|Point|BBox|CTM|TextLength|Char$|SubString|[cC]omputed|Visibility$|Animations|Selection|execCommand',
  '^adoptedStyleSheets|^activeElement|^show|ViewTransition|^on(webkit)?(animation|transition)',
].join('|'));
const TELLING_EVENT = /animation|transition|contentvisibility|focus/i;
const TELLING_MARKUP = 'iframe, frame, object, embed, [autofocus], [onanimationend], [onanimationstart]';
const MEASURABLE = [
  Document, ShadowRoot, Element, HTMLElement, HTMLImageElement, HTMLInputElement, HTMLTextAreaElement,
  HTMLDialogElement, SVGElement, SVGGraphicsElement, SVGTextContentElement, Range,
];

const veil = new CSSStyleSheet();
let veiled = window === top && !location.hash, peeking = false;

function unveil() {
  if (!veiled || peeking) return;
  veiled = false;
  document.adoptedStyleSheets = [];  // the page has added none, or the veil would have gone then
  awaited(framesDrawn(), JOB_MS);
}

function withoutVeil(look) {
  if (!veiled) return look();
  peeking = veil.disabled = true;
  try {
    return look();
  } finally {
    peeking = veil.disabled = false;
  }
}

function unveilIfNeeded() {
  if (veiled && (loops.size || document.querySelector(TELLING_MARKUP))) unveil();
}

if (veiled) {
  veil.replaceSync(':root {display: none !important}');
  document.adoptedStyleSheets = [veil];
  const unveiling = (real, args) => (unveil(), real(...args));
  for (const owner of [window, ...MEASURABLE.map(kind => kind.prototype)]) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      if (name[0] < 'a' || !TELLING_MEMBER.test(name)) continue;  // a capital letter starts a class's name
      const member = Object.getOwnPropertyDescriptor(owner, name);
      for (const part of ['get', 'set', 'value']) if (typeof member[part] === 'function') wrap(member, part, unveiling);
      Object.defineProperty(owner, name, member);
    }
  }
  for (const observer of [IntersectionObserver, ResizeObserver]) wrap(observer.prototype, 'observe', unveiling);
  wrap(EventTarget.prototype, 'addEventListener', (real, args) => {
    if (TELLING_EVENT.test(args[0])) unveil();
    return real(...args);
  });
} else if (window.frameElement) {
  parent.__gid?.unveil();  // a frame under the veil would have no size
}
