// 3D on the page, and in an emulated headset. Chromium only.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { EYE_DISTANCE, FIELD_DEGREES, Headset } from "./headset.js";
import { Lab } from "./lab.js";
import { ENTER, Person, decode, until } from "./person.js";

const QUICK = "[schedule]\npractice = false\n[display]\nmin_view_seconds = 1\nfixation_seconds = 0.2";
const STILL = "[flock]\nspeed = 0\nsteering = 0\npredator = false";

// The template itself, with a short wait.
function threeD(t) {
  const lab = new Lab(t, "three-d");
  const source = fs.readFileSync(path.join(lab.folder, "experiment.toml"), "utf8");
  lab.write(
    "experiment.toml",
    source.replace("min_view_seconds = 15.0", "min_view_seconds = 0.6\nfixation_seconds = 0.2"),
  );
  return lab;
}

function assertReplays(lab, votes) {
  for (const vote of votes) lab.run("replay", vote.participant, vote.trial_index, "--check");
}

// A point inside a tank, from where its place on the arc says that it is.
function inTank(index, count, { width, distance }, aside = 0) {
  const step = 1.06 * 2 * Math.atan(width / 2 / distance) + 0.02;
  const angle = step * (index - (count - 1) / 2) + Math.atan((aside * width) / distance);
  return [distance * Math.sin(angle), -distance * Math.tan(0.12), -distance * Math.cos(angle)];
}

test("the template runs on a screen, then in a headset, and both replay", async (t) => {
  const [lab, person] = [threeD(t), await Person.arrive(t)];
  await person.resize(1000, 760);
  await lab.serve();
  await person.browser.get(lab.url);
  for (let screen = await person.consent(); !screen.startsWith("Farewell"); screen = await person.waitForNext(screen)) {
    await person.press(...(screen.startsWith("Trial") ? ["2", ENTER] : [ENTER]));
  }
  await person.press(ENTER);
  await person.waitFor(/^Done/);

  const headset = await Headset.give(person);
  await person.browser.navigate().refresh();
  await person.consent();
  await person.press(ENTER);
  await person.waitFor(/Headset/);
  await person.checkAccessibility();
  await headset.enter();
  const selections = [];
  for (let screen = await person.waitForNext("none"); !screen.startsWith("Farewell");) {
    if (screen.startsWith("Trial")) {
      await headset.waitFor(/pull the trigger/);
      const count = (await headset.boards()).filter(({ text }) => /^\d$/.test(text)).length;
      selections.push(1 + (selections.length % count));
      // Near one side of the tank, and then the other.
      const aside = selections.length % 2 ? 0.42 : -0.42;
      await headset.point(inTank(selections.at(-1) - 1, count, { width: 0.6, distance: 1.5 }, aside));
      await headset.trigger();
      await headset.waitFor(new RegExp(`You selected ${selections.at(-1)}`));
      await person.photograph("selected");
    }
    await headset.press(screen.startsWith("Trial") ? /^Confirm/ : /^Continue/);
    screen = await person.waitForNext(screen);
  }
  await headset.waitFor(/on the web page/);
  await headset.press(/^Leave VR/);
  await until(
    () => "the session to end",
    () => person.run(() => !window.device.activeSession),
  );
  assert.match(await person.text(), /WEB002/);

  const votes = lab.votes();
  const [onScreen, inVr] = ["WEB001", "WEB002"].map((id) => votes.filter((vote) => vote.participant === id));
  assert.deepEqual([onScreen.length, inVr.map((vote) => Number(vote.position))], [13, selections]);
  assert.ok(
    onScreen.every((vote) => vote.medium === "screen" && vote.tank_width_m === "" && vote.panel_width_px > 200),
  );
  for (const vote of inVr) {
    const sizes = [vote.tank_width_m, vote.tank_distance_m, vote.panel_width_deg, vote.panel_width_px];
    assert.deepEqual([vote.medium, ...sizes, vote.focus_losses], ["vr", "0.60", "1.50", "22.620", "", "0"]);
    assert.ok(vote.frames_shown > 2 && vote.refresh_hz > 0 && vote.worst_frame_ms > 0);
  }
  assert.deepEqual([...new Set(inVr.map((vote) => vote.depth))].sort(), ["0", "600"]);
  assertReplays(lab, votes);
  assert.match(
    lab.run("report").replace(/\s+/g, " "),
    /Votes from VR and from screens are pooled. They are not compared/,
  );
  assert.deepEqual(
    JSON.parse(lab.run("report", "--by", "medium", "--format", "json")).by[0].groups.map((group) => group.name),
    ["screen", "vr"],
  );
});

