// Cards, for the report's table and the one to play at. A card's name is as in a log: "QC".
import { element } from "./dom.js";

export const SUIT_NAMES = { C: "clubs", S: "spades", H: "hearts", D: "diamonds" };
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
export const inWords = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;

function picture(id, label, classes) {
  const drawing = element("svg", { viewBox: "0 0 60 84", "aria-hidden": true }, element("use", { href: `#card-${id}` }));
  return element("span", { class: ["card", ...classes].join(" "), role: "img", "aria-label": [label, ...classes].join(", ") }, drawing);
}

export const back = () => picture("back", "a hidden card", ["back"]);

export function cardNamed(name, marks) {
  const node = picture(name, inWords(name), Object.keys(marks).filter((mark) => marks[mark]));
  node.dataset.card = name;
  return node;
}
