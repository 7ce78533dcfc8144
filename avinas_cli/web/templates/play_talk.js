// What is said below the table, and the choices. `answer` sends one to the server.
import { byId, element, paragraph } from "./dom.js";

export const taught = new Set();

// Red suits are red in a sentence too.
const inColour = (text) => text.split(/((?:10|[7-9JQKA])?[♥♦])/).map((part, at) => (at % 2 ? element("span", { class: "red" }, part) : part));
const sentence = (text, kind = "") => element("p", { class: kind }, ...inColour(text));
const advise = (text) => byId("advice").replaceChildren(...inColour(text));

// The second click of a double click would land on whatever is asked next.
export function button(label, act, kind = "") {
  const node = element("button", { type: "button", class: kind }, ...(typeof label === "string" ? inColour(label) : [label]));
  node.onclick = (event) => event.detail > 1 || act();
  return node;
}

export function clearTalk(text) {
  byId("status").replaceChildren(sentence(text));
  for (const id of ["choices", "advice", "lesson"]) byId(id).replaceChildren();
}

export function drawQuestion(question, answer) {
  byId("status").append(sentence(question.text, "question"));
  if (!taught.has(question.lesson)) byId("lesson").textContent = question.lesson;
  drawButtons(question, answer);
  if (!question.cards.length) return;
  for (const picture of [...document.querySelectorAll("#seat-S .card")]) {
    const { card } = picture.dataset;
    const hand = picture.parentNode;
    const node = element("button", { type: "button" }, picture);
    const play = () => answer(card + (byId("signal")?.value ?? ""));
    node.onclick = (event) => chooseCard(event, node, question.barred[card], play);
    node.setAttribute("aria-disabled", card in question.barred);
    node.title = question.barred[card] ?? "";
    node.dataset.move = card;
    hand.append(node);
  }
}

// A mouse plays a card at once. A finger first selects it, since cards overlap and a touch is rough.
let isByTouch = false;
addEventListener("pointerdown", (event) => (isByTouch = event.pointerType !== "mouse"), true);
addEventListener("keydown", () => (isByTouch = false), true);

function chooseCard(event, node, whyNot, play) {
  if (whyNot) {
    select(null);
    return advise(whyNot);
  }
  if (isByTouch && !node.classList.contains("selected")) return select(node);
  if (isByTouch || event.detail < 2) play();
}

export function select(node) {
  for (const other of document.querySelectorAll(".selected")) other.classList.remove("selected");
  node?.classList.add("selected");
  node?.focus({ preventScroll: true });
}

function drawButtons(question, answer) {
  const lengths = question.lengths.map(([sign, count, isPermitted]) =>
    element("span", { class: isPermitted ? "length" : "length quiet" }, ...inColour(`${sign} ${count}${isPermitted || !count ? "" : " (barred)"}`)));
  const buttons = question.buttons.map(({ label, move, warning }, at) => {
    const isUsual = !at && !warning && !question.cards.length;
    const node = button(label, () => (warning ? confirmChoice(question, move, warning, answer) : answer(move)), warning ? "false" : isUsual ? "main" : "");
    node.dataset.move = move;
    return node;
  });
  const ways = [["face up", ""], ["face down, signal high", ":high"], ["face down, signal low", ":low"], ["face down, no signal", ":blank"]];
  const signal = element("label", {}, "Lead ", element("select", { id: "signal" }, ...ways.map((way) => new Option(...way))));
  const counts = paragraph("Your trumps, if the suit were: ", ...lengths);
  const legend = question.isAuction && question.buttons.some((one) => one.warning) ? element("small", {}, "Dashed: more than you hold") : "";
  byId("choices").replaceChildren(lengths.length ? counts : "", question.mayHide ? signal : "", ...buttons, legend);
}

function confirmChoice(question, move, warning, answer) {
  advise("");
  const retreat = button("Choose again", () => drawButtons(question, answer), "main");
  byId("choices").replaceChildren(sentence(warning, "bad"), retreat, button("Do it all the same", () => answer(move)));
  select(retreat);
}

export function drawHint({ move, text }) {
  const [first, signal] = move.split(":");
  advise(text);
  const node = document.querySelector(`[data-move="${first}"]`);
  node?.classList.add("hinted");
  // A hint takes a moment to come, and the person may have selected something else since asking.
  if (!document.querySelector(".selected")) select(node);
  byId("advice").scrollIntoView({ block: "nearest" });
  if (signal) byId("signal").value = `:${signal}`;
}

const reviewLink = (deal, text) => element("a", { href: `review#deal=${deal}` }, text);

export function drawReview(review, deal) {
  const purpose = review.purpose ? [sentence(review.purpose, "purpose")] : [];
  const remarks = review.remarks.map((text) => sentence(text));
  const link = paragraph(reviewLink(deal, "Step through this deal, or an earlier one"));
  byId("status").replaceChildren(element("h2", {}, review.title), sentence(review.score), ...purpose, ...remarks, link);
}

function withLinkToDeal(text) {
  const [before, words, number, after] = text.split(/(Deal (\d+) had the most)/);
  return words ? paragraph(before, reviewLink(number, words), after) : sentence(text);
}

export function drawEnding(ending, hasReview) {
  const standIn = ending.standIn ?? "expert is now playing the whole match in your seat…";
  const parts = [element("h2", { id: "ending" }, ending.title), ...[...ending.remarks, standIn].map(withLinkToDeal)];
  if (ending.output) {
    parts.push(element("details", {}, element("summary", {}, "For the bot's author"), element("pre", { tabindex: 0 }, ending.output)));
  }
  const rest = hasReview ? [...byId("status").children] : [paragraph(reviewLink(1, "Step through the match"))];
  byId("status").replaceChildren(...parts, sentence(ending.log, "quiet"), ...rest);
}

// It is made once, so that the person's choices last while the ending is drawn again.
let newMatchForm;

export function formForNewMatch({ bots, seated }, answer) {
  if (newMatchForm) return newMatchForm;
  const boxes = seated.map((chosen) => element("select", {}, ...bots.map((name, at) => new Option(name, at, false, at === chosen))));
  const labels = ["Partner ", "Opponents "].map((text, at) => element("label", {}, text, boxes[at]));
  const begin = button("New match", () => answer(`new ${boxes[0].value} ${boxes[1].value}`), "main");
  newMatchForm = element("div", { class: "controls" }, ...labels, begin, button("Close the table", () => answer("close")));
  return newMatchForm;
}

export const choicesNow = () => [...document.querySelectorAll("#seat-S button[aria-disabled=false], #choices button")];
