// Names come from users, so everything is written as text nodes and never as markup.
export const byId = (id) => document.getElementById(id);
export const counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
export const percent = (share) => `${Math.round(100 * share)}%`;
const SVG_TAGS = new Set(["svg", "use", "line", "path", "text"]);

export function element(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

export const nameOf = (text) => element("bdi", {}, text);
// Each name stands apart, so that one which is read from right to left leaves the rest in order.
export const idOf = (id) => element("bdi", { dir: "ltr" }, ...id.split(/([~/&])/).map((part, at) => (at % 2 ? part : nameOf(part))));
export const paragraph = (...children) => element("p", {}, ...children);

export const SEATS = [..."NESW"];
export const sideOf = (match, side) => [...new Set([match.players[side], match.players[side + 2]])];
