// Videos and images, judged by what is on the screen. It runs in Chromium and in Firefox.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Lab } from "./lab.js";
import { FPS, breakSecondHalf, makeClips, readBars, readPanels } from "./marked-clips.js";
import { ENTER, Person, until } from "./person.js";

const NAMES = ["", "ant", "bee", "cod"];
const PAIRS = '[[trial]]\nkind = "pair"\nprompt = "Which?"\nvary = { stimulus = ["ant", "bee"] }\nrepeat = 2';

// A folder for each extension, under the names above.
function labWith(t, extensions, trials, { wait = 1, seconds = 8 } = {}) {
  const stimuli = extensions.map((extension, index) => {
    const key = ["mp4", "webm"].includes(extension) ? "video" : "image";
    return `[stimulus.${NAMES[index + 1]}]\n${key} = "${NAMES[index + 1]}"\n`;
  });
  const display = `[display]\nmin_view_seconds = ${wait}\nfixation_seconds = 0.2\n[schedule]\npractice = false`;
  const lab = new Lab(t, "thesis", `${display}\n${stimuli.join("")}${trials}`);
  for (const [index, extension] of extensions.entries())
    makeClips(path.join(lab.folder, NAMES[index + 1]), extension, index + 1, { seconds });
  return lab;
}

// Goes on to the next trial, which may not take an answer yet. False at the farewell.
async function reachTrial(person, answered) {
  for (;;) {
    const screen = await person.waitFor(new RegExp(`^(Trial ${answered} None None|Notice.*ready|Farewell)`));
    if (!screen.startsWith("Notice")) return screen.startsWith("Trial");
    await person.press(ENTER);
    await until(
      () => "the next screen",
      async () => (await person.screen()) !== screen,
    );
  }
}

async function answer(person, answered, key) {
  await person.waitFor(new RegExp(`^Trial ${answered} .*ready`));
  await person.press(key, ENTER);
}

async function begin(t, lab, address = () => lab.url) {
  const person = await Person.arrive(t);
  await lab.serve();
  await person.browser.get(await address());
  await person.consent();
  return person;
}

const spread = (panels) =>
  Math.max(...panels.map(({ frame }) => frame)) - Math.min(...panels.map(({ frame }) => frame));
const waitForFailure = (person) => person.waitFor(/ClipFailed.*ready/);

// From now on, the bars of every video at each of the page's frames. A screenshot is too slow to catch the start.
function filmVideos(person) {
  return person.run(() => {
    const canvas = new OffscreenCanvas(320, 1).getContext("2d", { willReadFrequently: true });
    const row = (video) => {
      canvas.drawImage(video, 0, 0, 320, 1);
      return Array.from(canvas.getImageData(0, 0, 320, 1).data.filter((_, index) => index % 80 === 40));
    };
    window.film = [];
    const take = () => {
      const videos = Array.from(document.querySelectorAll(".clips:not(.unseen) video"));
      if (videos.length > 0 && window.film.length < 60) window.film.push(videos.map(row));
      requestAnimationFrame(take);
    };
    take();
  });
}

