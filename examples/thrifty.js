// A whole bot in Node.js: it plays its cheapest card, and bids its length when that is 4 or more.
const POINTS = { A: 11, T: 10, K: 4, Q: 3, J: 2 };
const worth = (card) => POINTS[card[0]] ?? 0;
const length = (hand, suit) => hand.filter((c) => "QJ".includes(c[0]) || c[1] === suit).length;

function decide({ type, view, legal }) {
  if (type === "knock") return false;
  if (type === "trump") {
    return legal.reduce((a, b) => (length(view.hand, b) > length(view.hand, a) ? b : a));
  }
  if (type === "bid") {
    const lengths = [..."CSHD"].map((suit) => length(view.hand, suit)).sort((a, b) => b - a);
    const held = lengths[view.rules === "pagat" ? 0 : 1]; // `belarusian` bars a longest suit
    return held >= 4 && legal.includes(held) ? held : null;
  }
  const cards = legal.filter((action) => view.hand.includes(action));
  return cards.reduce((a, b) => (worth(b) < worth(a) ? b : a));
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  const reply = message.type === "start" ? { protocol: 1 } : { action: decide(message) };
  console.log(JSON.stringify(reply));
});
