// The score sheet, and its plot. A row is a deal, a side, pips, the deal that struck each ram, and rams cancelled.
import { byId, counted, element, idOf, sideOf } from "./dom.js";

export const SIDES = ["NS", "EW"];

export function totalsAfter(rows, number, side) {
  const own = rows.filter((row) => row[0] <= number && row[1] === side);
  return {
    pips: own.reduce((sum, row) => sum + row[2], 0),
    rams: own.flatMap((row) => row[3]).filter((struck) => struck === null || struck > number).length,
  };
}

export function drawSheet(match, rows, upTo) {
  const circle = (struck) => {
    const out = struck !== null && struck <= upTo;
    return element("span", { class: out ? "ram struck" : "ram", role: "img", "aria-label": out ? "a cancelled ram" : "a ram" });
  };
  const sheet = byId("sheet");
  SIDES.forEach((side, at) => sheet.tHead.rows[0].cells[at + 1].replaceChildren(`${side} `, idOf(sideOf(match, at).join(" & "))));
  sheet.tBodies[0].replaceChildren(...rows.filter((row) => row[0] <= upTo).map(([number, loser, pips, rams, cancels]) => {
    const marks = [pips || "", ...rams.map(circle), element("small", {}, cancels ? `cancels ${cancels}` : "")];
    return element("tr", {}, element("td", {}, number), ...SIDES.map((side) => element("td", { class: "text" }, ...(side === loser ? marks : []))));
  }));
  const totals = SIDES.map((side) => totalsAfter(rows, upTo, side));
  sheet.tFoot.replaceChildren(element("tr", {}, element("th", {}, "So far"),
    ...totals.map(({ pips, rams }) => element("th", { class: "text" }, `${counted(pips, "pip")}, ${counted(rams, "ram")}`))));
  byId("sheet-box").scrollTop = byId("sheet-box").scrollHeight;
}

export function drawChart(rows, first, last, now) {
  const stride = Math.ceil((last - first + 1) / 300);
  const numbers = [...Array.from({ length: Math.ceil((last - first) / stride) }, (_, at) => first + at * stride), last];
  const x = (number) => 26 + (284 * (number - first)) / Math.max(last - first, 1);
  const parts = [element("line", { class: "now", x1: x(now), x2: x(now), y1: 14, y2: 158 })];
  [["pips", 72, 12], ["rams", 158, 1]].forEach(([kind, floor, least]) => {
    const series = SIDES.map((side) => numbers.map((number) => totalsAfter(rows, number, side)[kind]));
    const top = Math.max(least, ...series.flat());
    const y = (value) => floor - (54 * value) / top;
    parts.push(element("text", { x: 26, y: floor - 60 }, kind === "pips" ? "Pips (12 end the match)" : "Rams"));
    for (const value of [0, top]) {
      parts.push(element("line", { x1: 26, x2: 310, y1: y(value), y2: y(value) }), element("text", { x: 21, y: y(value) + 4, "text-anchor": "end" }, value));
    }
    series.forEach((values, at) => parts.push(element("path", {
      class: SIDES[at].toLowerCase(),
      d: `M26 ${floor}${values.map((value, place) => `H${x(numbers[place])}V${y(value)}`).join("")}`,
    })));
  });
  parts.push(element("text", { x: 26, y: 173 }, "start"), element("text", { x: 310, y: 173, "text-anchor": "end" }, last > first ? `deal ${last}` : ""));
  const label = "Each side's pips and rams after each deal, as on the score sheet";
  byId("chart").firstElementChild.replaceChildren(element("svg", { viewBox: "0 0 316 178", role: "img", "aria-label": label }, ...parts));
}