test("the page draws a scene as `render` does", async (t) => {
  const tank = 'amount = 14\nwidth = 200\nheight = 150\ndepth = 110\nstart = "scatter"';
  const lab = new Lab(
    t,
    "thesis",
    `${QUICK}\n${STILL}\n${tank}\n[[trial]]\nkind = "rating"\nscale = ["Not at all", "", "", "", "Completely"]\nprompt = "?"\nvary = { cohesion = [200, 201] }`,
  );
  const person = await Person.arrive(t);
  await lab.serve();
  await person.browser.get(lab.url);
  await person.consent();
  await person.press(ENTER);
  await person.waitFor(/^Trial.*ready/);
  const frame = await person.run(() => document.querySelector(".frame").getBoundingClientRect().toJSON());
  const page = await person.pixels();
  await person.press("1", ENTER);
  await person.waitFor(/^Trial 1/);
  const differing = (seed) => {
    const settings = `${STILL}\n${tank}`
      .split("\n")
      .slice(1)
      .flatMap((line) => ["--set", line.replaceAll(" ", "")]);
    lab.run("render", ...settings, "--seed", seed, "--width", String(frame.width), "--height", String(frame.height));
    const drawn = decode(fs.readFileSync(path.join(lab.folder, "flock.png")));
    let count = 0;
    for (let y = 0; y < drawn.height; y++) {
      for (let x = 0; x < drawn.width; x++) {
        const own = page.at(x + Math.round(frame.x), y + Math.round(frame.y));
        count += drawn.at(x, y).some((part, channel) => Math.abs(part - own[channel]) > 6);
      }
    }
    return count / (drawn.width * drawn.height);
  };
  const [same, other] = [lab.votes()[0].seed, "1"].map(differing);
  t.diagnostic(`${same} of the pixels differ, and ${other} with another seed`);
  // The tails beat on, and a browser's samples lie upside down.
  assert.ok(same < 0.012 && other > 4 * same);
});

test("each eye sees a sphere where geometry puts it, and the room stays put", async (t) => {
  const flock = `${STILL}\namount = 1\nstart_spacing = 0\nwidth = 200\nheight = 200\ndepth = 100`;
  const trial =
    '[[trial]]\nkind = "rating"\nscale = ["Not at all", "", "", "", "Completely"]\nprompt = "?"\nvary = { start_spread = [0, 1] }';
  const vr = '[online]\nvr = "require"\ntank_width_m = 0.8\ntank_distance_m = 0.9';
  const lab = new Lab(t, "thesis", `${QUICK}\nshape = "sphere"\n${flock}\n${vr}\n${trial}`);
  const person = await Person.arrive(t);
  await lab.serve();
  await person.browser.get(lab.url);
  await person.waitFor(/^Introduction.*ready/);
  await person.press(ENTER);
  await person.waitFor(/^Consent.*NoHeadset/);
  assert.match(await person.text(), /needs a VR headset/);
  assert.deepEqual(lab.sessions(), []);

  const headset = await Headset.give(person);
  await person.browser.navigate().refresh();
  await person.consent();
  await person.press(ENTER);
  await person.waitFor(/Headset/);
  assert.doesNotMatch(await person.text(), /this screen/);
  await headset.enter();
  await headset.waitFor(/pull the trigger/);
  await headset.point([3, -3, 0]);

  // The tank is square, so its middle is 0.4 m behind its front.
  const sphere = [0, -0.9 * Math.tan(0.12), -1.3];
  for (const head of [0, 0, 0.2]) {
    await person.run((x) => (window.device.position.x = x), head);
    await sleep(500);
    await headset.frames();
    await person.photograph("sphere");
    const { width, height, at } = await person.pixels();
    const focal = height / 2 / Math.tan((FIELD_DEGREES * Math.PI) / 360);
    const missed = [-1, 1].map((side) => {
      const x = (width * (2 + side)) / 4 + (focal * (sphere[0] - head - (side * EYE_DISTANCE) / 2)) / -sphere[2];
      const y = height / 2 - (focal * sphere[1]) / -sphere[2];
      const pale = [];
      for (let row = Math.round(y) - 25; row < y + 25; row++) {
        for (let column = Math.round(x) - 40; column < x + 40; column++) {
          if (at(column, row)[0] > 70) pale.push([column + 0.5 - x, row + 0.5 - y]);
        }
      }
      assert.ok(pale.length > 100, `${pale.length} pale pixels`);
      return [0, 1].map((axis) => pale.reduce((sum, one) => sum + one[axis], 0) / pale.length);
    });
    t.diagnostic(`a disparity of ${(focal * EYE_DISTANCE) / 1.3} pixels was missed by ${missed[0][0] - missed[1][0]}`);
    assert.ok(
      missed.flat().every((pixels) => Math.abs(pixels) < 0.6),
      String(missed),
    );
  }
  await headset.press(/^4/);
  await headset.press(/^Confirm/);
  await person.waitFor(/^Trial 1/);
  assert.equal(lab.votes()[0].rating, "4");
});

