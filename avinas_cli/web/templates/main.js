import { addressOf, chosen, enter, followBrowser, stateOf, whenChosen, writeAddress } from "./address.js";
import { byId } from "./dom.js";
import { drawEntrant } from "./entrant.js";
import { drawFindings, drawMatches, prepareFilters } from "./lists.js";
import { drawViewer, prepareViewer, showing } from "./viewer.js";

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
  const id = match ? "viewer" : kind || by ? "audit" : entrant || rival || result || stage ? "matches" : location.hash.slice(1);
  if (id && byId(id)?.matches("section")) goTo(byId(id));
  if (match && showing) {
    byId("stage").scrollIntoView();
    byId("status").scrollIntoView({ block: "nearest" }); // where a finding is explained
  }
}

// Back, Forward, or an address that was typed.
async function arrive() {
  followBrowser();
  const left = history.state;
  if (!left) return followAddress();
  await drawPage();
  scrollTo(0, left.scrollY);
}

// A link to a part of the page leaves the address as it is, but Back returns from it all the same.
function followLink(event) {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!target?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const part = byId(target.slice(1));
  if (part) {
    enter(chosen());
    part.tabIndex = -1;
    goTo(part);
    return writeAddress();
  }
  enter(stateOf(target));
  followAddress();
}

whenChosen(drawPage);
prepareFilters();
prepareViewer();
history.scrollRestoration = "manual";
addEventListener("popstate", arrive);
addEventListener("pageshow", drawPage); // a browser restores its boxes after the script has run
document.addEventListener("click", (event) => event.target.closest("a:not([href^='#'])") && writeAddress());
document.addEventListener("click", followLink);
await arrive();
