const { choose } = require("./helper");

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  console.log(JSON.stringify(message.type === "start" ? { protocol: 1 } : { action: choose(message) }));
});
