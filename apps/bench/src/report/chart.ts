import { contenders } from "../contenders/contenders.js";
import { format } from "./tables.js";
import type { Figure } from "./target.js";

/** The quiet tenant's wait, as an SVG bar chart on a linear scale. */
export function quietChart(of: Figure): string {
  const waits = Object.keys(contenders).map((name) => ({ name, ms: of(`quiet/${name}`, "ms") }));
  const longestMs = Math.max(...waits.map(({ ms }) => ms));
  const bars = waits.flatMap(({ name, ms }, index) => {
    const y = 52 + index * 30;
    const width = Math.max(2, Math.round((ms / longestMs) * 420));
    return [
      `<text x="140" y="${y + 15}" text-anchor="end">${name}</text>`,
      `<rect x="150" y="${y}" width="${width}" height="20" rx="2" fill="${index === 0 ? "#0b7a75" : "#a3acb5"}"/>`,
      `<text x="${158 + width}" y="${y + 15}">${format(ms)} ms</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 660 ${64 + waits.length * 30}" font-family="sans-serif" font-size="14" fill="#1c2530">`,
    "<title>A quiet tenant's wait behind a flood</title>",
    '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
    '<text x="16" y="30" font-weight="bold">One job\'s wait behind another tenant\'s 3,000 jobs of 20 ms, on 8 slots</text>',
    ...bars,
    "</svg>\n",
  ].join("\n");
}
