// Keeps up with the server, and shows each new frame of the deal at a person's pace.
import { byId } from "./dom.js";
import { drawFacts, drawOpenTricks, drawScore, drawSeats, drawTrick, gatherTrick, SEAT_NAMES } from "./play_table.js";
import { button, choicesNow, clearTalk, drawEnding, drawHint, drawQuestion, drawReview, formForNewMatch, select, taught } from "./play_talk.js";
import { drawSheet } from "./sheet.js";

const PAUSES = { packet: 260, move: 750, read: 1700, none: 0 };
const GOAL = JSON.parse(byId("setting").textContent).goal;
const GATHERING = 320;
const PATIENCE = 1200;
let scene = { version: 0 };
let shown = { deal: 0, frames: 0, version: 0, turn: null };
let waitingSince = Date.now();
let [answered, isPausing, isClosed, wake] = [null, false, false, () => {}];

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const isWaiting = () => !isPausing && scene.turn && scene.turn !== answered;

async function answer(word) {
  if (!isWaiting()) return;
  if (word !== "hint") {
    answered = scene.turn;
    if (scene.question) taught.add(scene.question.lesson);
    byId("choices").replaceChildren();
    document.querySelector("#status button.main")?.closest(".controls, #status > button")?.remove();
    waitingSince = Date.now();
    for (const card of document.querySelectorAll("#seat-S button")) card.replaceWith(card.firstChild);
  }
  try {
    await fetch("answer", { method: "POST", body: JSON.stringify({ turn: scene.turn, word }) });
  } catch {
    [answered, shown.version, shown.turn] = [null, 0, null];
  }
  if (word === "close") sayClosed("The table is closed. “avinas play” begins another match.");
  if (word.startsWith("new")) clearTalk("The bots are taking their seats.");
  wake();
}

const howToResume = () =>
  `The table has closed. Every move is saved: run “${scene.resume ?? "avinas play --resume"}”, and open the address that it prints.`;

function sayClosed(text) {
  isClosed ||= Boolean(scene.ending);
  byId("gone").textContent = text;
  byId("gone").hidden = false;
  byId("gone").scrollIntoView({ block: "nearest" });
}

function drawFrame(frame, isFresh, review) {
  byId("waiting").hidden = true;
  byId("room").hidden = false;
  byId("again").setAttribute("aria-pressed", false);
  drawSeats(scene, frame, review);
  drawTrick(scene, frame, review ? { trick: [] } : frame, isFresh);
  drawFacts(scene, frame);
  drawOpenTricks(frame, review);
  drawSheet(scene, scene.sheet, scene.deal - (review ? 0 : 1));
  drawScore(scene, scene.deal - (review ? 0 : 1));
  clearTalk(frame.text);
  waitingSince = Date.now();
  for (const id of ["hint", "explain"]) byId(id).setAttribute("aria-disabled", true);
  byId("again").setAttribute("aria-disabled", !frame.last);
  byId("aids").hidden = Boolean(review || (scene.ending && !isFresh));
}

// Once every frame has been seen: the question, the review, or the end of the match.
function drawPresent() {
  const isSameTurn = scene.turn && scene.turn === shown.turn;
  [shown.version, shown.turn] = [scene.version, scene.turn];
  if (isSameTurn && scene.hint && !scene.ending) return drawHint(scene.hint);
  drawFrame(scene.frames.at(-1), false, scene.review);
  if (scene.review) drawReview(scene.review, scene.deal);
  if (scene.ending) drawEnding(scene.ending, Boolean(scene.review));
  if (!isWaiting()) return;
  if (scene.question) {
    drawQuestion(scene.question, answer);
    if (scene.hint) drawHint(scene.hint);
    for (const id of ["hint", "explain"]) byId(id).setAttribute("aria-disabled", false);
  } else if (scene.ending) {
    byId("status").firstChild.after(formForNewMatch(scene.ending, answer));
  } else {
    const node = button("Next deal", () => answer("next"), "main onward");
    node.dataset.move = "next";
    byId("status").firstChild.after(node);
  }
}

function drawThinking() {
  const seat = scene.frames?.at(-1)?.turn;
  const isSlow = !isPausing && !isWaiting() && !scene.ending && scene.frames?.length && Date.now() - waitingSince > PATIENCE;
  const who = seat && seat !== scene.seat ? `${SEAT_NAMES[seat]} is thinking…` : "Your choices are being reviewed…";
  const text = isSlow && byId("gone").hidden && (seat || !scene.review) && seat !== scene.seat ? who : "";
  if (byId("thinking").textContent !== text) byId("thinking").textContent = text;
}