test("a headset that is taken off pauses, and leaving VR loses nothing", async (t) => {
  const trial =
    '[[trial]]\nprompt = "Which?"\nvary = { model = ["boids", "zones"] }\nfixed = { depth = 300, amount = 20 }\nrepeat = 4';
  const question = '[[question]]\nid = "why"\nwhen = "after"\nprompt = "Why?"';
  const lab = new Lab(t, "thesis", `${QUICK}\n[online]\nvr = "offer"\n${trial}\n${question}`);
  const person = await Person.arrive(t);
  await person.resize(900, 700);
  const headset = await Headset.give(person);
  await lab.serve();
  await person.browser.get(lab.url);
  await person.consent();
  await person.press(ENTER);
  await headset.enter();
  const answer = async (number) => {
    await headset.waitFor(/pull the trigger|You selected/);
    await headset.press(/^2$/);
    await headset.press(/^Confirm/);
    await person.waitFor(new RegExp(`^\\S+ ${number} `));
  };
  await headset.waitFor(/pull the trigger/);
  const before = (await headset.waitFor(/^Which/)).middle;
  await headset.setVisibility("visible-blurred");
  await headset.waitFor(/^Paused/);
  await headset.setVisibility("hidden");
  await sleep(2000);
  await person.run(() => (window.device.position.x = 0.3));
  await headset.setVisibility("visible");
  assert.deepEqual((await headset.waitFor(/^Which/)).middle, before);
  await person.run(() => (window.device.position.x = 0));
  await answer(1);

  await headset.waitFor(/pull the trigger/);
  await headset.press(/^Leave the study/);
  await headset.press(/^Stay/);
  await headset.press(/^Leave VR/);
  await person.waitFor(/^Trial 1 .*Headset/);
  await sleep(1000);
  await headset.enter();
  await answer(2);

  // On a screen the trial starts over.
  await headset.waitFor(/pull the trigger/);
  await headset.press(/^1$/);
  await person.run(() => window.device.activeSession.end());
  await person.waitFor(/^Trial 2 .*Headset/);
  await person.choose("Use this screen instead");
  await person.waitFor(/^Trial 2 None None ready/);
  assert.equal(await person.run(() => document.querySelectorAll(".panel :checked").length), 0);
  await person.press("1", ENTER);
  await person.waitFor(/^Trial 3 None None ready/);
  await person.run(() => {
    window.loser = document.querySelectorAll("canvas")[1].getContext("webgl2").getExtension("WEBGL_lose_context");
    window.loser.loseContext();
  });
  await person.waitFor(/^Trial 3 .*NoGraphics/);
  await person.run(() => window.loser.restoreContext());
  await person.waitFor(/^Trial 3 None None ready/);
  await person.press("1", ENTER);
  await person.waitFor(/^Question/);

  const votes = lab.votes();
  assert.deepEqual(
    votes.map((vote) => [vote.medium, vote.focus_losses > 0]),
    [
      ["vr", true],
      ["vr", true],
      ["screen", false],
      ["screen", true],
    ],
  );
  assert.ok(votes[0].paused_ms >= 2000 && votes[0].worst_frame_ms < 2000 && votes[1].paused_ms >= 1000);
  assertReplays(lab, votes);
  assert.match(lab.run("report").replace(/\s+/g, " "), /partly in each by 1 participant/);
});
