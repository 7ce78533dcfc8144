// Never bids or knocks, and plays the last card that it may.
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, view, legal } = JSON.parse(line);
  if (type === "start") return console.log(JSON.stringify({ protocol: 1 }));
  const action = type === "play" ? legal.findLast((card) => view.hand.includes(card)) : legal[0];
  console.log(JSON.stringify({ action }));
});
