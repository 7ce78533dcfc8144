// What is said below the table, and the choices. `answer` sends one to the server.
const taught = new Set();

// Red suits are red in a sentence too.
const inColour = (text) => text.split(/((?:10|[7-9JQKA])?[♥♦])/).map((part, at) => (at % 2 ? element("span", { class: "red" }, part) : part));
const sentence = (text, kind = "") => element("p", { class: kind }, ...inColour(text));
const advise = (text) => byId("advice").replaceChildren(...inColour(text));

// The second click of a double click would land on whatever is asked next.
function button(label, act, kind = "") {
  const node = element("button", { type: "button", class: kind }, ...(typeof label === "string" ? inColour(label) : [label]));
  node.onclick = (event) => event.detail > 1 || act();
  return node;
}

function clearTalk(text) {
  byId("status").replaceChildren(sentence(text));
  for (const id of ["choices", "advice", "lesson"]) byId(id).replaceChildren();
}

function drawQuestion(question, answer) {
  byId("status").append(sentence(question.text, "question"));
  if (!taught.has(question.lesson)) byId("lesson").textContent = question.lesson;
  drawButtons(question, answer);
  if (!question.cards.length) return;
  for (const picture of [...document.querySelectorAll("#seat-S .card")]) {
    const { card } = picture.dataset;
    const hand = picture.parentNode;
    const node = button(picture, () => (question.barred[card] ? advise(question.barred[card]) : answer(card + (byId("signal")?.value ?? ""))));
    node.setAttribute("aria-disabled", card in question.barred);
    node.title = question.barred[card] ?? "";
    node.dataset.move = card;
    hand.append(node);
  }
}

function drawButtons(question, answer) {
  const lengths = question.lengths.map(([sign, count, isPermitted]) =>
    element("span", { class: isPermitted ? "length" : "length quiet" }, ...inColour(`${sign} ${count}${isPermitted || !count ? "" : " (barred)"}`)));
  const buttons = question.buttons.map(({ label, move, warning }, at) => {
    const isUsual = !at && !warning && !question.cards.length;
    const node = button(label, () => (warning ? confirmLie(question, move, warning, answer) : answer(move)), warning ? "false" : isUsual ? "main" : "");
    node.dataset.move = move;
    return node;
  });
  const ways = [["face up", ""], ["face down, signal high", ":high"], ["face down, signal low", ":low"], ["face down, no signal", ":blank"]];
  const signal = element("label", {}, "Lead ", element("select", { id: "signal" }, ...ways.map((way) => new Option(...way))));
  const counts = paragraph("Your trumps, if the suit were: ", ...lengths);
  const legend = question.buttons.some((one) => one.warning) ? element("small", {}, "Dashed: more than you hold") : "";
  byId("choices").replaceChildren(lengths.length ? counts : "", question.mayHide ? signal : "", ...buttons, legend);
}

function confirmLie(question, move, warning, answer) {
  advise("");
  const retreat = () => (drawButtons(question, answer), focusOnChoice());
  byId("choices").replaceChildren(sentence(warning, "bad"), button("Choose again", retreat, "main"), button("Do it all the same", () => answer(move)));
  focusOnChoice();
}

function drawHint({ move, text }) {
  const [first, signal] = move.split(":");
  advise(text);
  document.querySelector(`[data-move="${first}"]`)?.classList.add("hinted");
  if (signal) byId("signal").value = `:${signal}`;
}

function drawReview(review) {
  const purpose = review.purpose ? [sentence(review.purpose, "purpose")] : [];
  byId("status").replaceChildren(element("h2", {}, review.title), sentence(review.score), ...purpose, ...review.remarks.map((text) => sentence(text)));
}

function drawEnding(ending, hasReview) {
  const standIn = ending.standIn ?? "expert is now playing the whole match in your seat…";
  const parts = [element("h2", { id: "ending" }, ending.title), ...[...ending.remarks, standIn].map((text) => sentence(text))];
  if (ending.output) parts.push(element("pre", { tabindex: 0 }, ending.output));
  byId("status").replaceChildren(...parts, sentence(ending.log, "quiet"), ...(hasReview ? byId("status").children : []));
}

const choicesNow = () => [...document.querySelectorAll("#seat-S button, #choices button")];
const focusOnChoice = () => choicesNow().find((node) => node.getAttribute("aria-disabled") !== "true")?.focus({ preventScroll: true });
