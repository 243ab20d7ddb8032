// The window's and the page's main actions, by the clock, with real input. Ten times the size is ten times the boids.

import { setTimeout as sleep } from "node:timers/promises";
import { ENTER, Person } from "../browser-tests/person.js";
import { openWindow } from "../browser-tests/window.js";
import { study } from "./commands.js";

/** @typedef {import("./waits.js").Setting} Setting */

/** @param {Setting} setting */
function thesis(setting) {
  const { lab, edit } = study(setting, "thesis");
  edit(/amount = \[5, 50, 100\]/g, `amount = [${100 * setting.size}, ${50 * setting.size}]`);
  edit(/^min_view_seconds = \d+/m, "min_view_seconds = 0");
  return { lab, edit };
}

/** The seconds until `hasEnded`, which is asked far more often than a test would. @param {() => unknown} hasEnded */
async function secondsUntil(hasEnded) {
  const start = performance.now();
  while (!(await hasEnded())) {
    if (performance.now() - start > 60_000) throw new Error(`gave up waiting for ${hasEnded}`);
    await sleep(2);
  }
  return (performance.now() - start) / 1000;
}

/** @type {Record<string, (setting: Setting) => Promise<void>>} */
export const SCREENS = {
  async window(setting) {
    const [{ lab }, { note }] = [thesis(setting), setting];
    const window = await openWindow(setting.cleaner, lab);
    /** Waits for these lines of the trace, counted from now. @param {RegExp} pattern */
    const since = (pattern) => {
      const before = window.read("trace").length;
      return () => secondsUntil(() => pattern.test(window.read("trace").slice(before)));
    };
    await note("The window: starting, to its first screen", since(/Start/));
    await window.waitFor(/Start ready/);
    const opened = since(/Editor.*ready.*playing/);
    await window.press("Edit study");
    await note("Opening the editor, to its preview", opened);
    await window.press(lab.read("experiment.toml").match(/^seed = (\d+)/m)[1]);
    await sleep(1000);
    await note("An edit, to the new preview", async () => {
      const times = [];
      for (const key of Array(5).fill("BackSpace")) {
        // A review, and then the new flocks settle.
        const shown = since(/working[^]*ready(?!.*playing)[^]*ready.*playing/);
        window.tool("xdotool", "key", "--delay", "0", key);
        times.push(await shown());
        await sleep(500);
      }
      return times.sort((one, other) => one - other)[2];
    });
  },

  async page(setting) {
    const [{ lab, edit }, { note }] = [thesis(setting), setting];
    edit(/^\[\[question\]\](\n.+)+/gm, "");
    const person = await Person.arrive(setting.cleaner);
    const shows = (pattern) => secondsUntil(async () => pattern.test(await person.screen()));
    await note("`serve`, to its link", () => secondsUntil(() => lab.serve().then(() => true)));
    await note("The page: a link, to its first screen", async () => {
      const start = performance.now();
      await person.browser.get(lab.url);
      await shows(/^Introduction/);
      return (performance.now() - start) / 1000;
    });
    await person.waitFor(/^Introduction.*ready/);
    await person.press(ENTER);
    await person.waitFor(/^Consent 0 None None ready/);
    await person.press("1", "2", "3", ENTER);
    await note("Consent, to the next screen", () => shows(/^Instructions/));
    await person.waitFor(/^Instructions.*ready/);
    await person.press(ENTER);
    await person.waitFor(/^Trial.*ready/);
    await person.press("1", ENTER);
    await note("A vote, to the next screen", () => shows(/^(?!Trial)/));
  },
};
