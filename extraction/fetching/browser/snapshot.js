// The page as one flat document. The copy is made in an inert document, so the page itself is left as it was.
const FRAME_CONTENT = Symbol.for('gid.frame');
const NEVER_DRAWN = new Set([
  'html', 'head', 'body', 'title', 'meta', 'link', 'base', 'script', 'style', 'noscript', 'template',
]);
const REWRITTEN = new Set(['style', 'link', 'noscript', 'slot', 'iframe', 'frame']);

function isHidden(element) {
  if (element.checkVisibility({visibilityProperty: true}) || NEVER_DRAWN.has(element.localName)) return false;
  const {display, visibility} = getComputedStyle(element);
  if (display === 'none') return true;
  const shown = child => child.checkVisibility({visibilityProperty: true});
  return visibility !== 'visible' && ![...element.querySelectorAll('*')].some(shown);
}

function rulesOf(sheet) {
  try {
    const base = sheet.href ?? document.baseURI;
    const absolute = (whole, link) => (link.startsWith('#') ? whole : `url("${new URL(link, base)}")`);
    return [...sheet.cssRules].map(rule => rule.cssText).join('\n').replace(/url\("([^"]*)"\)/g, absolute);
  } catch {
    return '';  // a sheet from another origin cannot be read
  }
}

function snapshot(asFrame) {
  const inert = document.implementation.createHTMLDocument();

  // A shadow root's or a frame's rules must reach no further than it does.
  function styleOf(sheet, scoped) {
    const style = inert.createElement('style'), rules = rulesOf(sheet).replaceAll('</', '<\\/');
    const roots = /:host(?:\((.*?)\))?|:root|(?<![\w.#-])body\b/g;
    style.textContent = scoped ? `@scope {${rules.replace(roots, ':scope$1')}}` : rules;
    return style;
  }

  function rewrite(element, copy, scoped, hidden) {
    const name = element.localName;
    if (name === 'noscript') {
      copy.replaceChildren();
    } else if (scoped && element.sheet) {
      copy.remove();  // it comes back among the root's own styles
    } else if (name === 'style' && element.sheet && !element.textContent.trim()) {
      copy.textContent = styleOf(element.sheet, false).textContent;
    } else if (name === 'slot' && element.assignedNodes?.().length) {
      copy.replaceChildren(...element.assignedNodes().map(node => copyOf(node, scoped, hidden)));
    } else if (element[FRAME_CONTENT] !== undefined) {
      const box = inert.createElement('div');
      for (const kept of ['id', 'class', 'name', HIDDEN]) {
        if (copy.hasAttribute(kept)) box.setAttribute(kept, copy.getAttribute(kept));
      }
      box.setAttribute('data-gid-frame', element.src);
      box.append(inert.createTextNode(`\0${frames.push(element[FRAME_CONTENT]) - 1}\0`));
      copy.replaceWith(box);
    }
  }

  function ownStyles(root, scoped) {
    const sheets = [...(scoped ? root.styleSheets : []), ...root.adoptedStyleSheets];
    return sheets.filter(sheet => sheet !== veil).map(sheet => styleOf(sheet, scoped));
  }

  function copyOf(node, scoped, insideHidden) {
    const holder = inert.createElement('div');
    holder.append(inert.importNode(node, true));
    if (node.nodeType === Node.ELEMENT_NODE) {
      const originals = node.querySelectorAll('*'), copies = holder.querySelectorAll('*');
      let hidden = null, host = null;
      for (let at = 0, count = copies.length; at < count; at++) {
        const element = at ? originals[at - 1] : node;
        if (host?.contains(element)) continue;  // a host's children come back through its slots
        if (hidden && !hidden.contains(element)) hidden = null;
        if (!insideHidden && !hidden && isHidden(element)) {
          hidden = element;
          copies[at].setAttribute(HIDDEN, '');
        }
        if (element.shadowRoot) {
          host = element;
          const inside = [...host.shadowRoot.childNodes].map(child => copyOf(child, true, insideHidden || hidden));
          copies[at].replaceChildren(...inside, ...ownStyles(host.shadowRoot, true));
        } else if (REWRITTEN.has(element.localName)) {
          rewrite(element, copies[at], scoped, insideHidden || hidden);
        }
      }
    }
    return holder.firstChild ?? '';
  }

  const frames = [];
  const withFrames = html => (frames.length ? html.replace(/\0(\d+)\0/g, (mark, number) => frames[number]) : html);
  const root = copyOf(document.documentElement, asFrame, false);
  for (const frameset of root.querySelectorAll('frameset')) {
    const box = inert.createElement(frameset.parentNode === root ? 'body' : 'div');
    box.append(...frameset.childNodes);
    frameset.replaceWith(box);
  }
  const body = root.querySelector('body') ?? root;
  body.append(...ownStyles(document, asFrame));
  if (!asFrame) return (document.compatMode === 'CSS1Compat' ? '<!DOCTYPE html>' : '') + withFrames(root.outerHTML);
  for (const name of ['href', 'src']) {
    for (const element of body.querySelectorAll(`[${name}]`)) {
      const link = element.getAttribute(name);
      if (URL.canParse(link, document.baseURI)) element.setAttribute(name, new URL(link, document.baseURI));
    }
  }
  return withFrames(body.innerHTML);
}

Object.defineProperty(window, '__gid', {
  value: {
    async read({xpaths, acted, asFrame, records}) {
      await settle(xpaths, acted);
      return {
        markup: withoutVeil(() => snapshot(asFrame)).toWellFormed(),
        url: location.href,
        status: performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0,
        mime: document.contentType,
        whole: document.readyState !== 'loading',
        failed_request: failedRequest(),
        restless: loops.size + jobs.size > 0,
        records: records ? textsAt(records).map(text => text.toWellFormed()) : [],
      };
    },
    unveil,
    fill(frame, markup) {
      frame[FRAME_CONTENT] = markup;
    },
  },
});