function welcome() {
  drawFrame({ ...scene.frames[0], hand: [], counts: {}, known: { N: [], E: [], S: [], W: [] }, trick: [], packets: 0, text: GOAL }, false, null);
  return new Promise((resolve) => {
    byId("choices").replaceChildren(button("Deal the cards", resolve, "main onward"));
  });
}

async function catchUp() {
  if (isPausing || !scene.frames?.length) return;
  isPausing = true;
  while (scene.deal !== shown.deal || shown.frames < scene.frames.length) {
    if (scene.deal !== shown.deal) {
      // After a reload in the middle of play, there is no need to see it all again.
      const isUnderWay = !shown.deal && (scene.review || scene.isResumed || scene.deal > 1 || scene.frames.at(-1).hand.length < 8);
      if (shown.deal) scrollTo({ top: 0 });
      shown = { deal: scene.deal, frames: isUnderWay ? scene.frames.length : 0, version: 0 };
      if (scene.deal === 1 && !isUnderWay && Number(byId("pace").value)) await welcome();
      continue;
    }
    const frame = scene.frames[shown.frames++];
    const isAsked = scene.question && shown.frames === scene.frames.length;
    const pause = isAsked ? 0 : PAUSES[frame.pause] * byId("pace").value;
    if (!pause) continue;
    drawFrame(frame, true, null);
    await sleep(pause);
    if (frame.winner) {
      gatherTrick(scene, frame.winner, GATHERING * byId("pace").value);
      await sleep(GATHERING * byId("pace").value);
    }
  }
  isPausing = false;
  if (shown.version !== scene.version) drawPresent();
}

async function keepUp() {
  while (!isClosed) {
    try {
      const response = await fetch(`scene?after=${scene.version}`);
      if (!response.ok) throw new Error(response.statusText);
      const latest = response.status === 200 ? await response.json() : scene;
      if (scene.match && latest.match !== scene.match) return location.reload();
      scene = latest;
      byId("gone").hidden = !isClosed;
    } catch {
      if (byId("gone").hidden) sayClosed(scene.ending ? "The table is closed." : howToResume());
    }
    byId("room").inert = !byId("gone").hidden && !scene.ending;
    catchUp();
    drawThinking();
    await Promise.race([sleep(isWaiting() || !byId("gone").hidden ? 250 : 40), new Promise((resolve) => (wake = resolve))]);
  }
}

function toggleLastTrick() {
  const frame = scene.frames[shown.frames - 1];
  if (!frame?.last || scene.review) return;
  const isOn = byId("again").getAttribute("aria-pressed") !== "true";
  byId("again").setAttribute("aria-pressed", isOn);
  drawTrick(scene, frame, isOn ? frame.last : frame, false);
}

function moveSelection(by) {
  const choices = choicesNow();
  const at = choices.indexOf(document.activeElement);
  select(choices.at(at < 0 ? Math.min(by, 0) : (at + by) % choices.length));
}

function askForHint() {
  if (!scene.question) return;
  select(null);
  if (scene.hint) drawHint(scene.hint);
  else answer("hint");
}

const KEYS = { arrowleft: () => moveSelection(-1), arrowright: () => moveSelection(1), h: askForHint, l: toggleLastTrick };
byId("hint").onclick = askForHint;
byId("again").onclick = toggleLastTrick;
byId("explain").onclick = () => isWaiting() && (byId("lesson").textContent = scene.question?.lesson ?? "");
onkeydown = (event) => {
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  // Enter with nothing selected only goes on to a deal, and Space only ever scrolls.
  if (event.key === "Enter" && event.target === document.body) return document.querySelector(".onward")?.click();
  if (event.key === " " && event.target.matches("[data-move]")) {
    event.target.blur();
    return select(null);
  }
  const act = KEYS[event.key.toLowerCase()];
  if (!act || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
  event.preventDefault();
  act();
};
// A resumed table has another port, and only a cookie is shared between ports.
byId("pace").value = document.cookie.match(/avinas-pace=([\d.]+)/)?.[1];
if (!byId("pace").value) byId("pace").value = 1;
byId("pace").onchange = () => {
  document.cookie = `avinas-pace=${byId("pace").value}; path=/; max-age=31536000; samesite=strict`;
};
keepUp();
