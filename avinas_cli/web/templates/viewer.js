// The viewer: which match, deal, step and seat the address asks for, and the ways to move.
import { choose, viewerLink } from "./address.js";
import { contentOf, data, findMatch, inLogOrder, keyOf, readDeal, statusOf, twinsOf } from "./data.js";
import { byId, counted, element, idOf, paragraph, SEATS } from "./dom.js";
import { resultOf } from "./result.js";
import { drawChart, drawSheet } from "./sheet.js";
import { describeStep, lastStep, momentOf, stepNumber } from "./steps.js";
import { drawTable } from "./table.js";

export let showing = null;
let drawings = 0;

// The reader's own choice of a seat lasts until they change it. An address may ask for another, or for "all".
let chosenSeat = "";
try {
  chosenSeat = sessionStorage.getItem(location.pathname) ?? "";
} catch {} // a browser may forbid storage

function chooseSeat(seat) {
  chosenSeat = seat;
  try {
    sessionStorage.setItem(location.pathname, seat);
  } catch {}
  return go({ seat });
}

function sayMissing(text) {
  showing = null;
  byId("missing").textContent = text;
  byId("missing").hidden = !text;
  byId("stage").hidden = true;
}

export async function drawViewer(state) {
  const drawing = ++drawings;
  const match = state.match ? findMatch(state.match, state.stage) : inLogOrder[0];
  if (!match) return sayMissing(state.match ? `This page has no match “${state.match}”. Choose one from the list above.` : "");
  const content = await contentOf(match);
  if (drawing !== drawings) return;
  const number = Number(state.deal ?? 1);
  if (!content.deals.length) return sayMissing(`No deal of ${match.id} was played. ${content.ending}`);
  if (!content.deals[number - 1]) return sayMissing(`${match.id} has ${counted(match.deals, "deal")}, and no deal “${state.deal}”.`);

  const deal = readDeal(content.deals[number - 1]);
  const viewer = SEATS.indexOf((state.seat ?? chosenSeat).toUpperCase());
  const marks = (data.marks?.[match.at] ?? []).filter(([at]) => at === number);
  const moment = momentOf(deal, stepNumber(deal, state.step), viewer, marks);
  // One seat's view tells nothing of how the match goes on.
  if (showing?.match !== match || showing.viewer !== viewer || (viewer >= 0 && showing.number !== number)) {
    const flagged = viewer < 0 ? data.findings[match.at] : [];
    const label = (deal) => {
      const kinds = new Set(flagged.filter(([, at]) => at === deal).map(([kind]) => kind.replaceAll("-", " ")));
      return kinds.size ? `${deal} (${[...kinds].sort().join(", ")})` : deal;
    };
    byId("deal").replaceChildren(...content.deals.slice(0, viewer < 0 ? undefined : number).map((_, at) => new Option(label(at + 1), at + 1)));
    byId("match-title").replaceChildren(idOf(match.id));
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
  return choose({ match: keyOf(match), deal: number, step, seat: SEATS[viewer] ?? (chosenSeat && "all"), ...changes }, { replace: true });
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
  v: () => chooseSeat(SEATS[showing.viewer + 1] ?? ""),
};

export function prepareViewer() {
  for (const [id, move] of Object.entries(MOVES)) byId(id).onclick = move;
  // After a choice by pointer the keys are the viewer's again, or the next arrow would show another hand.
  let isByKeyboard = false;
  const chooser = (act) => ({ target }) => {
    act(target.value);
    if (!isByKeyboard) byId("viewer").focus({ preventScroll: true });
  };
  byId("deal").onchange = chooser((deal) => go({ deal, step: 0 }));
  byId("view").onchange = chooser(chooseSeat);
  byId("viewer").onpointerdown = () => (isByKeyboard = false);
  byId("viewer").onkeydown = (event) => {
    isByKeyboard = event.target.matches("select");
    const move = KEYS[event.key.toLowerCase()];
    if (!move || !showing || event.ctrlKey || event.metaKey || event.altKey || event.target.matches(".scroll")) return;
    event.preventDefault();
    move();
  };
}
