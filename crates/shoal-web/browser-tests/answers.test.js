// Sliders, graded pairs, yes or no, and examples. Only the first test also runs in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import input from "selenium-webdriver/lib/input.js";
import { Headset } from "./headset.js";
import { Lab } from "./lab.js";
import { ENTER, Person, until } from "./person.js";

const QUICK = `[schedule]\npractice = false\n[display]\nmin_view_seconds = 0.3\nfixation_seconds = 0.2
[flock]\namount = 5\npredator = false`;
const block = (id, kind, keys) =>
  `[[trial]]\nid = "${id}"\nkind = "${kind}"\nprompt = "The ${id}?"\nvary = { separation = [20, 60] }\n${keys}\n`;
const EXAMPLES = block("examples", "watch", 'captions = ["<b>Tight</b>", "Loose"]\ntogether = true');
const SLIDERS = block("sliders", "rating", 'slider = ["Not at all real", "Entirely real"]\ntogether = true');
const GRADES = block("grades", "pair", 'scale = ["Left, clearly", "Left", "No difference", "Right", "Right, clearly"]');
const YES_NO = block("swarm", "yes-no", 'yes = "A swarm"\nno = "No swarm"');

async function reachTrial(person, answered) {
  for (;;) {
    const screen = await person.waitFor(new RegExp(`^(Trial ${answered} |Notice).*ready`));
    if (screen.startsWith("Trial")) return;
    await person.click(".page .main");
    await person.waitForNext(screen);
  }
}

async function begin(t, rest, options) {
  const [lab, person] = [new Lab(t, "thesis", rest), await Person.arrive(t, options)];
  await lab.serve();
  await person.browser.get(lab.url);
  await person.consent();
  return [lab, person];
}

const handles = (person) =>
  person.run(() =>
    Array.from(document.querySelectorAll(".handle"), (one) => (one.offsetParent ? one.innerText : null)),
  );

const waitForHandles = (person, wanted) =>
  until(
    async () => `${wanted}, and not ${await handles(person)}`,
    async () => String(await handles(person)) === String(wanted),
  );

// Presses at one share of a slider's line, and lets go at another.
async function drag(person, type, index, from, to) {
  const [origin, pointer] = [await person.find(".slider .line", index), new input.Pointer(type, type)];
  const { width } = await origin.getRect();
  const [start, end] = [from, to].map((share) => pointer.move({ origin, x: Math.round((share - 0.5) * width) }));
  await person.browser
    .actions({ async: true })
    .insert(pointer, start, pointer.press(), end, pointer.release())
    .perform();
}

const cells = (lab, id, ...columns) =>
  lab
    .votes()
    .filter((vote) => vote.block === id)
    .map((vote) => columns.map((column) => vote[column]).join());

test("each way to answer works by mouse and by keyboard", async (t) => {
  const [lab, person] = await begin(t, `${QUICK}\n${EXAMPLES}${SLIDERS}repeat = 2\n${GRADES}repeat = 2\n${YES_NO}`);
  await reachTrial(person, 0);
  const captions = () => Array.from(document.querySelectorAll(".caption"), (one) => one.innerText);
  assert.deepEqual(await person.run(captions), ["<b>Tight</b>", "Loose"]);
  await person.checkAccessibility();
  await person.press(ENTER);

  await reachTrial(person, 1);
  assert.deepEqual(await handles(person), [null, null]);
  await person.checkAccessibility();
  await drag(person, "mouse", 0, 0.9, 0.25);
  await waitForHandles(person, ["25", null]);
  await person.press(ENTER);
  assert.match(await person.screen(), /^Trial 1 /, "it was confirmed with a slider unset");
  await drag(person, "mouse", 1, 0.5, 1.03);
  await waitForHandles(person, ["25", "100"]);
  await person.photograph("sliders");
  await person.checkAccessibility();
  await person.click(".trial .main");

  await reachTrial(person, 2);
  assert.deepEqual(await handles(person), [null, null]);
  await person.press("2", Key.ARROW_UP, Key.ARROW_RIGHT, "1", Key.HOME);
  await waitForHandles(person, ["0", "61"]);
  await person.press(ENTER);

  await reachTrial(person, 3);
  await person.click(".scale label", 0);
  await person.photograph("grades");
  await person.checkAccessibility();
  await person.click(".trial .main");
  await reachTrial(person, 4);
  await person.press("3", ENTER);

  await reachTrial(person, 5);
  await person.click(".scale label", 1);
  await person.photograph("yes-no");
  await person.click(".trial .main");
  await reachTrial(person, 6);
  await person.press("1", ENTER);
  await person.waitFor(/^Farewell/);

  assert.deepEqual(cells(lab, "examples", "role", "analysed", "choice"), ["example,false,"]);
  assert.deepEqual(cells(lab, "sliders", "position", "rating"), ["1,25", "2,100", "1,0", "2,61"]);
  assert.deepEqual(cells(lab, "grades", "position", "preference"), ["1,-2", ",0"]);
  assert.deepEqual(cells(lab, "swarm", "answer"), ["no", "yes"]);
  for (const vote of lab.votes()) {
    assert.equal(vote.choice, vote.options.split("|")[vote.position - 1] ?? "");
    lab.run("replay", vote.participant, vote.trial_index, "--check");
  }
});

test("each way to answer works by touch", async (t) => {
  const deviceMetrics = { width: 844, height: 390, pixelRatio: 2, touch: true, mobile: true };
  const [lab, person] = await begin(t, `${QUICK}\n${EXAMPLES}${SLIDERS}${GRADES}${YES_NO}`, {
    mobileEmulation: { deviceMetrics },
  });
  await reachTrial(person, 0);
  await person.tap(".trial .main");
  await reachTrial(person, 1);
  await drag(person, "touch", 0, 0.2, 0.8);
  await drag(person, "touch", 1, 0.4, 0.4);
  await waitForHandles(person, ["80", "40"]);
  await person.photograph("sliders");
  await person.tap(".trial .main");
  for (const [answered, button] of [3, 0, 1].entries()) {
    await reachTrial(person, answered + 2);
    await person.tap(".scale label", button);
    await person.photograph("buttons");
    await person.tap(".trial .main");
  }
  await person.waitFor(/^Farewell/);
  const answers = lab.votes().map((vote) => vote.rating + vote.preference + vote.answer);
  assert.deepEqual(answers, ["", "80", "40", "1", "yes", "no"]);
});

test("examples, grades and yes or no work in a headset", async (t) => {
  const lab = new Lab(t, "thesis", `[online]\nvr = "require"\n${QUICK}\n${EXAMPLES}${GRADES}${YES_NO}`);
  const person = await Person.arrive(t);
  const headset = await Headset.give(person);
  await lab.serve();
  await person.browser.get(lab.url);
  await person.consent();
  await person.press(ENTER);
  await headset.enter();
  const buttons = [/Loose/, /No difference/, /No swarm/, /A swarm/];
  for (let screen = await person.waitForNext("none"); !screen.startsWith("Farewell");) {
    if (screen.startsWith("Trial")) {
      await headset.press(buttons.shift());
      await person.photograph("selected");
    }
    await headset.press(/^(Confirm|Continue)/);
    screen = await person.waitForNext(screen);
  }
  await headset.waitFor(/on the web page/);
  await until(
    () => "the last vote",
    () => lab.votes().length === 4,
  );
  const answers = lab.votes().map((vote) => `${vote.medium} ${vote.preference}${vote.answer}`);
  assert.deepEqual(answers, ["vr ", "vr 0", "vr no", "vr yes"]);
});
