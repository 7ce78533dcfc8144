// Uses a temporary file, and takes the first legal action.
require("fs").writeFileSync(require("path").join(require("os").tmpdir(), "notes"), "a note");
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { legal } = JSON.parse(line);
  console.log(JSON.stringify(legal ? { action: legal[0] } : { protocol: 1 }));
});
