// The wasted visits of each level, as bars beside the map's rows.
import { grouped, html, svg } from "../dom.js";
import { SIDES, css, swatch } from "./colourings.js";

/** @param {number[][]} wasted For each search, by level. */
export function wasteBars(wasted) {
  const rows = wasted[0].length;
  const most = Math.max(1, ...wasted.flat());
  const height = 0.86 / wasted.length;
  const bars = wasted.flatMap((levels, side) =>
    levels.map((visits, level) => {
      const who = wasted.length > 1 ? ` on the ${side ? "right" : "left"}` : "";
      // A bar that is too short to see would read as none.
      const width = visits && Math.max(visits / most, 0.012);
      const place = { y: level + side * height, width, height, fill: css(SIDES[side]) };
      const counts = { "data-side": side, "data-level": level, "data-wasted": visits };
      const title = svg("title", {}, `Level ${level}: ${grouped(visits)} wasted${who}`);
      return svg("rect", { ...place, ...counts }, title);
    }),
  );
  const peak = wasted.map((levels) => levels.indexOf(most)).find((level) => level >= 0);
  const about = peak === undefined ? "None" : `The most: ${grouped(most)} on level ${peak}`;
  const frame = { viewBox: `0 0 1 ${rows}`, preserveAspectRatio: "none", role: "img" };
  const picture = svg(
    "svg",
    { ...frame, "aria-label": `Wasted visits by level. ${about}` },
    ...bars,
  );
  const label = html("span", {}, peak === undefined ? "" : grouped(most));
  label.style.top = `${(100 * ((peak ?? 0) + 0.5)) / rows}%`;
  return html("div", { class: "bars" }, picture, label);
}

/** @param {number} searches How many. */
export function barsHeading(searches) {
  if (searches === 1) return ["Wasted visits"];
  return ["Wasted", swatch(css(SIDES[0]), "left"), swatch(css(SIDES[1]), "right")];
}

/** The numbers of some levels, to stand beside their rows. @param {number} rows */
export function levelTicks(rows) {
  const every = [1, 2, 5, 10, 20, 50, 100].find((gap) => rows / gap <= 12) ?? Math.ceil(rows / 12);
  const ticks = html("div", { class: "ticks", "aria-hidden": "true" });
  for (let level = 0; level < rows; level += every) {
    const tick = ticks.appendChild(html("span", {}, String(level)));
    tick.style.top = `${(100 * (level + 0.5)) / rows}%`;
  }
  return ticks;
}
