// The address holds all that the reader has chosen, and the page is drawn from it alone.
import { keyOf } from "./data.js";
import { element } from "./dom.js";

let hash = location.hash; // which may be ahead of the browser's own
export const stateOf = (address) => Object.fromEntries([...new URLSearchParams(address.slice(1))].filter(([, value]) => value));
export const chosen = () => stateOf(hash);

export function addressOf(state) {
  const pairs = Object.entries(state).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(pairs)}`.replaceAll("%2F", "/").replaceAll("%7E", "~");
}

// Safari allows 100 changes to the history in 30 seconds, and a held key would make far more.
const writes = [];
let pendingWrite;

export function writeAddress() {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  writes.push(Date.now());
  history.replaceState({ scrollY }, "", hash || location.pathname);
}

function writeAddressSoon() {
  while (writes[0] < Date.now() - 30_000) writes.shift();
  if (writes.length < 50) writeAddress();
  else pendingWrite ??= setTimeout(writeAddress, 1000);
}

// An entry of the history remembers where the reader was, so that Back returns to that very place.
export function enter(state) {
  writeAddress();
  hash = addressOf(state);
  history.pushState(null, "", hash);
}

// All that happens within the viewer or a list replaces the address, so that Back leaves in one press.
export function choose(changes, { replace = false } = {}) {
  const state = { ...chosen(), ...changes };
  if (replace) {
    hash = addressOf(state);
    writeAddressSoon();
  } else enter(state);
  return redraw(chosen());
}

let redraw;
export const whenChosen = (draw) => (redraw = draw);

// After Back, Forward, or an address that was typed.
export function followBrowser() {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  hash = location.hash;
}

export function link(state, ...children) {
  return element("a", { href: addressOf(state) }, ...children);
}

// A link into the viewer keeps the filters, so that the reader's list is still there afterwards.
export function viewerLink(match, where, ...children) {
  const { deal, step, seat, ...filters } = chosen();
  return link({ ...filters, match: keyOf(match), deal: 1, ...where }, ...children);
}
