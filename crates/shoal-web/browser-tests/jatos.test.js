// A study on a JATOS server, from `shoal jatos pack` to the report. It needs zip and unzip.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Jatos } from "./jatos.js";
import { Lab, recruiter } from "./lab.js";
import { makeClips } from "./marked-clips.js";
import { ENTER, ESCAPE, Person } from "./person.js";

const QUICK = "[schedule]\npractice = false\n[display]\nmin_view_seconds = 0.2\nfixation_seconds = 0.1";
const PAIRS = `[flock]\namount = 5\n[[trial]]\nkind = "pair"\nprompt = "Which?"\nvary = { separation = [20, 60] }\nrepeat = 2`;
const study = (people, rest = PAIRS) => `[plan]\nparticipants = ${people}\n${QUICK}\n${rest}\n`;

async function published(t, rest) {
  const lab = new Lab(t, "thesis", rest);
  const jatos = await Jatos.start(t, lab);
  await jatos.publish();
  return [lab, jatos];
}

// As someone else, at another computer.
async function open(person, link) {
  await person.browser.get("about:blank");
  await person.browser.sendDevToolsCommand("Network.clearBrowserCookies");
  const origin = new URL(link).origin;
  await person.browser.sendDevToolsCommand("Storage.clearDataForOrigin", { origin, storageTypes: "local_storage" });
  await person.browser.get(link);
}

// Goes past any notice, and answers that trial.
async function vote(person, answered, key) {
  let screen = await person.waitFor(new RegExp(`^(Trial ${answered} None None|Notice.* None None) ready`));
  while (screen.startsWith("Notice")) {
    await person.press(ENTER);
    screen = await person.waitForNext(screen);
  }
  await person.press(key, ENTER);
  await person.waitFor(new RegExp(` ${answered + 1} None None`));
}

async function takePart(person, link, keys) {
  await open(person, link);
  await person.consent();
  for (const [answered, key] of keys.entries()) await vote(person, answered, key);
}

