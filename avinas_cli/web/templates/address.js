// The address holds all that the reader has chosen, and the page is drawn from it alone.
const chosen = () => Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));

function addressOf(state) {
  const pairs = Object.entries(state).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(pairs)}`.replaceAll("%2F", "/").replaceAll("%7E", "~");
}

// Steps replace each other in the history, so that Back leaves a deal in one press.
function choose(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", addressOf({ ...chosen(), ...changes }));
  return drawPage();
}

function link(state, ...children) {
  return element("a", { href: addressOf(state) }, ...children);
}

// A link into the viewer keeps the filters, so that the reader's list is still there afterwards.
function viewerLink(match, where, ...children) {
  const { deal, step, seat, ...filters } = chosen();
  return link({ ...filters, match: keyOf(match), deal: 1, ...where }, ...children);
}
