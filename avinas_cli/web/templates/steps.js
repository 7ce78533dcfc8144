// A deal's steps: as dealt, each call, each card, and then the score.
import { inWords } from "./cards.js";
import { data } from "./data.js";
import { counted, element, paragraph, SEATS } from "./dom.js";

export const lastStep = (deal) => deal.calls.length + deal.played.length + 1;

const spoken = (card) => inWords(data.cards[card]);

// Links from findings name a step, since the list does not know the deal's calls.
export function stepNumber(deal, text = "") {
  const [word, which] = text.split("-");
  const named = {
    end: lastStep(deal),
    bid: deal.calls.findIndex((call) => SEATS[call.seat] === which) + 1,
    trick: deal.calls.length + 4 * which,
    before: deal.calls.length + (which === "stop" ? deal.played.length : [...deal.played].findIndex((card) => data.cards[card] === which)),
  };
  return Math.max(0, Math.min(named[word] || parseInt(text, 10) || 0, lastStep(deal)));
}

// All that is on show at one step, to one seat or, with -1, to a reader who sees every hand.
export function momentOf(deal, step, viewer, marks) {
  const calls = deal.calls.slice(0, step);
  const count = Math.min(step - calls.length, deal.played.length);
  const over = step === lastStep(deal);
  const isOpen = (seat) => viewer < 0 || viewer === seat;
  const trumpsKnown = deal.trumpsAtOnce || calls.some((call) => call.namesTrumps);
  const hasBid = (seat) => calls.some((call) => call.seat === seat);
  const points = [0, 0];
  deal.points.slice(0, count >> 2).forEach((taken, trick) => (points[deal.winners[trick] % 2] += taken));
  const faceDown = deal.signal && count > 4 && count < 8 ? deal.played[4] : "";
  const nextCall = deal.calls[step];
  // It follows from the cards alone, so that it does not foretell a stop or a forfeit.
  const afterLastCard = count % 4 ? (deal.owner[deal.played[count - 1]] + 1) % 4 : count ? deal.winners[count / 4 - 1] : deal.declarer;
  const inTheAuction = !trumpsKnown && deal.dealer >= 0 && calls.length < 4 ? (deal.dealer + 1 + calls.length) % 4 : afterLastCard;
  const nextSeat = over || count === 32 ? -1 : (nextCall?.seat ?? inTheAuction);
  // A seat that does not knock leaves no trace, so to show who is next would tell whether one will.
  const isForetold = viewer >= 0 && deal.trumpsAtOnce && !count;
  const nextCard = over || nextCall ? "" : (data.cards[deal.played[count]] ?? "stop");
  const coming = marks.find(([, name]) => name === nextCard);
  const better = coming && Object.keys(data.cards).find((card) => data.cards[card] === coming[3]);
  const warning = better && isOpen(deal.owner[better]) ? { better, card: deal.played[count], text: coming[2] } : null;
  return {
    warning, next: isForetold ? -1 : nextSeat,
    step, calls, count, over, isOpen, trumpsKnown, points, faceDown,
    order: data.orders[trumpsKnown && deal.trump >= 0 ? deal.trump : 4],
    gone: deal.played.slice(0, count),
    trick: over || !count ? "" : deal.played.slice((count - 1) & ~3, count),
    hidden: faceDown && !isOpen(deal.owner[faceDown]) ? faceDown : "",
    seen: [...deal.checked].filter((_, at) => deal.sight.at(viewer)[at]),
    // The text may name the trumps, which a seat does not know until the auction is over.
    lies: deal.lies.filter(({ seat }) => (over || !count) && hasBid(seat) && isOpen(seat) && (viewer < 0 || trumpsKnown || over)),
    markOf: (card) => isOpen(deal.owner[card]) && marks.find(([, name]) => name === data.cards[card])?.[2],
  };
}

function describeCard(deal, moment) {
  const card = moment.trick.at(-1);
  const [seat, number] = [SEATS[deal.owner[card]], (moment.count + 3) >> 2];
  const what = card === moment.hidden ? "a card" : `the ${spoken(card)}`;
  const parts = [`Trick ${number}: ${seat} ${moment.trick.length === 1 ? "leads" : "plays"} ${what}.`];
  if (card === moment.faceDown) parts.push(`With no trump left, it leads face down, with the signal “${deal.signal}”, which may be a bluff.`);
  if (moment.trick.length === 4) {
    const winner = deal.winners[number - 1];
    const best = [...moment.trick].find((one) => deal.owner[one] === winner);
    const why = moment.order.trumps.includes(best) ? "the highest trump" : "the highest of the suit led";
    parts.push(`${SEATS[winner]} takes ${counted(deal.points[number - 1], "point")} with the ${spoken(best)}, ${why}.`);
  }
  return parts.join(" ");
}

export function describeStep(deal, moment) {
  let text = deal.opening;
  if (moment.over) text = deal.ending;
  else if (moment.count) text = describeCard(deal, moment);
  else if (moment.step) text = moment.calls.at(-1).text;
  const notes = moment.lies.filter((one) => !one.isFalse).map((one) => one.text);
  const lies = moment.lies.filter((one) => one.isFalse).map((one) => one.text);
  const coming = moment.warning && `${SEATS[deal.owner[moment.warning.better]]} is to play. ${moment.warning.text}`;
  const warnings = [...lies, moment.trick && moment.markOf(moment.trick.at(-1)), coming].filter(Boolean);
  return [paragraph(text), ...notes.map((note) => paragraph(note)), ...warnings.map((warning) => element("p", { class: "bad" }, warning))];
}