async function lastScreen(person, pattern = /^Farewell\(Finished.*ready/) {
  await person.waitFor(pattern);
  return person.text();
}

async function erase(person) {
  await person.choose("Erase my answers");
  await person.waitFor(/Leaving.*ready/);
  await person.choose("Erase my answers");
  await person.waitFor(/^Farewell\(PartlyErased/);
}

const idIn = (text) => text.match(/JATOS\d+/)[0];
const positions = (lab, id) => lab.votes().flatMap((row) => (row.participant === id ? row.position : []));

test("30 people finish through reloads and lost replies, with nothing lost or doubled", async (t) => {
  const site = await recruiter(t);
  const [lab, jatos] = await published(t, study(30) + site.section);
  let saves = 0;
  jatos.lose = ({ url }) => url.endsWith("resultData") && [null, "reply", null, null, "request"][++saves % 5];
  const [waiting, given] = [Array.from({ length: 30 }, (_, index) => index), new Map()];
  const browsers = await Promise.all([0, 1, 2].map(() => Person.arrive(t)));
  const work = async (person) => {
    for (let number; (number = waiting.shift()) !== undefined;) {
      const [link, keys] = [`${jatos.link}?PID=p${number}`, [number & 1, (number >> 1) & 1].map((bit) => `${bit + 1}`)];
      await takePart(person, link, keys.slice(0, 1));
      if (number % 3 < 2) {
        await (number % 3 ? person.browser.get(link) : person.browser.navigate().refresh());
        await person.claim();
      }
      await vote(person, 1, keys[1]);
      given.set(idIn(await lastScreen(person)), [`p${number}`, keys]);
      await person.press(ENTER);
      await person.waitForAddress(`${site.url}/finish?code=p${number}`);
    }
  };
  await Promise.all(browsers.map(work));
  await open(browsers[0], `${jatos.link}?PID=late`);
  assert.match(await lastScreen(browsers[0], /^Farewell.*ready/), /is full.*only noted that your link was opened/s);

  assert.match(await jatos.bringHome(), /^Imported 30 new sessions into .*\nThe plan has 30 of its 30 [^\n]*\n$/);
  const [votes, payments] = [lab.votes(), lab.run("payments")];
  assert.equal(votes.length, 60);
  for (const [id, [recruit, keys]] of given) {
    assert.deepEqual(
      votes.flatMap((row) => (row.participant === id ? row.position : [])),
      keys,
    );
    assert.match(payments, new RegExp(`^${recruit},${id},`, "m"));
  }
  const slots = [...new Set(votes.map((row) => Number(row.slot)))].sort((one, other) => one - other);
  assert.deepEqual(
    slots,
    Array.from({ length: 30 }, (_, index) => index + 1),
  );
  assert.equal(votes.filter((row) => row.gap_seconds).length, 20);
  assert.match(await jatos.bringHome(), /^Imported 0 new sessions .* Already there: 30\./);
  assert.deepEqual(lab.votes(), votes);
  for (const id of given.keys()) lab.run("replay", "--check", id, "2");
  assert.match(lab.run("report"), /30 participants/);
});

test("a drop-out's slot is used again, and an excluded person's after the next upload", async (t) => {
  const [[lab, jatos], person] = [await published(t, `${study(2)}[online]\nidle_minutes = 1`), await Person.arrive(t)];
  await takePart(person, jatos.link, ["1", "1"]);
  const first = idIn(await lastScreen(person));
  await takePart(person, jatos.link, ["2"]);
  // A clock that is an hour ahead frees no place.
  const source = "{ const now = Date.now; Date.now = () => now() + 3_600_000; }";
  await person.browser.sendDevToolsCommand("Page.addScriptToEvaluateOnNewDocument", { source });
  await open(person, jatos.link);
  assert.match(await lastScreen(person, /^Farewell.*ready/), /is full/);
  await sleep(73_000);
  await takePart(person, jatos.link, ["2", "1"]);
  await lastScreen(person);
  await jatos.bringHome();
  assert.deepEqual(
    lab.votes().map((row) => row.slot),
    ["1", "1", "2", "2", "2"],
  );
  assert.ok(Math.abs(Date.parse(lab.votes().at(-1).timestamp) - Date.now()) < 60_000);

  lab.run("exclude", first, "--why", "A test");
  lab.write("text.md", "# Other words");
  assert.match(await jatos.bringHome(), /pack and upload the study once more/);
  assert.match(await jatos.publish(), /1 of the plan's 2 places/);
  await takePart(person, jatos.link, ["1", "2"]);
  const last = idIn(await lastScreen(person));
  await open(person, jatos.link);
  assert.match(await lastScreen(person, /^Farewell.*ready/), /is full/);
  assert.match(await jatos.bringHome(), /The plan has 2 of its 2/);
  assert.equal(lab.votes().find((row) => row.participant === last).slot, "1");
  assert.match(lab.read(`results/test/sessions/${last}/consent.md`), /Other words.*JATOS server, which sets cookies/s);
});

test("whoever erases is never imported again, whether they do so at once or by their link", async (t) => {
  const [[lab, jatos], person] = [await published(t, study(3)), await Person.arrive(t)];
  await takePart(person, jatos.link, ["1", "2"]);
  const finisher = idIn(await lastScreen(person));
  const [ownLink] = (await person.text()).match(/http\S+/);
  await person.press(ENTER);
  await person.waitFor(/^Done/);
  assert.equal(await person.run(() => localStorage.length), 0);

  await takePart(person, jatos.link, ["2"]);
  await jatos.bringHome("early.zip");
  assert.equal(lab.votes().length, 3);
  await person.waitFor(/^Trial 1 .*ready/);
  await person.press(ESCAPE);
  await person.waitFor(/Leaving.*ready/);
  await person.choose("Leave, and erase my answers");
  assert.match(await lastScreen(person, /^Farewell\(PartlyErased.*ready/), /will not be used/);
  assert.match(await jatos.bringHome(), /Asked to be erased.*JATOS\d+.*JATOS\d+: result ID \d+\n/s);
  assert.deepEqual(positions(lab, finisher), ["1", "2"]);
  assert.equal(lab.votes().length, 2);
  const stored = execFileSync("unzip", ["-p", path.join(lab.folder, "results.zip"), "*data.txt"], { encoding: "utf8" });
  assert.equal(stored.match(/Answer/g).length, 2);

  await person.browser.switchTo().newWindow("tab");
  await open(
    person,
    ownLink.replace(/-(.)/, (_, digit) => (digit === "0" ? "-1" : "-0")),
  );
  await person.claim();
  await person.waitFor(/^DamagedLink/);
  await open(person, ownLink);
  await person.claim();
  assert.match(await lastScreen(person, /^Farewell.*ready/), new RegExp(finisher));
  await erase(person);
  assert.match(await jatos.bringHome(), new RegExp(`${finisher}: result ID \\d+, \\d+`));
  lab.say("jatos", "import", "early.zip");
  assert.deepEqual(lab.sessions(), []);
});

test("a new question spares someone who is under way, and an erasure that fails is sent again", async (t) => {
  const [[lab, jatos], person] = [await published(t, study(3, `${PAIRS}\n`)), await Person.arrive(t)];
  await takePart(person, jatos.link, ["2"]);
  lab.write("experiment.toml", `${lab.read("experiment.toml")}[[question]]\nid = "age"\nprompt = "Age?"`);
  const link = jatos.link;
  await jatos.publish();
  await person.browser.get(link);
  await person.claim();
  await vote(person, 1, "1");
  const id = idIn(await lastScreen(person));
  await jatos.bringHome();
  assert.deepEqual(positions(lab, id), ["2", "1"]);

  await person.browser.navigate().refresh();
  await person.claim();
  await lastScreen(person);
  const failures = ["request"];
  jatos.lose = ({ url }) => url.endsWith("resultData") && failures.pop();
  await erase(person);
  assert.match(await jatos.bringHome(), new RegExp(`Asked to be erased.*${id}`));
});

const skip = Jatos.isReal && "a real server has Run only for someone who is signed in";
test("the researcher's own run needs no id, takes no place, and is imported as simulated", { skip }, async (t) => {
  const [[lab, jatos], person] = [
    await published(t, `${study(1)}[online]\nid_parameter = "PID"`),
    await Person.arrive(t),
  ];
  await takePart(person, `${jatos.origin}/publix/Jatos`, ["1", "1"]);
  assert.match(await lastScreen(person), /TRY1/);
  assert.match(await person.run(() => document.querySelector(".badge").innerText), /simulated/);
  await takePart(person, `${jatos.link}?from=list?PID=ann`, ["2", "2"]);
  await lastScreen(person);
  await person.browser.get(`${jatos.link}?PID=ANN`);
  assert.match(await lastScreen(person, /^Farewell\(NothingStored/), /nobody can take part twice/);
  await jatos.bringHome();
  const facts = (...args) => lab.votes(...args).map((row) => `${row.participant} ${row.simulated}`);
  assert.deepEqual(facts(), ["JATOS2 false", "JATOS2 false"]);
  assert.deepEqual(facts("--results", "results/test-simulated"), ["TRY1 true", "TRY1 true"]);
});

test("videos, a recording and typed answers come home and replay, though the page's files fail once", async (t) => {
  const rest = `[stimulus.ant]\nvideo = "ant"\n[stimulus.bee]\nvideo = "bee"
[stimulus.real]\ntracks = "tracks/simulated-stand-in.csv"\n[stimulus.tetra]\nmodel = "burst-coast"
[[trial]]\nkind = "pair"\nprompt = "Which?"\nvary = { stimulus = ["ant", "bee"] }\nrepeat = 1
[[trial]]\nid = "turing"\nkind = "detect"\nprompt = "Which?"\nreal = "real"\nvary = { stimulus = ["tetra"] }\nrepeat = 1
[[question]]\nid = "why"\nprompt = "Why?"\nwhen = "after"`;
  const [lab, person] = [new Lab(t, "turing", study(2, rest)), await Person.arrive(t)];
  for (const [index, name] of ["ant", "bee"].entries())
    makeClips(path.join(lab.folder, name), "mp4", index + 1, { seconds: 3 });
  const jatos = await Jatos.start(t, lab);
  await jatos.publish();
  const unreliable = new Set(["jatos.js", "initData", "study.json", "jatos-host.js", "1.json", "1-0.reel"]);
  if (Jatos.isReal) unreliable.add("jquery-3.7.1.min.js");
  jatos.lose = ({ url }) => unreliable.delete(path.basename(url)) && "request";
  await takePart(person, jatos.link, ["2", "1"]);
  assert.equal(unreliable.size, 0);
  await person.waitFor(/^Question.*ready/);
  await jatos.bringHome();
  await person.press(..."På 鱼");
  await person.click(".page .main");
  const id = idIn(await lastScreen(person));
  await person.browser.navigate().refresh();
  await person.claim();
  await lastScreen(person);

  assert.match(await jatos.bringHome(), /Added to 1 earlier session/);
  assert.deepEqual(positions(lab, id), ["2", "1"]);
  assert.equal(lab.votes()[0].background_why, "På 鱼");
  for (const trial of ["1", "2"]) lab.run("replay", "--check", id, trial);
});
