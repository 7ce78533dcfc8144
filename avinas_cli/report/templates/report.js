
"use strict";
// Names come from users, so everything is written with textContent and never as markup.
const SEATS = [..."NESW"];
const SUITS = { C: ["♣", "clubs"], S: ["♠", "spades"], H: ["♥", "hearts"], D: ["♦", "diamonds"] };
const byId = (id) => document.getElementById(id);
const words = (text) => (text ? text.split(" ") : []);
const matches = JSON.parse(byId("matches").textContent);
const at = { match: 0, deal: 0, step: 0 };

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text ?? "" });
}

function picture(className, label, text) {
  return Object.assign(element("span", className, text), { role: "img", ariaLabel: label });
}

function face(name, checked) {
  const [symbol, suit] = SUITS[name[1]];
  const rank = name[0] === "T" ? "10" : name[0];
  const card = picture("card", `${rank} of ${suit}`, `${rank}${symbol}\ufe0e`);
  card.classList.toggle("red", "HD".includes(name[1]));
  card.classList.toggle("checked", checked);
  card.dataset.card = name;
  return card;
}

const back = () => picture("card back", "a hidden card");
const currentDeal = () => matches[at.match].deals[at.deal];

function drawTable(match, deal, viewer) {
  const played = words(deal?.played);
  const gone = played.slice(0, at.step);
  const seen = words(deal?.seen?.[viewer ? SEATS.indexOf(viewer) : 4]);
  const trickStart = at.step ? (at.step - 1) & ~3 : 0;
  SEATS.forEach((seat, number) => {
    const open = !viewer || viewer === seat;
    const hidesLead = deal?.signal && deal.by[4] === seat && at.step > 4 && at.step < 8 && !open;
    const hand = words(deal?.hands?.[number]).filter((card) => !gone.includes(card));
    // Whether a shown card has left the hand would give a face-down lead away.
    const visible = words(deal?.hands?.[number]).filter((card) =>
      open ? hand.includes(card) : seen.includes(card) && (hand.includes(card) || (hidesLead && card === played[4])));
    const box = byId(`seat-${seat}`);
    box.querySelector(".who").textContent = `${seat}${deal?.dealer === seat ? " (dealer)" : ""}: ${match.players[number]}`;
    box.classList.toggle("to-play", deal?.by?.[at.step] === seat);
    box.querySelector(".hand").replaceChildren(
      ...visible.map((card) => face(card, seen.includes(card))),
      ...Array.from({ length: hand.length - visible.length }, back));
    const place = deal?.by?.indexOf(seat, trickStart) ?? -1;
    const onTable = place >= 0 && place < at.step;
    byId(`played-${seat}`).replaceChildren(...(onTable ? [hidesLead ? back() : face(played[place], false)] : []));
  });
}

function describeGame(deal, viewer) {
  if (!deal?.hands) return "";
  const spoken = deal.bids.map(([seat, bid]) => `${seat} ${bid || "passes"}`).join(", ");
  return `${spoken ? `Auction: ${viewer ? spoken : deal.auction}. ` : ""}${deal.game}`;
}

function describeStep(deal, over) {
  if (!deal) return "No deal was played.";
  const done = (deal.tricks ?? []).slice(0, at.step >> 2);
  const parts = [at.step ? `Trick ${(at.step + 3) >> 2}, card ${((at.step - 1) & 3) + 1}.` : "As dealt."];
  if (deal.signal && at.step > 4 && at.step <= 8) parts.push(`Led face down, signal ${deal.signal}.`);
  if (at.step && at.step % 4 === 0) parts.push(`${done.at(-1)[0]} takes ${done.at(-1)[1]}.`);
  const points = (side) => done.reduce((sum, [seat, taken]) => sum + (side.includes(seat) ? taken : 0), 0);
  parts.push(over ? deal.ending : `Points: NS ${points("NS")}, EW ${points("EW")}.`);
  return parts.join(" ");
}

