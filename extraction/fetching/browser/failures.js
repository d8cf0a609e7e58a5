// Requests for the page's own data that have failed, so that what it shows may be a placeholder or a stale number.
// A request is one for data if it goes to the page's own site, is not named as below, and the page looks at its answer.
const NOT_DATA = new RegExp(`(?<![a-z])(${[
  'analytics?|metri[ck][as]?|telemetry|track(er|ing)|collect|beacon|pixel|counters?|hit|stat|logs?|sentry|rum|gtm',
  'ads?|adv|adverts?|adfox|banners?|reklama',
  '(long)?poll(ing)?|comet|sub|socket|sockjs|signalr|push|ping|heartbeat',
].join('|')})(?![a-z])`, 'i');
const HUNG_MS = 10000;

const failed = new Map();  // addresses, by their form without a time stamp: the page may ask again and succeed
const unanswered = new Map();
const isFault = status => status >= 500 || status === 429 || status === 408;

function dataAddress(address) {
  if (!isOwn(address)) return '';
  const {hostname, pathname, href} = new URL(address, document.baseURI);
  const subdomain = hostname === location.hostname ? '' : hostname.split('.').slice(0, -2).join('.');
  return NOT_DATA.test(subdomain + pathname) ? '' : href;
}

function note(address, hasFailed) {
  const key = address.replace(/\d{10,}/g, '');
  hasFailed ? failed.set(key, address) : failed.delete(key);
}

function noteWhenRead(answer, address, members) {
  const real = name => Reflect.get(Object.getPrototypeOf(answer), name, answer);
  for (const name of members) {
    Object.defineProperty(answer, name, {
      configurable: true,
      get: () => (real('status') && note(address, isFault(real('status'))), real(name)),
      set: value => Object.defineProperty(answer, name, {value, configurable: true, writable: true}),
    });
  }
}

function watchedFetch(promise, written, options) {
  const address = options?.keepalive || options?.mode === 'no-cors' ? '' : dataAddress(written);
  if (!address) return promise;
  unanswered.set(promise, {address, since: now()});
  return promise.finally(() => unanswered.delete(promise)).then(
    response => (noteWhenRead(response, address, ['ok', 'status', 'json', 'text', 'body', 'clone']), response),
    error => {
      if (error?.name === 'TypeError' || error?.name === 'TimeoutError') note(address, true);  // not if it was called off
      throw error;
    },
  );
}

function watchRequest(request, written) {
  const address = dataAddress(written);
  if (!address) return;
  unanswered.set(request, {address, since: now()});
  request.addEventListener('loadend', () => unanswered.delete(request));
  for (const event of ['error', 'timeout']) request.addEventListener(event, () => note(address, true));
  noteWhenRead(request, address, ['status', 'response', 'responseText', 'responseXML']);
}

function failedRequest() {
  const hung = [...unanswered.values()].filter(it => now() - it.since > HUNG_MS).map(it => it.address);
  const scripts = performance.getEntriesByType('resource').filter(it => it.initiatorType === 'script');
  const lost = scripts.filter(it => isFault(it.responseStatus)).map(it => dataAddress(it.name));
  return [...failed.values(), ...hung, ...lost].find(Boolean) ?? '';
}
