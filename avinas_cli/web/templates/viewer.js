// The viewer: which match, deal, step and seat the address asks for, and the ways to move.
let showing = null;
let drawings = 0;

function sayMissing(text) {
  showing = null;
  byId("missing").textContent = text;
  byId("missing").hidden = !text;
  byId("stage").hidden = true;
}

async function drawViewer(state) {
  const drawing = ++drawings;
  const match = state.match ? findMatch(state.match) : inLogOrder[0];
  if (!match) return sayMissing(state.match ? `This page has no match “${state.match}”. Choose one from the list above.` : "");
  const content = await contentOf(match);
  if (drawing !== drawings) return;
  const number = Number(state.deal ?? 1);
  if (!content.deals.length) return sayMissing(`No deal of ${match.id} was played. ${content.ending}`);
  if (!content.deals[number - 1]) return sayMissing(`${match.id} has ${counted(match.deals, "deal")}, and no deal “${state.deal}”.`);

  const deal = readDeal(content.deals[number - 1]);
  const viewer = SEATS.indexOf(state.seat?.toUpperCase());
  const marks = (data.marks?.[match.at] ?? []).filter(([at]) => at === number);
  const moment = momentOf(deal, stepNumber(deal, state.step), viewer, marks);
  if (showing?.match !== match) {
    const flagged = new Set(data.findings[match.at].map(([kind, at]) => `${at} (${kind.replaceAll("-", " ")})`));
    const label = (at) => [...flagged].find((text) => text.startsWith(`${at} `)) ?? at;
    byId("deal").replaceChildren(...content.deals.map((_, at) => new Option(label(at + 1), at + 1)));
    byId("match-title").replaceChildren(nameOf(match.id));
    byId("result").replaceChildren(element("b", {}, match.reason === "noted" ? "" : "How the match ended. "), content.ending);
  }
  showing = { match, number, deal, viewer, step: moment.step };
  byId("missing").hidden = true;
  byId("stage").hidden = false;
  byId("deal").value = number;
  byId("view").value = SEATS[viewer] ?? "";
  drawTable(match, deal, moment);
  const isLast = moment.over && number === match.deals;
  byId("status").replaceChildren(...describeStep(deal, moment), isLast ? paragraph(element("b", {}, content.ending)) : "");
  const at = content.sheets.findLastIndex(([before]) => before < number);
  const [before, rows] = content.sheets[at];
  drawSheet(match, rows, number - 1 + moment.over);
  drawChart(rows, before, content.sheets[at + 1]?.[0] ?? match.deals, number - 1 + moment.over);
}

function go(changes, options) {
  const { match, number, step, viewer } = showing;
  return choose({ match: keyOf(match), deal: number, step, seat: SEATS[viewer], ...changes }, options);
}

const stepTo = (step) => go({ step }, { replace: true });
const turnDeal = (by, step) => showing.number + by >= 1 && showing.number + by <= showing.match.deals && go({ deal: showing.number + by, step });
const MOVES = {
  first: () => stepTo(0),
  last: () => stepTo(lastStep(showing.deal)),
  back: () => (showing.step ? stepTo(showing.step - 1) : turnDeal(-1, "end")),
  next: () => (showing.step < lastStep(showing.deal) ? stepTo(showing.step + 1) : turnDeal(1, 0)),
};
const KEYS = {
  arrowleft: MOVES.back, arrowright: MOVES.next, home: MOVES.first, end: MOVES.last,
  "[": () => turnDeal(-1, 0),
  "]": () => turnDeal(1, 0),
  v: () => go({ seat: SEATS[showing.viewer + 1] ?? "" }),
};

function prepareViewer() {
  for (const [id, move] of Object.entries(MOVES)) byId(id).onclick = move;
  byId("deal").onchange = ({ target }) => go({ deal: target.value, step: 0 });
  byId("view").onchange = ({ target }) => go({ seat: target.value });
  byId("viewer").onkeydown = (event) => {
    const move = KEYS[event.key.toLowerCase()];
    if (!move || !showing || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, .scroll")) return;
    event.preventDefault();
    move();
  };
}
