// The list of matches and the list of findings, each with its filters and its pages.
import { choose, link, viewerLink } from "./address.js";
import { data, inLogOrder, matches, statusOf } from "./data.js";
import { byId, counted, element, idOf, nameOf, sideOf } from "./dom.js";
import { resultOf } from "./result.js";

const PAGE = 10;
const findings = [
  ...data.loose.map(([id, row]) => ({ id, row })),
  ...data.findings.flatMap((rows, at) => rows.map((row) => ({ match: matches[at], row }))),
].map(({ row: [kind, deal, trick, seat, player, text], ...where }) => ({ kind, deal, trick, seat, player, text, ...where }));

function drawPages(pager, key, state, items, noun, plural) {
  const last = Math.max(Math.ceil(items.length / PAGE), 1);
  const page = Math.min(Math.max(parseInt(state[key], 10) || 1, 1), last);
  const shown = items.slice((page - 1) * PAGE, page * PAGE);
  const range = last > 1 ? `${(page - 1) * PAGE + 1} to ${(page - 1) * PAGE + shown.length} of ` : "";
  pager.querySelector("span").textContent = range + counted(items.length, noun, plural);
  for (const button of pager.querySelectorAll("button")) {
    const next = page + Number(button.dataset.by);
    button.hidden = last === 1;
    button.ariaDisabled = next < 1 || next > last;
    button.onclick = () => next >= 1 && next <= last && choose({ [key]: next }, { replace: true });
  }
  return shown;
}

function fitsFilters(match, { entrant, rival, partner, result, stage }) {
  if (stage && match.stage !== stage) return false;
  if (result && result !== "finding" && match.counts === false) return false;
  return ["NS", "EW"].some((side, at) => {
    const [ours, theirs] = [sideOf(match, at), sideOf(match, 1 - at)];
    const lost = match.winner && match.winner !== side;
    const results = {
      won: match.winner === side, lost, drawn: match.winner === null, finding: match.findings,
      cats: lost && match.reason === "cats", forfeit: lost && match.offender,
    };
    const seated = [entrant, partner].every((name) => !name || ours.includes(name)) && (!rival || theirs.includes(rival));
    return seated && (!result || results[result]);
  });
}

function linkedSide(match, side) {
  const toEntrant = (name) => (data.reader && name !== data.reader ? { entrant: data.reader, rival: name } : { entrant: name });
  return sideOf(match, side).flatMap((name) => [" & ", data.standings.length ? link(toEntrant(name), nameOf(name)) : nameOf(name)]).slice(1);
}

export function drawMatches(state) {
  const wanted = inLogOrder.filter((match) => fitsFilters(match, state));
  const cell = (label, kind, ...children) => element("td", { "data-label": label, class: kind }, ...children);
  const rows = drawPages(byId("match-pager"), "page", state, wanted, "match", "matches").map((match) => element("tr", {},
    element("th", { scope: "row", class: "text" }, viewerLink(match, {}, idOf(match.id)), element("small", {}, statusOf(match))),
    cell("North and South", "text", ...linkedSide(match, 0)),
    cell("East and West", "text", ...linkedSide(match, 1)),
    cell("Result", "text", ...resultOf(match)),
    cell("Deals", "", match.deals),
    cell("Findings", match.findings ? "bad" : "", match.findings)));
  byId("match-list").tBodies[0].replaceChildren(...rows);
}

function findingItem({ kind, deal, trick, seat, player, text, match, id }) {
  const step = kind.endsWith("-bid") ? `bid-${seat}` : trick ? `trick-${trick}` : "end";
  const place = match ? viewerLink(match, { seat: "all", ...(deal && { deal, step }) }, idOf(match.id), deal ? `, deal ${deal}` : "") : idOf(id ?? "");
  const who = player ? [nameOf(player), seat && seat !== player ? ` (${seat})` : "", ", "] : [];
  return element("li", {}, element("b", {}, kind.replaceAll("-", " ")), ": ", ...who, place, element("small", {}, text));
}

export function drawFindings(state) {
  const wanted = findings.filter(({ kind, player }) => (!state.kind || kind === state.kind) && (!state.by || player === state.by));
  const shown = drawPages(byId("finding-pager"), "finding", state, wanted, "finding or note", "findings and notes");
  const list = document.querySelector(".findings");
  list.start = wanted.indexOf(shown[0]) + 1;
  list.replaceChildren(...shown.map(findingItem));
}

export function prepareFilters() {
  const names = [...(data.reader ? [] : data.standings.map(({ name }) => name)), ...matches.flatMap(({ players }) => players)];
  const choices = { stage: matches.map(({ stage }) => stage), entrant: data.reader ? [data.reader] : names, rival: names, partner: names, kind: findings.map((one) => one.kind), by: findings.map((one) => one.player) };
  for (const select of document.querySelectorAll("select[data-key]")) {
    const key = select.dataset.key;
    for (const value of new Set(choices[key])) if (value) select.append(new Option(value, value));
    select.onchange = () => choose({ [key]: select.value, [select.closest("#findings") ? "finding" : "page"]: "" });
  }
}
