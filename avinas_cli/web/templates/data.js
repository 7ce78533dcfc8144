// The page's data is packed. Deals come in blocks, which are unpacked when they are first wanted.
import { byId } from "./dom.js";

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

export const data = await unpack(byId("index").textContent);
export const matches = data.matches.map((match, at) => ({ ...match, at }));
const blocks = new Map();

const idCounts = new Map();
for (const { id } of matches) idCounts.set(id, (idCounts.get(id) ?? 0) + 1);

// A match is known by its id where that is enough, and always by its place in the log.
export const keyOf = (match) => (idCounts.get(match.id) > 1 || !/\D/.test(match.id) ? String(match.order) : match.id);

// Of a match that was played again, an id means the one that counts.
export function findMatch(key, stage) {
  if (/^\d+$/.test(key)) return matches.find((match) => match.order === Number(key));
  const named = matches.filter((match) => match.id === key && (!stage || match.stage === stage));
  return named.find((match) => match.counts !== false) ?? named[0];
}

export const twinsOf = (match) => (match.note ? matches.filter((one) => one !== match && one.id === match.id && one.stage === match.stage) : []);

// A match that was played again stands beside its original.
const placeInLog = (match) => Math.min(match.order, ...twinsOf(match).map((twin) => twin.order));
export const inLogOrder = matches.map((match) => [placeInLog(match), match]).sort(([a, one], [b, other]) => a - b || one.order - other.order).map(([, match]) => match);

// In a season's stage, the pairings in which a version has since been replaced.
const stale = new Map([...document.querySelectorAll("#versions [data-stale]")].map(({ dataset }) => [dataset.name, dataset.stale.split("/")]));

export function statusOf(match) {
  const isStale = stale.get(match.players[0])?.includes(match.players[1]);
  const aside = match.counts === false ? "This one does not count." : isStale ? "It no longer counts in the season." : "";
  return [match.note, aside].filter(Boolean).join(" ");
}

export async function contentOf(match) {
  const { at } = match;
  const block = Math.floor(at / data.block);
  if (!blocks.has(block)) blocks.set(block, unpack(byId("blocks").textContent.split(" ")[block]));
  return (await blocks.get(block))[at % data.block];
}

export function readDeal([owners, checked, played, setting, sight, calls, winners, points, ending, lies]) {
  const [dealer, declarer, trump, trumpsAtOnce, opening, signal] = data.shared[setting];
  return {
    checked, played, points, dealer, declarer, trump, trumpsAtOnce, opening, signal,
    owner: Object.fromEntries(Object.keys(data.cards).map((card, at) => [card, Number(owners[at])])),
    sight: data.shared[sight],
    calls: calls.map((call) => data.shared[call]).map(([seat, word, text, namesTrumps]) => ({ seat, word, text, namesTrumps })),
    winners: [...winners].map(Number),
    ending: data.shared[ending],
    lies: lies.map(([seat, cards, text, isFalse]) => ({ seat, cards, text, isFalse })),
  };
}
