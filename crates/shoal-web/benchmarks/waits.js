// Times everything that a user waits for, at the usual size and at ten times that, and prints a table.
// node benchmarks/waits.js [PATTERN], with SHOAL naming the program. AGAINST may name an earlier one to compare.

import path from "node:path";
import { SHOAL } from "../browser-tests/lab.js";
import { COMMANDS } from "./commands.js";
import { SCREENS } from "./screens.js";

/**
 * @typedef {{ after: (work: () => unknown) => void }} Cleaner
 * @typedef {(name: string, seconds: () => number | Promise<number>) => Promise<void>} Note
 * @typedef {{ program: string, size: number, cleaner: Cleaner, note: Note }} Setting
 */

const programs = [SHOAL, ...(process.env.AGAINST ? [path.resolve(process.env.AGAINST)] : [])];
const wanted = new RegExp(process.argv[2] ?? "");
/** Each row's cells. @type {Map<string, string[]>} */
const rows = new Map();

// A failure leaves a gap in an earlier program's column, since that program may lack the feature.
const unlessEarlier = (program) => (error) => {
  if (program === SHOAL) throw error;
};

for (const [, group] of Object.entries({ ...COMMANDS, ...SCREENS }).filter(([name]) => wanted.test(name)))
  for (const [sizeIndex, size] of [1, 10].entries())
    for (const [programIndex, program] of programs.entries()) {
      const cleanUps = [];
      /** @type {Note} */
      const note = async (name, seconds) => {
        if (!rows.has(name)) rows.set(name, Array(2 * programs.length).fill(""));
        const time = await Promise.resolve().then(seconds).catch(unlessEarlier(program));
        rows.get(name)[2 * programIndex + sizeIndex] = time?.toFixed(2) ?? "";
        console.error(program, size, name, time);
      };
      try {
        const cleaner = { after: (work) => cleanUps.push(work) };
        await group({ program, size, cleaner, note }).catch(unlessEarlier(program));
      } finally {
        for (const work of cleanUps.reverse()) await work();
      }
    }

const headings = ["Seconds for", "Usual", "Ten times", "Earlier, usual", "Earlier, ten times"];
const table = [headings.slice(0, 1 + 2 * programs.length), ["---", ...Array(2 * programs.length).fill("--:")]];
for (const cells of [...table, ...Array.from(rows, (row) => row.flat())]) console.log(`| ${cells.join(" | ")} |`);
