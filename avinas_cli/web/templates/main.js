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
  const { match, entrant, rival, result, kind, by } = chosen();
  const id = match ? "viewer" : kind || by ? "audit" : entrant || rival || result ? "matches" : location.hash.slice(1);
  if (id && byId(id)?.matches("section")) goTo(byId(id));
  if (match && showing) byId("table").scrollIntoView(); // so that its buttons and caption are in sight too
}

// A link to a section leaves the address, and so the viewer and the filters, as they are.
function followLink(event) {
  const hash = event.target.closest("a")?.getAttribute("href");
  if (!hash?.startsWith("#") || event.ctrlKey || event.metaKey) return;
  const section = byId(hash.slice(1));
  if (section) {
    event.preventDefault();
    section.tabIndex = -1;
    goTo(section);
  } else if (hash === location.hash) followAddress();
}

prepareFilters();
prepareViewer();
addEventListener("hashchange", followAddress);
addEventListener("pageshow", drawPage); // a browser restores its boxes after the script has run
document.addEventListener("click", followLink);
await followAddress();
