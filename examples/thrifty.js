// A whole bot in Node.js: it plays its cheapest card, and bids its length when that is 4 or more.
const POINTS = { A: 11, T: 10, K: 4, Q: 3, J: 2 };
const worth = (card) => POINTS[card[0]] ?? 0;

function decide({ type, view, legal, lengths }) {
  if (type === "knock") return false;
  // `lengths` has only the suits that this hand may name. A bid above the named one's forfeits.
  if (type === "trump") return legal.reduce((a, b) => (lengths[b] > lengths[a] ? b : a));
  if (type === "bid") {
    const held = Math.max(...Object.values(lengths));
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
