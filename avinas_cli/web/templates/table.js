// The card table.
import { back, cardNamed } from "./cards.js";
import { data } from "./data.js";
import { byId, element, nameOf, SEATS } from "./dom.js";

const face = (card, marks) => cardNamed(data.cards[card], marks);

// When the deal is over, the hands are laid out again as they were dealt.
function handOf(deal, moment, seat) {
  const dealt = [...moment.order.cards].filter((card) => deal.owner[card] === seat);
  const played = dealt.filter((card) => moment.gone.includes(card));
  const visible = dealt.filter((card) => {
    if (!played.includes(card)) return moment.isOpen(seat) || moment.seen.includes(card);
    // Whether a shown card has left the hand would give a face-down lead away.
    return card === moment.hidden ? moment.seen.includes(card) : moment.over;
  });
  const faces = visible.map((card) => face(card, {
    trump: moment.order.trumps.includes(card),
    checked: moment.seen.includes(card),
    counted: moment.lies.some((lie) => lie.cards.includes(card)),
    better: moment.warning?.better === card,
    chosen: moment.warning?.card === card,
  }));
  for (const node of faces) {
    if (node.matches(".better, .chosen")) node.append(element("span", { class: "tag" }, node.matches(".better") ? "better" : "played"));
  }
  return [...faces, ...Array.from({ length: 8 - (moment.over ? 0 : played.length) - faces.length }, back)];
}

function playedBy(deal, moment, seat) {
  const card = [...moment.trick].find((one) => deal.owner[one] === seat);
  if (!card) return [];
  const winner = moment.trick.length === 4 && deal.winners[(moment.count >> 2) - 1] === seat;
  const led = card === moment.trick[0];
  const node = card === moment.hidden ? back() : face(card, { trump: moment.order.trumps.includes(card), led, winner });
  const tag = [led && "led", winner && "won", moment.markOf(card) && "?"].filter(Boolean).join(", ");
  if (tag) node.append(element("span", { class: "tag" }, tag));
  return [node];
}

export function drawTable(match, deal, moment) {
  SEATS.forEach((name, seat) => {
    const box = byId(`seat-${name}`);
    const words = moment.calls.filter((call) => call.seat === seat && !call.word.startsWith("names")).map((call) => call.word);
    const roles = [seat === deal.dealer && "dealer", ...words, moment.trumpsKnown && seat === deal.declarer && "declarer"];
    box.classList.toggle("to-play", moment.next === seat);
    box.querySelector(".who").replaceChildren(element("b", {}, name), " ", nameOf(match.players[seat] === name ? "" : match.players[seat]));
    box.querySelector(".says").textContent = roles.filter(Boolean).join(" · ");
    box.querySelector(".hand").replaceChildren(...handOf(deal, moment, seat));
    byId(`played-${name}`).replaceChildren(...playedBy(deal, moment, seat));
  });
  byId("trumps").textContent = moment.order.name ? `★ Trumps: ${moment.order.name}` : "No trumps yet";
  byId("points").textContent = moment.over ? "" : `Points: NS ${moment.points[0]}, EW ${moment.points[1]}`;
  const order = [...moment.order.trumps].map((card) => face(card, { gone: moment.gone.includes(card) }));
  const row = element("div", { class: "row" }, ...order);
  byId("order").replaceChildren(...(order.length ? [element("p", { class: "quiet" }, "The trumps, from the highest. Played ones fade."), row] : []));
}
