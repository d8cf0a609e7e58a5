// Runs before the page's own scripts, and keeps track of the work that they have yet to finish.
// A job (a request, a one-off timer) is waited for. A loop (an interval, a socket) may never end,
// so while one runs the page counts as settled once the watched text has stood still.
const OWN_REQUEST_MS = 15000, JOB_MS = 3500, STILL_MS = 700, LOOPS_MS = 3000, TICK_MS = 50;
const REPEATS_OF_A_LOOP = 3;

// Taken now, since old sites freely name their own variables `URL` or `Node`.
const {URL, Node, Promise, Reflect, XPathResult, getComputedStyle, performance, scheduler} = window;
const {setTimeout: later, requestAnimationFrame: nextFrame, fetch: realFetch} = window;
const now = performance.now.bind(performance);
const jobs = new Map();  // each with the time after which it is no longer waited for
const loops = new Set();
let wake = () => {};

function begin(key, patience) {
  jobs.set(key, now() + patience);
}

function end(key) {
  loops.delete(key);
  if (jobs.delete(key) && !jobs.size) wake();
}

function awaited(promise, patience) {
  begin(promise, patience);
  return promise.finally(() => end(promise));
}

function isOwn(address) {
  const domain = host => host.split('.').slice(-2).join('.');
  const host = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI).hostname : '';
  return domain(host) === domain(location.hostname);
}

const patienceFor = address => (isOwn(address) ? OWN_REQUEST_MS : JOB_MS);

function wrap(owner, name, around) {
  owner[name] = new Proxy(owner[name], {apply: (real, self, args) => around(real.bind(self), args, self)});
}

window.fetch = (...args) => {
  const address = args[0]?.url ?? String(args[0]);
  return awaited(watchedFetch(realFetch(...args), address, args[1] ?? args[0]), patienceFor(address));
};
for (const name of ['json', 'text', 'blob', 'arrayBuffer']) {
  wrap(Response.prototype, name, (real, args, response) => awaited(real(), patienceFor(response.url)));
}
wrap(ReadableStreamDefaultReader.prototype, 'read', (real, args) => awaited(real(...args), JOB_MS));

const addresses = new WeakMap();
wrap(XMLHttpRequest.prototype, 'open', (real, args, request) => {
  addresses.set(request, String(args[1]));
  return real(...args);
});
wrap(XMLHttpRequest.prototype, 'send', (real, args, request) => {
  begin(request, patienceFor(addresses.get(request)));
  request.addEventListener('loadend', () => end(request));
  watchRequest(request, addresses.get(request));
  return real(...args);
});

const timesSet = new Map();
for (const [set, clear] of [
  ['setTimeout', 'clearTimeout'],
  ['requestAnimationFrame', 'cancelAnimationFrame'],
  ['requestIdleCallback', 'cancelIdleCallback'],
]) {
  wrap(window, set, (real, [callback, ...rest]) => {
    const run = typeof callback === 'function' ? callback : () => (0, eval)(String(callback));
    const id = real((...args) => {
      end(set + id);
      run.apply(window, args);
    }, ...rest);
    const delay = Number(rest[0]) || 0, kind = delay + String(callback).slice(0, 200);
    timesSet.set(kind, (timesSet.get(kind) ?? 0) + 1);
    if (delay < JOB_MS) timesSet.get(kind) > REPEATS_OF_A_LOOP ? loops.add(set + id) : begin(set + id, JOB_MS);
    return id;
  });
  wrap(window, clear, (real, [id]) => (end(set + id), real(id)));
}
wrap(window, 'setInterval', (real, args) => {
  const id = real(...args);
  if (!(args[1] >= JOB_MS)) loops.add('setTimeout' + id);  // the two kinds of timer share their ids
  return id;
});
wrap(window, 'clearInterval', (real, [id]) => (end('setTimeout' + id), real(id)));

// Observers of scrolling and of size are told only when a frame is drawn.
const frameDrawn = () => new Promise(done => (nextFrame(done), later(done, 500)));
const framesDrawn = () => frameDrawn().then(frameDrawn);
for (const observer of [IntersectionObserver, ResizeObserver]) {
  wrap(observer.prototype, 'observe', (real, args) => (awaited(framesDrawn(), JOB_MS), real(...args)));
}

for (const name of ['WebSocket', 'EventSource', 'Worker']) {
  window[name] = new Proxy(window[name], {construct: (...args) => (loops.add(name), Reflect.construct(...args))});
}
window.navigation?.addEventListener('navigate', event => event.destination.sameDocument || begin('leaving', JOB_MS));

begin('parsing', OWN_REQUEST_MS);
addEventListener('DOMContentLoaded', () => {
  begin('loading', JOB_MS);
  const refresh = document.querySelector('meta[http-equiv=refresh i][content*=url i]:not(noscript *)');
  if (parseFloat(refresh?.content) * 1000 < JOB_MS) begin('leaving', JOB_MS);
  end('parsing');
});
addEventListener('load', () => end('loading'));

function textsAt(xpath) {
  const found = document.evaluate(xpath, document);
  if (found.resultType !== XPathResult.UNORDERED_NODE_ITERATOR_TYPE) return [];
  const texts = [];
  for (let node; (node = found.iterateNext()); ) texts.push(node.textContent + (node.href ?? ''));
  return texts;
}

function watchedText(xpaths) {
  return xpaths.flatMap(textsAt).join('\n').trim() || document.body?.innerText;
}

// Lets everything else that is queued, such as a framework's rendering, run first.
const afterOtherTasks = () => new Promise(done => {
  scheduler?.postTask(done, {priority: 'background'});
  later(done, TICK_MS);
});

async function settle(xpaths, acted) {
  const deadline = now() + OWN_REQUEST_MS;
  let text, changed, jobless;
  if (acted) {
    unveil();
    await framesDrawn();
  }
  while (now() < deadline) {
    await afterOtherTasks();
    unveilIfNeeded();
    for (const [key, expiry] of jobs) if (expiry < now()) jobs.delete(key);
    if (!jobs.size) {
      if (!loops.size) return;
      const seen = watchedText(xpaths);
      if (seen !== text || !jobless) [text, changed] = [seen, now()];
      jobless ??= now();
      if (now() - changed > STILL_MS || now() - jobless > LOOPS_MS) return;
    }
    await new Promise(done => later(wake = done, TICK_MS));
  }
}