function drawSheet(match, upTo) {
  const totals = { NS: [0, 0], EW: [0, 0] };
  const rows = match.sheet.filter((row) => row.deal <= upTo).map((row) => {
    const cells = { NS: element("td", "text"), EW: element("td", "text") };
    const struck = row.rams.map((by) => by !== null && by <= upTo);
    cells[row.side].append(
      row.pips ? String(row.pips) : "",
      ...struck.map((out) => picture(out ? "ram struck" : "ram", out ? "a cancelled ram" : "a ram")),
      element("small", "quiet", row.cancels ? `cancels ${row.cancels}` : ""));
    totals[row.side][0] += row.pips;
    totals[row.side][1] += struck.filter((out) => !out).length;
    return [element("td", "quiet", row.deal), cells.NS, cells.EW];
  });
  ["Pips", "Rams"].forEach((title, kind) =>
    rows.push([element("th", "", title), ...["NS", "EW"].map((side) => element("th", "text", totals[side][kind]))]));
  byId("sheet").tBodies[0].replaceChildren(...rows.map((cells) => {
    const line = element("tr", "");
    line.append(...cells);
    return line;
  }));
}

function go(change) {
  const before = at.match;
  const clamp = (value, count) => Math.max(0, Math.min(value || 0, count - 1));
  Object.assign(at, change);
  at.match = clamp(at.match, matches.length);
  const match = matches[at.match];
  at.deal = clamp(at.deal, match.deals.length);
  const deal = currentDeal();
  const steps = words(deal?.played).length;
  at.step = clamp(at.step, steps + 1);
  if (before !== at.match || !byId("deal").length) {
    byId("deal").replaceChildren(...match.deals.map((_, number) => new Option(number + 1)));
  }
  byId("match").selectedIndex = at.match;
  byId("deal").selectedIndex = at.deal;
  const viewer = byId("view").value;
  const over = at.step === steps;
  drawTable(match, deal, viewer);
  drawSheet(match, at.deal + over);
  byId("game").textContent = describeGame(deal, viewer);
  byId("status").textContent = describeStep(deal, over);
  byId("result").textContent = over && at.deal + 1 >= match.deals.length ? match.result : "";
}

function turnDeal(by, step) {
  if (matches[at.match].deals[at.deal + by]) go({ deal: at.deal + by, step });
}

const moves = {
  first: () => go({ step: 0 }),
  last: () => go({ step: 32 }),
  back: () => (at.step ? go({ step: at.step - 1 }) : turnDeal(-1, 32)),
  next: () => (at.step < words(currentDeal()?.played).length ? go({ step: at.step + 1 }) : turnDeal(1, 0)),
};
const keys = {
  arrowleft: moves.back, arrowright: moves.next, home: moves.first, end: moves.last,
  "[": () => turnDeal(-1, 0),
  "]": () => turnDeal(1, 0),
  v: () => {
    byId("view").selectedIndex = (byId("view").selectedIndex + 1) % 5;
    go({});
  },
};

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("match")) return;
  go({ match: link.get("match") - 1, deal: link.get("deal") - 1, step: 0 });
  byId("viewer").scrollIntoView();
  byId("viewer").focus({ preventScroll: true });
}

if (matches.length) {
  byId("match").append(...matches.map((match) => new Option(`${match.id} (line ${match.line})`)));
  for (const [id, move] of Object.entries(moves)) byId(id).onclick = move;
  byId("match").onchange = (event) => go({ match: event.target.selectedIndex, deal: 0, step: 0 });
  byId("deal").onchange = (event) => go({ deal: event.target.selectedIndex, step: 0 });
  byId("view").onchange = () => go({});
  document.addEventListener("keydown", (event) => {
    const move = keys[event.key.toLowerCase()];
    if (!move || event.ctrlKey || event.metaKey || event.altKey || event.target.matches(".scroll, .findings")) return;
    event.preventDefault();
    move();
  });
  window.addEventListener("hashchange", followLink);
  // A second click on the same finding changes no hash.
  document.addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && followLink());
  go({});
  followLink();
}
