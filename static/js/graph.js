// Pages as dots, drawn together by the keywords that they share.

const [WIDTH, HEIGHT, MARGIN_X, MARGIN_Y] = [900, 520, 80, 32];
const ROUNDS = 300;
const LABEL_LETTERS = 24;
const [RADIUS, BELOW, ABOVE] = [10, 24, -16];
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const svg = document.getElementById("graph");
const details = document.getElementById("graph-details");
const help = document.getElementById("graph-help");
const { nodes, edges } = JSON.parse(document.getElementById("drawing").textContent);
const byId = new Map(nodes.map((node) => [node.id, node]));
for (const edge of edges) edge.ends = edge.ends.map((id) => byId.get(id));

// All pages repel each other; a shared keyword pulls two together, and so, weakly, does a shared topic.
function settle() {
  nodes.forEach((node, at) => {
    Object.assign(node, { x: Math.sqrt(at) * Math.cos(at * 2.4), y: Math.sqrt(at) * Math.sin(at * 2.4) });
  });
  const pull = (a, b, force) => {
    const [x, y] = [(b.x - a.x) * force, (b.y - a.y) * force];
    [a.dx, a.dy, b.dx, b.dy] = [a.dx + x, a.dy + y, b.dx - x, b.dy - y];
  };
  for (let round = ROUNDS; round > 0; round--) {
    for (const node of nodes) [node.dx, node.dy] = [-node.x * 0.6, -node.y * 0.6];
    for (const [at, a] of nodes.entries()) {
      for (const b of nodes.slice(at + 1)) {
        const kinship = a.topics[0]?.name === b.topics[0]?.name ? 1.5 / nodes.length : 0;
        pull(a, b, kinship - 1 / ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + 0.01));
      }
    }
    for (const { ends, strength } of edges) pull(...ends, 0.15 + strength / 2);
    for (const node of nodes) {
      const step = Math.min(0.2, round / ROUNDS / Math.hypot(node.dx, node.dy));
      [node.x, node.y] = [node.x + node.dx * step, node.y + node.dy * step];
    }
  }
}

function fit(axis, size, margin) {
  const values = nodes.map((node) => node[axis]);
  const [least, span] = [Math.min(...values), Math.max(...values) - Math.min(...values)];
  for (const node of nodes) node[axis] = margin + (span ? (node[axis] - least) / span : 0.5) * (size - 2 * margin);
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const add = (parent, tag, attributes) => parent.appendChild(set(document.createElementNS(svg.namespaceURI, tag), attributes));

function place() {
  for (const { element, x, y } of nodes) set(element, { transform: `translate(${x} ${y})` });
  for (const { element, ends: [a, b] } of edges) set(element, { x1: a.x, y1: a.y, x2: b.x, y2: b.y });
}

const shortened = (title) =>
  title.length > LABEL_LETTERS ? `${title.slice(0, LABEL_LETTERS + 1).replace(/\s+\S*$/, "")}…` : title;

// A label goes below its dot or above it. With room for neither, it shows only when its page is pointed at.
function placeLabels() {
  const taken = nodes.map(({ x, y }) => ({ x, y, halfWidth: RADIUS }));
  const widths = nodes.map((node) => node.label.getComputedTextLength());
  const overlap = (a, b) => Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth + 4 && Math.abs(a.y - b.y) < 16;
  for (const [at, { x, y, label }] of nodes.entries()) {
    const box = (shift) => ({ x, y: y + shift - 4, halfWidth: widths[at] / 2 });
    const shift = [BELOW, ABOVE].find((it) => !taken.some((other) => overlap(box(it), other)));
    if (shift) taken.push(box(shift));
    set(label, { y: shift ?? BELOW, class: shift ? "" : "crowded" });
  }
}

function single(current) {
  const own = edges.filter((edge) => edge.ends.includes(current));
  const near = new Set([current, ...own, ...own.flatMap((edge) => edge.ends)]);
  for (const part of [...nodes, ...edges]) {
    part.element.classList.toggle("near", near.has(part));
    part.element.classList.toggle("current", part === current);
  }
  if (!current) return details.replaceChildren(help);
  const line = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
  const shared = [...new Set(own.flatMap((edge) => edge.shared))];
  details.replaceChildren(
    line("strong", "clip", current.title),
    line("p", "clip muted", current.summary),
    line("p", "clip small", shared.join(" · ")),
  );
}

function moveFocus(from, [x, y]) {
  const ahead = (node) => (node.x - from.x) * x + (node.y - from.y) * y;
  const cost = (node) => ahead(node) + 2 * Math.abs((node.x - from.x) * y - (node.y - from.y) * x);
  const [next] = nodes.filter((node) => ahead(node) > 0).sort((a, b) => cost(a) - cost(b));
  next?.element.focus();
}

function listen(node) {
  const on = (type, act) => node.element.addEventListener(type, act);
  let wasDragged = false;
  on("pointerenter", () => single(node));
  on("pointerleave", () => single(nodes.find((it) => it.element === document.activeElement)));
  on("blur", () => single());
  on("focus", () => {
    for (const other of nodes) other.element.tabIndex = other === node ? 0 : -1;
    single(node);
  });
  on("keydown", (event) => {
    if (!(event.key in DIRECTIONS)) return;
    event.preventDefault();
    moveFocus(node, DIRECTIONS[event.key]);
  });
  on("dragstart", (event) => event.preventDefault());
  on("pointerdown", (event) => node.element.setPointerCapture(event.pointerId));
  on("pointermove", (event) => {
    if (!node.element.hasPointerCapture(event.pointerId)) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    wasDragged ||= Math.hypot(x - node.x, y - node.y) > 16;
    if (wasDragged) Object.assign(node, { x: Math.min(Math.max(x, 0), WIDTH), y: Math.min(Math.max(y, 0), HEIGHT) });
    place();
  });
  on("click", (event) => {
    if (wasDragged) event.preventDefault();
    wasDragged = false;
  });
}

settle();
fit("x", WIDTH, MARGIN_X);
fit("y", HEIGHT, MARGIN_Y);
for (const edge of edges) edge.element = add(svg, "line", { "stroke-width": 1 + 4 * edge.strength });
for (const [at, node] of nodes.entries()) {
  const [topic] = node.topics;
  node.element = add(svg, "a", {
    href: node.url,
    tabindex: at ? -1 : 0,
    "aria-label": [node.title, ...node.topics.map((it) => it.name)].join(". "),
  });
  add(node.element, "circle", { r: RADIUS, style: `--hue: ${topic?.hue ?? 0}; --chroma: ${topic ? 0.17 : 0}` });
  node.label = Object.assign(add(node.element, "text", { y: BELOW }), { textContent: shortened(node.title) });
  listen(node);
}
place();
placeLabels();