test("each panel plays the clip that its vote names, in step with the others", async (t) => {
  const choice = '[[trial]]\nprompt = "Which?"\nvary = { stimulus = ["ant", "bee", "cod"] }\nrepeat = 2';
  const lab = labWith(t, ["mp4", "webm", "mp4"], choice, { wait: 3 });
  const person = await begin(t, lab);
  await filmVideos(person);
  const seen = [];
  while (await reachTrial(person, seen.length)) {
    await person.waitFor(/^Trial.*ready/);
    const film = await person.run(() => window.film.splice(0, 60, ...Array(60).fill([])));
    const start = film.map((videos) => videos.map((row) => readBars((share) => row[Math.floor(16 * share)] > 128)));
    assert.ok(
      start[0].every(({ frame }) => frame <= 1),
      JSON.stringify(start[0]),
    );
    const gaps = start.map(spread);
    assert.ok(gaps.find((_, index) => start[index].some(({ frame }) => frame > 0)) <= 1, `at the start: ${gaps}`);
    assert.ok(gaps.toSorted((a, b) => a - b)[gaps.length >> 1] <= 1, `after the start: ${gaps}`);

    const panels = await readPanels(person);
    assert.ok(spread(panels) <= 1, JSON.stringify(panels));
    assert.ok(panels[0].frame >= 3 * FPS - 2, `the wait was over at frame ${panels[0].frame}`);
    const controls = () => Array.from(document.querySelectorAll("video"), (video) => [video.muted, video.controls]);
    assert.deepEqual(await person.run(controls), Array(3).fill([true, false]));
    await person.checkAccessibility();
    seen.push(panels);
    await person.press(String(seen.length + 1), ENTER);
    await person.waitFor(new RegExp(`^\\w+\\S* ${seen.length} `));
    await person.run(() => (window.film = []));
  }

  const votes = lab.votes();
  assert.deepEqual(votes.map((vote) => vote.clip).toSorted(), ["scene-1", "scene-2"]);
  for (const [index, vote] of votes.entries()) {
    const panels = seen[index];
    assert.deepEqual(
      vote.options.split("|"),
      Array.from(panels, ({ level }) => NAMES[level]),
    );
    assert.deepEqual(
      Array(3).fill(vote.clip),
      Array.from(panels, ({ scene }) => `scene-${scene}`),
    );
    assert.equal(vote.choice, NAMES[panels[index + 1].level]);
    assert.equal(vote.late_frames, "");
    const counted = Number(vote.video_frames_shown) + Number(vote.video_frames_dropped);
    assert.ok(counted > 3 * 2 * FPS && Number(vote.video_frames_shown) <= 3 * 8 * FPS + 3, JSON.stringify(vote));
  }
  const requested = await person.run(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.doesNotMatch(requested.join(" "), /ant|cod|scene|mp4|webm/);
});

test("a stall pauses every panel, and the wait counts only played time", async (t) => {
  const lab = labWith(t, ["mp4", "mp4"], PAIRS, { wait: 4 });
  const person = await begin(t, lab);
  await reachTrial(person, 0);
  // As a decoder that has stopped would.
  await person.run(() => Object.assign(document.querySelector("video"), { play: async () => {} }).pause());
  await sleep(1000);
  const stalled = await readPanels(person);
  assert.equal(stalled[0].level + stalled[1].level, 3, "both show during the wait");
  await sleep(3500);
  assert.deepEqual(await readPanels(person), stalled);
  assert.match(await person.screen(), /^Trial.*guarded/);
  await person.run(() => delete document.querySelector("video").play);
  await person.waitFor(/^Trial.*ready/);
  const panels = await readPanels(person);
  assert.ok(spread(panels) <= 1 && panels[0].frame >= 4 * FPS - 2, JSON.stringify(panels));
  await person.press("1", ENTER);
  await reachTrial(person, 1);
  assert.ok(Number(lab.votes()[0].paused_ms) > 4000, JSON.stringify(lab.votes()));
});

test("a stored clip that is cut short takes no vote and loses none, and the trial goes on once it is whole", async (t) => {
  const rating =
    '[[trial]]\nkind = "rating"\nprompt = "How?"\nscale = ["No", "Yes"]\nvary = { stimulus = ["ant", "bee"] }';
  const lab = labWith(t, ["mp4", "mp4"], `${rating}\nrepeat = 2`);
  const person = await begin(t, lab);
  await reachTrial(person, 0);
  const folder = path.join(lab.folder, "results/test/media");
  const stored = fs
    .readdirSync(folder)
    .map((name) => [path.join(folder, name), fs.readFileSync(path.join(folder, name))]);
  // The page has the second trial's file by now.
  await person.waitFor(/^Trial.*ready/);
  // The server would store the study's own files again.
  const move = (from, to) =>
    NAMES.slice(1, 3).forEach((name) => fs.renameSync(`${lab.folder}/${name}${from}`, `${lab.folder}/${name}${to}`));
  move("", "-away");
  for (const [file, bytes] of stored) fs.writeFileSync(file, bytes.subarray(0, bytes.length >> 1));
  await answer(person, 0, "1");
  await answer(person, 1, "2");
  await waitForFailure(person);
  await person.checkAccessibility();
  await person.press("1");
  assert.deepEqual(
    Array.from(lab.votes(), (vote) => vote.position),
    ["1", "1"],
  );
  move("-away", "");
  await person.choose("Try again");
  await answer(person, 2, "1");
  await answer(person, 3, "2");
  await person.waitFor(/^Farewell/);
  assert.deepEqual(
    Array.from(lab.votes(), (vote) => vote.rating),
    ["1", "2", "1", "2"],
  );
});

for (const extension of ["mp4", "webm"])
  test(`a clip that fails midway takes no vote, even one that was selected (${extension})`, async (t) => {
    const lab = labWith(t, [extension, extension], PAIRS, { wait: 1, seconds: 12 });
    breakSecondHalf(path.join(lab.folder, `bee/scene-2.${extension}`));
    const person = await begin(t, lab);
    await reachTrial(person, 0);
    await person.waitFor(/^Trial.*ready/);
    assert.equal((await readPanels(person))[0].scene, 1, "the seed is to put the sound scene first");
    await answer(person, 0, "2");
    await person.waitFor(/^Trial 1 .*ready/);
    await person.press("1");
    await waitForFailure(person);
    assert.deepEqual(
      Array.from(lab.votes(), (vote) => [vote.clip, vote.position]),
      [["scene-1", "2"]],
    );
    await until(
      () => "the researcher to be told",
      async () => /could not show.*scene-2/.test(await (await fetch(lab.dashboard)).text()),
    );
    await person.choose("Try again");
    await reachTrial(person, 1);
    assert.equal(await person.run(() => document.querySelectorAll(".trial input:checked").length), 0);
  });

test("a download that is cut goes on from there, and the trial waits for all of it", async (t) => {
  const lab = labWith(t, ["mp4", "mp4"], PAIRS);
  const ranges = [];
  const proxy = http.createServer((request, reply) => {
    const { method, headers, url } = request;
    const forward = http.request({ host: "127.0.0.1", port: lab.port, path: url, method, headers }, (response) => {
      reply.writeHead(response.statusCode, response.headers);
      const isCut = url === "/clip/0/1" && ranges.push(headers.range) === 1;
      if (!isCut) return response.pipe(reply);
      response.once("data", (bytes) =>
        reply.write(bytes.subarray(0, 1000), () => sleep(300).then(() => reply.destroy())),
      );
    });
    request.pipe(forward.on("error", () => reply.destroy()));
  });
  t.after(() => proxy.close().closeAllConnections());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const person = await begin(t, lab, () => `http://127.0.0.1:${proxy.address().port}/`);
  await reachTrial(person, 0);
  await person.waitFor(/^Trial.*ready/);
  const panels = await readPanels(person);
  assert.deepEqual(ranges, [undefined, "bytes=1000-"]);
  assert.ok(spread(panels) <= 1 && panels[0].level + panels[1].level === 3, JSON.stringify(panels));
});

test("a browser that cannot play the clips says so before consent", async (t) => {
  const [lab, person] = [labWith(t, ["mp4", "webm"], PAIRS, { seconds: 1 }), await Person.arrive(t)];
  await lab.serve();
  // A browser with no H.264, such as some on Linux.
  const proxy = http.createServer(async (request, reply) => {
    const body = request.method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const headers = { "content-type": request.headers["content-type"] ?? "" };
    const response = await fetch(new URL(request.url, lab.url), { method: request.method, body, headers });
    const lack = 'HTMLMediaElement.prototype.canPlayType = (type) => (type.includes("avc1") ? "" : "probably");\n';
    reply.writeHead(response.status, { "content-type": response.headers.get("content-type") ?? "" });
    reply.write(request.url.includes("main.js") ? lack : "");
    reply.end(Buffer.from(await response.arrayBuffer()));
  });
  t.after(() => proxy.close().closeAllConnections());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  await person.browser.get(`http://127.0.0.1:${proxy.address().port}/`);
  await person.waitFor(/^Introduction.*ready/);
  await person.press(ENTER);
  await person.waitFor(/^Consent.*NoVideo/);
  assert.match(await person.text(), /cannot play the study's videos/);
  assert.equal(await person.run(() => document.querySelectorAll(".page button, .page input").length), 0);
  assert.deepEqual(lab.sessions(), []);
});

test("images and videos show beside a model, each in its own panel", async (t) => {
  const stimuli = ["ant", "bee", "cod", "boids"];
  const trial = `[stimulus.boids]\namount = 5\n[[trial]]\nprompt = "Which?"\nvary = { stimulus = ${JSON.stringify(stimuli)} }`;
  const lab = labWith(t, ["png", "webp", "mp4"], trial);
  const person = await begin(t, lab);
  await reachTrial(person, 0);
  await person.waitFor(/^Trial.*ready/);
  const panels = await readPanels(person);
  await person.press("4", ENTER);
  await person.waitFor(/^Farewell/);
  const [vote] = lab.votes();
  assert.deepEqual(
    vote.options.split("|"),
    Array.from(panels, ({ level }) => NAMES[level] || "boids"),
  );
  lab.run("replay", "WEB001", "1", "--check");
});
