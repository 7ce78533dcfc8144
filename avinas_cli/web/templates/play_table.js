// Draws one frame of the deal. The person always sits at the bottom, which the page calls S.
import { back, cardNamed, SUIT_NAMES } from "./cards.js";
import { byId, element, nameOf, SEATS } from "./dom.js";
import { SIDES, totalsAfter } from "./sheet.js";

const TRUMPS = JSON.parse(byId("setting").textContent).trumps;
export const SEAT_NAMES = { N: "North", E: "East", S: "South", W: "West" };
const placeOf = (scene, seat) => SEATS[(SEATS.indexOf(seat) - SEATS.indexOf(scene.seat) + 6) % 4];
const isTrump = (frame, card) => (frame.trump ? TRUMPS[frame.trump].includes(card) : "QJ".includes(card[0]));
const tagged = (node, text) => (text && node.append(element("span", { class: "tag" }, text)), node);
const shortName = ([rank, suit]) => `${rank === "T" ? 10 : rank}${"♣♠♥♦"["CSHD".indexOf(suit)]}`;
const captioned = (node, text) => element("div", {}, node, text);

export function drawSeats(scene, frame, review) {
  SEATS.forEach((seat, number) => {
    const box = byId(`seat-${placeOf(scene, seat)}`);
    const role = { S: "you", N: `your partner, ${scene.players[number]}` }[placeOf(scene, seat)] ?? scene.players[number];
    box.classList.toggle("to-play", frame.turn === seat);
    box.querySelector(".who").replaceChildren(element("b", {}, SEAT_NAMES[seat]), " ", nameOf(role));
    box.querySelector(".says").textContent = (frame.roles[seat] ?? []).join(" · ");
    const names = review?.hands[seat] ?? (seat === scene.seat ? frame.hand : frame.known[seat]);
    const faces = names.map((card) => {
      const mark = review?.marks[card];
      const node = cardNamed(card, { trump: isTrump(frame, card), checked: frame.known[seat].includes(card), [mark?.kind]: mark });
      return tagged(node, mark?.tag);
    });
    const hidden = review ? 0 : Math.max((frame.counts[seat] ?? 0) - faces.length, 0);
    box.querySelector(".hand").replaceChildren(...faces, ...Array.from({ length: hidden }, back));
  });
}

export function drawTrick(scene, frame, { trick, winner, label = "led" }, isFresh) {
  for (const place of SEATS) byId(`played-${place}`).replaceChildren();
  trick.forEach(([seat, card], at) => {
    const isFaceDown = card && card === frame.faceDown && !winner;
    const node = card && !isFaceDown ? cardNamed(card, { trump: isTrump(frame, card), winner: seat === winner }) : back();
    node.classList.toggle("fresh", isFresh && at === trick.length - 1);
    const words = isFaceDown ? `your ${shortName(card)}, face down` : [!at && label, seat === winner && "won"].filter(Boolean).join(", ");
    byId(`played-${placeOf(scene, seat)}`).append(tagged(node, words));
  });
}

// Slides the four cards to the seat that has won them, in that many milliseconds.
export function gatherTrick(scene, winner, duration) {
  if (matchMedia("(prefers-reduced-motion)").matches) return;
  const goal = byId(`seat-${placeOf(scene, winner)}`).querySelector(".hand").getBoundingClientRect();
  for (const card of document.querySelectorAll("#trick .card")) {
    const box = card.getBoundingClientRect();
    const [across, down] = [goal.x + goal.width / 2 - box.x - box.width / 2, goal.y + goal.height / 2 - box.y - box.height / 2];
    card.animate({ translate: `${across}px ${down}px`, scale: 0.6, opacity: 0 }, { duration, easing: "ease-in", fill: "forwards" });
  }
}

export function drawScore(scene, upTo) {
  const own = "NS".includes(scene.seat) ? 0 : 1;
  const [us, them] = [own, 1 - own].map((side) => totalsAfter(scene.sheet, upTo, SIDES[side]));
  const parts = [`Pips: us ${us.pips}, them ${them.pips}.`, `Rams: us ${us.rams}, them ${them.rams}.`];
  byId("score").replaceChildren(...parts.flatMap((text) => [element("span", {}, text), " "]));
}

export function drawFacts(scene, frame) {
  const side = "NS".includes(scene.seat) ? "NS" : "EW";
  byId("deal-now").textContent = `Deal ${scene.deal} · You\u00a0are\u00a0${side}`;
  byId("rules").textContent = `This match has the ${scene.rules} rules.`;
  byId("trumps").textContent = frame.trump ? `★ Trumps: ${SUIT_NAMES[frame.trump]}` : "No trumps yet";
  byId("points").textContent = frame.trump ? `Us ${frame.points[0]}, them ${frame.points[1]}` : "";
  byId("goal").textContent = frame.goal ?? "";
  byId("dealing").replaceChildren(...scene.dealing.slice(0, frame.packets).map(({ seat, card, decides }) =>
    captioned(card ? cardNamed(card, { winner: decides && Boolean(frame.trump) }) : back(), seat)));
  const order = (TRUMPS[frame.trump] ?? []).map((card) => cardNamed(card, { gone: frame.gone.includes(card) }));
  const heading = element("h2", {}, "The trumps, from the highest");
  byId("order").replaceChildren(heading, order.length ? element("div", { class: "row" }, ...order) : element("p", { class: "quiet" }, "Every queen and jack, and one suit."));
}

export function drawOpenTricks(frame, review) {
  byId("tricks").replaceChildren(...(review?.tricks ?? []).map(({ trick, winner, points }, at) => {
    const cards = trick.map(([seat, card]) =>
      captioned(cardNamed(card, { trump: isTrump(frame, card), winner: seat === winner, chosen: review.marks[card]?.kind === "chosen" }), seat));
    const words = element("p", { class: "quiet" }, `Trick ${at + 1}: ${points} to ${SEAT_NAMES[winner]}`);
    return element("div", {}, words, element("div", { class: "row" }, ...cards));
  }));
}
