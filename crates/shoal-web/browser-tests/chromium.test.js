// What needs Chromium's stand-ins for a phone and for fullscreen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { Lab } from "./lab.js";
import { ENTER, Person } from "./person.js";

const QUICK = "[display]\nmin_view_seconds = 1\n[schedule]\npractice = false";

test("a phone works by touch, from right to left", async (t) => {
  const deviceMetrics = { width: 844, height: 340, pixelRatio: 2, touch: true, mobile: true };
  const person = await Person.arrive(t, { mobileEmulation: { deviceMetrics } });
  const trial = '[[trial]]\nprompt = "أي سرب يبدو حقيقيًا؟"\nvary = { separation = [20, 40, 60] }';
  const lab = new Lab(t, "thesis", `[online]\nlanguage = "ar"\n${QUICK}\n${trial}`);
  lab.write("text.md", "# مرحبًا بك\n\nسترى أسرابًا من الأسماك، وتختار أكثرها واقعية.\n\n1. شاهد\n2. اختر");
  await lab.serve();
  await person.browser.get(lab.url);
  await person.waitFor(/^Introduction.*ready/);
  const directions = () => [document.dir, getComputedStyle(document.querySelector(".page h1")).direction];
  assert.deepEqual(await person.run(directions), ["rtl", "rtl"]);
  await person.tap(".page button");
  await person.waitFor(/^Consent 0 None None ready/);
  for (const statement of [0, 1, 2]) await person.tap(".page label", statement);
  await person.tap(".page .main");
  await person.waitFor(/^Notice.*ready/);
  await person.tap(".page .main");
  await person.waitFor(/^Trial.*ready/);
  await person.tap(".panel", 2);
  const lefts = await person.run(() => Array.from(document.querySelectorAll(".panel"), (one) => one.offsetLeft));
  assert.ok(lefts[0] < lefts[1] && lefts[1] < lefts[2]);
  await person.photograph("selected");
  await person.tap(".trial .main");
  await person.waitFor(/^Farewell/);
  const [vote] = lab.votes();
  assert.deepEqual([vote.position, vote.device, vote.panel_width_px >= 400], ["3", "phone", true]);

  // The next person at the same device starts afresh.
  await person.waitFor(/^Farewell.*ready/);
  await person.tap(".page .main");
  await person.waitFor(/^Done/);
  await person.browser.navigate().refresh();
  await person.waitFor(/^Introduction/);
});

test("a bank card sets the panels' width, in fullscreen", async (t) => {
  const trial = '[[trial]]\nprompt = "Which?"\nvary = { speed = [1, 2] }';
  const lab = new Lab(t, "thesis", `[online]\nfullscreen = true\npanel_width_cm = 4.28\n${QUICK}\n${trial}`);
  const person = await Person.arrive(t);
  await lab.serve("--simulated");
  await person.browser.get(lab.url);
  await person.waitFor(/^Introduction.*ready/);
  await person.choose("Continue");
  await person.waitFor(/Card.*ready/);
  await person.checkAccessibility();
  await (await person.find("[type=range]")).sendKeys(Key.END);
  await person.photograph("gauged");
  const card = await person.run(() => document.querySelector(".bank-card").offsetWidth);
  await person.press(ENTER);
  await person.waitFor(/^Consent 0 None None ready/);
  await person.press("1", "2", "3", ENTER);
  await person.waitFor(/^Notice.*ready/);
  await person.press(ENTER);
  await person.waitFor(/^Trial.*ready/);
  await person.press("1", ENTER);
  await person.waitFor(/^Farewell.*ready/);
  const [vote] = lab.votes("--results", "results/test-simulated");
  assert.deepEqual([Number(vote.panel_width_px), vote.fullscreen, vote.simulated], [card / 2, "true", "true"]);
});
