// How a match ended, in a few words.
import { element, nameOf, sideOf } from "./dom.js";

const REASONS = {
  cats: "the losers are cats", rams: "on rams", pips: "on pips", "deal-limit": "at the deal limit",
  "false-bid": "a false bid", "illegal-move": "an illegal move", timeout: "running out of time", crash: "a crash",
  awarded: "awarded by a ruling",
};

export function resultOf(match) {
  if (!match.winner) return [match.reason === "noted" ? "Noted at a table" : "Drawn"];
  const winners = nameOf(sideOf(match, Number(match.winner === "EW")).join(" & "));
  return [element("b", {}, winners), ` won: ${match.offender ? `${match.offender} forfeited for ` : ""}${REASONS[match.reason]}`];
}
