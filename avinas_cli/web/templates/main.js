let listed;

async function drawPage() {
  const state = chosen();
  const { match, deal, step, seat, ...filters } = state;
  for (const select of document.querySelectorAll("select[data-key]")) select.value = state[select.dataset.key] ?? "";
  if (listed !== addressOf(filters)) {
    listed = addressOf(filters);
    drawEntrant(state);
    drawMatches(state);
    drawFindings(state);
  }
  await drawViewer(state);
}

function goTo(section) {
  section.scrollIntoView();
  section.focus({ preventScroll: true });
}

async function followAddress() {
  await drawPage();
  const { match, entrant, rival, result, stage, kind, by } = chosen();
  const id = match ? "viewer" : kind || by ? "audit" : entrant || rival || result || stage ? "matches" : hash.slice(1);
  if (id && byId(id)?.matches("section")) goTo(byId(id));
  if (match && showing) byId("stage").scrollIntoView(); // so that its buttons and caption are in sight too
}

// Back, Forward, or an address that was typed.
async function arrive() {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  hash = location.hash;
  const left = history.state;
  if (!left) return followAddress();
  await drawPage();
  scrollTo(0, left.scrollY);
}

// A link to a part of the page leaves the address as it is. Any other keeps the seat that was chosen.
function followLink(event) {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!target?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const part = byId(target.slice(1));
  if (part) {
    part.tabIndex = -1;
    return goTo(part);
  }
  const state = stateOf(target);
  enter({ ...state, seat: state.seat ?? chosen().seat });
  followAddress();
}

prepareFilters();
prepareViewer();
history.scrollRestoration = "manual";
addEventListener("popstate", arrive);
addEventListener("pageshow", drawPage); // a browser restores its boxes after the script has run
document.addEventListener("click", (event) => event.target.closest("a:not([href^='#'])") && writeAddress());
document.addEventListener("click", followLink);
await arrive();
