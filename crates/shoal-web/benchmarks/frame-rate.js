// A benchmark: the frames of the thesis' heaviest trial, and of the same with swimmers, as the votes record them.

import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Lab } from "../browser-tests/lab.js";
import { ENTER, Person } from "../browser-tests/person.js";

for (const shape of ["disc", "swimmer"]) {
  test(shape, async (t) => {
    const trial =
      '[[trial]]\nprompt = "?"\nvary = { separation = [20, 40, 60, 80, 100] }\nfixed = { amount = 100, cohesion = 200 }';
    const lab = new Lab(t, "thesis", `[display]\nshape = "${shape}"\n[schedule]\npractice = false\n${trial}`);
    const person = await Person.arrive(t);
    await lab.serve();
    await person.browser.get(lab.url);
    await person.consent();
    await person.press(ENTER);
    await sleep(17_000);
    await person.waitFor(/^Trial.*ready/);
    await person.press("1", ENTER);
    await person.waitFor(/^Farewell/);
    const [{ frame_rate_hz, late_frames, frames_shown, worst_frame_ms }] = lab.votes();
    t.diagnostic(`${frame_rate_hz} fps; ${late_frames} of ${frames_shown} late; worst ${worst_frame_ms} ms`);
  });
}
