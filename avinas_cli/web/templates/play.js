// Keeps up with the server, and shows each new frame of the deal at a person's pace.
const PAUSES = { packet: 260, move: 750, read: 1700, none: 0 };
const GONE = "The table has closed. Every move is saved: run “avinas play --resume”, and open the address that it prints.";
let scene = { version: 0 };
let shown = { deal: 0, frames: 0, version: 0, turn: null };
let [answered, isPausing, isClosed, wake] = [null, false, false, () => {}];

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const isWaiting = () => !isPausing && scene.turn && scene.turn !== answered;

async function answer(word) {
  if (!isWaiting()) return;
  if (word !== "hint") {
    answered = scene.turn;
    if (scene.question) taught.add(scene.question.lesson);
    byId("choices").replaceChildren();
    document.querySelector("#status button")?.remove();
    for (const card of document.querySelectorAll("#seat-S button")) card.replaceWith(card.firstChild);
  }
  try {
    await fetch("answer", { method: "POST", body: JSON.stringify({ turn: scene.turn, word }) });
  } catch {
    [answered, shown.version, shown.turn] = [null, 0, null];
  }
  if (word === "close") sayClosed("The table is closed. “avinas play” begins another match.");
  wake();
}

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
  clearTalk(frame.text);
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
  if (scene.review) drawReview(scene.review);
  if (scene.ending) drawEnding(scene.ending, Boolean(scene.review));
  if (!isWaiting()) return;
  if (scene.question) {
    drawQuestion(scene.question, answer);
    if (scene.hint) drawHint(scene.hint);
    for (const id of ["hint", "explain"]) byId(id).setAttribute("aria-disabled", false);
  } else {
    const [label, word] = scene.ending ? ["Close the table", "close"] : ["Next deal", "next"];
    const node = button(label, () => answer(word), "main");
    node.dataset.move = word;
    byId("status").firstChild.after(node);
    return node.focus({ preventScroll: true });
  }
  focusOnChoice();
}

function welcome() {
  drawFrame({ ...scene.frames[0], hand: [], counts: {}, known: { N: [], E: [], S: [], W: [] }, trick: [], packets: 0, text: GOAL }, false, null);
  return new Promise((resolve) => {
    byId("choices").replaceChildren(button("Deal the cards", resolve, "main"));
    focusOnChoice();
  });
}

async function catchUp() {
  if (isPausing || !scene.frames?.length) return;
  isPausing = true;
  while (scene.deal !== shown.deal || shown.frames < scene.frames.length) {
    if (scene.deal !== shown.deal) {
      // After a reload in the middle of play, there is no need to see it all again.
      const isUnderWay = !shown.deal && (scene.review || scene.frames.at(-1).hand.length < 8);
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
  }
  isPausing = false;
  if (shown.version !== scene.version) drawPresent();
}

async function keepUp() {
  while (!isClosed) {
    try {
      const response = await fetch(`scene?after=${scene.version}`);
      if (!response.ok) throw new Error(response.statusText);
      if (response.status === 200) scene = await response.json();
      byId("gone").hidden = !isClosed;
    } catch {
      if (byId("gone").hidden) sayClosed(scene.ending ? "The table is closed." : GONE);
    }
    byId("room").inert = !byId("gone").hidden && !scene.ending;
    catchUp();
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

function moveFocus(by) {
  const choices = choicesNow();
  const at = choices.indexOf(document.activeElement);
  choices.at(at < 0 ? 0 : (at + by) % choices.length)?.focus({ preventScroll: true });
}

const askForHint = () => scene.question && (scene.hint ? drawHint(scene.hint) : answer("hint"));
const KEYS = { arrowleft: () => moveFocus(-1), arrowright: () => moveFocus(1), h: askForHint, l: toggleLastTrick };
byId("hint").onclick = askForHint;
byId("again").onclick = toggleLastTrick;
byId("explain").onclick = () => isWaiting() && (byId("lesson").textContent = scene.question?.lesson ?? "");
onkeydown = (event) => {
  if (event.repeat && event.key === "Enter") return event.preventDefault();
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
  focusOnChoice();
};
keepUp();
