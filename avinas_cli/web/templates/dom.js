// Names come from users, so everything is written as text nodes and never as markup.
const byId = (id) => document.getElementById(id);
const counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const SVG_TAGS = new Set(["svg", "use", "line", "path", "text"]);

function element(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

const nameOf = (text) => element("bdi", {}, text);
const paragraph = (...children) => element("p", {}, ...children);

const SEATS = [..."NESW"];
const sideOf = (match, side) => [...new Set([match.players[side], match.players[side + 2]])];
