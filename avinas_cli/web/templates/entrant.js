// One entrant's own view: its record, and how it did against each opponent.
import { link } from "./address.js";
import { data } from "./data.js";
import { byId, counted, element, nameOf, paragraph, percent } from "./dom.js";

export function drawEntrant({ entrant }) {
  const box = byId("entrant");
  const row = data.standings.find(({ name }) => name === entrant);
  box.hidden = !entrant;
  if (!row) return box.replaceChildren(nameOf(entrant ?? ""), " is not in the standings.");
  const own = (object) => (Object.hasOwn(object, entrant) ? object[entrant] : undefined);
  const facts = [
    `${data.isStage ? "In this stage alone: place" : "Place"} ${row.place}${row.tied ? "=" : ""} of ${data.standings.length}, with a score of ${percent(row.score)}:`,
    `${row.wins} won, ${row.draws} drawn and ${row.losses} lost.`,
    `The sides that it beat paid it ${counted(row.rams_won, "ram")}, and it paid ${row.rams_lost} when it lost.`,
    data.matchStake ? `That includes a stake of ${counted(data.matchStake, "ram")} for each match.` : "",
    row.fines ? `Its forfeits are fined ${counted(row.fines, "ram")}${data.stake ? `, which is ${(data.stake * row.fines).toFixed(2)}` : ""}.` : "",
    row.money ? `So it ${row.money > 0 ? "receives" : "owes"} ${Math.abs(row.money).toFixed(2)}.` : "",
    own(data.lineUps) ? `It is a partnership of two bots: ${own(data.lineUps)}.` : "",
  ];
  const troubles = [
    [row.cats, link({ entrant, result: "cats" }, `${counted(row.cats, "match", "matches")} lost as cats`)],
    [row.forfeits, link({ entrant, result: "forfeit" }, counted(row.forfeits, "forfeit"))],
    [row.false_bids, link({ kind: "false-bid", by: entrant }, counted(row.false_bids, "false bid"))],
  ].flatMap(([count, anchor]) => (count ? [anchor, ". "] : []));
  const scores = Object.entries(own(data.scores) ?? {}).sort(([, a], [, b]) => a.score - b.score);
  box.replaceChildren(
    element("h3", {}, nameOf(entrant)),
    paragraph(facts.join(" ")),
    paragraph(...troubles),
    element("ul", { class: "columns" }, ...scores.map(([rival, met]) =>
      element("li", {}, `${percent(met.score)} against `, link({ entrant, rival }, nameOf(rival)), `, in ${counted(met.matches, "match", "matches")}`))));
}
