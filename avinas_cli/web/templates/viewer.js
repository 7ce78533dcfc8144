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
  const match = state.match ? findMatch(state.match, state.stage) : inLogOrder[0];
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
  // One seat's view tells nothing of how the match goes on.
  if (showing?.match !== match || showing.viewer !== viewer || (viewer >= 0 && showing.number !== number)) {
    const flagged = new Set((viewer < 0 ? data.findings[match.at] : []).map(([kind, at]) => `${at} (${kind.replaceAll("-", " ")})`));
    const label = (at) => [...flagged].find((text) => text.startsWith(`${at} `)) ?? at;
    byId("deal").replaceChildren(...content.deals.slice(0, viewer < 0 ? undefined : number).map((_, at) => new Option(label(at + 1), at + 1)));
    byId("match-title").replaceChildren(nameOf(match.id));
  }
  const isLast = moment.over && number === match.deals;
  const showsEnding = viewer < 0 || isLast;
  const ending = [element("b", {}, ["noted", "unfinished"].includes(match.reason) ? "" : "How the match ended. "), content.ending];
  byId("result").replaceChildren(...(showsEnding ? ending : [`You see only what ${SEATS[viewer]} knew, and so not yet how the match ended.`]));
  byId("deal-title").textContent = `Deal ${number}`;
  drawRuling(match, showsEnding);
  showing = { match, number, deal, viewer, step: moment.step };
  byId("missing").hidden = true;
  byId("stage").hidden = false;
  byId("deal").value = number;
  byId("view").value = SEATS[viewer] ?? "";
  drawTable(match, deal, moment);
  byId("status").replaceChildren(...describeStep(deal, moment), isLast ? paragraph(element("b", {}, content.ending)) : "");
  const at = content.sheets.findLastIndex(([before]) => before < number);
  const [before, rows] = content.sheets[at];
  drawSheet(match, rows, number - 1 + moment.over);
  const now = number - 1 + moment.over;
  drawChart(rows, before, viewer < 0 ? (content.sheets[at + 1]?.[0] ?? match.deals) : now, now);
}

function drawRuling(match, showsEnding) {
  const twins = twinsOf(match).map((twin) =>
    paragraph(viewerLink(twin, {}, twin.order < match.order ? "As it was played before" : "As it was played again"), ": ", ...resultOf(twin), "."));
  byId("ruled").replaceChildren(paragraph(statusOf(match)), ...twins);
  byId("ruled").hidden = !statusOf(match) || !showsEnding;
}

function go(changes) {
  const { match, number, step, viewer } = showing;
  return choose({ match: keyOf(match), deal: number, step, seat: SEATS[viewer], ...changes }, { replace: true });
}

const stepTo = (step) => go({ step });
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
  // After a choice by pointer the keys are the viewer's again, or the next arrow would show another hand.
  let isByKeyboard = false;
  const chooser = (changesOf) => ({ target }) => {
    go(changesOf(target.value));
    if (!isByKeyboard) byId("viewer").focus({ preventScroll: true });
  };
  byId("deal").onchange = chooser((deal) => ({ deal, step: 0 }));
  byId("view").onchange = chooser((seat) => ({ seat }));
  byId("viewer").onpointerdown = () => (isByKeyboard = false);
  byId("viewer").onkeydown = (event) => {
    isByKeyboard = event.target.matches("select");
    const move = KEYS[event.key.toLowerCase()];
    if (!move || !showing || event.ctrlKey || event.metaKey || event.altKey || event.target.matches(".scroll")) return;
    event.preventDefault();
    move();
  };
}
