// Whole sessions, in any browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Lab, recruiter } from "./lab.js";
import { BROWSER, ENTER, ESCAPE, Person, SPACE, TAB } from "./person.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const QUICK = "[display]\nmin_view_seconds = 1\nfixation_seconds = 0.2";
const SMALL = `${QUICK}\n[schedule]\npractice = false\n[[trial]]\nprompt = "Which?"\nvary = { speed = [1, 2] }\nrepeat = 2`;
const MIXED = `${QUICK}
[schedule]
practice = false
attention_checks = 1
[between]
shape = ["fish", "swimmer"]
[stimulus.real]
tracks = "tracks/simulated-stand-in.csv"
[stimulus.tetra]
model = "burst-coast"
[[trial]]
prompt = "Which ${MARKUP}?"
vary = { separation = [20, 40, 60, 80, 100] }
fixed = { amount = 100 }
[[trial]]
kind = "pair"
prompt = "Which of the two?"
vary = { speed = [1, 3] }
[[trial]]
id = "rate"
kind = "rating"
prompt = "How real?"
vary = { amount = [5, 20] }
scale = ["Not at all", "", "Somewhat", "", "Completely"]
[[trial]]
id = "turing"
kind = "detect"
prompt = "Which are real?"
real = "real"
vary = { stimulus = ["tetra"] }
feedback = true
[[trial]]
id = "best"
kind = "search"
prompt = "Which is best?"
search = { separation = [20, 100], heading_noise = [0, 90] }
panels = 3
repeat = 1
[[question]]
id = "age"
prompt = "How old are you?"
min = 18
max = 99
[[question]]
id = "games"
prompt = "Do you play?"
options = ["No", "${MARKUP}"]
[[question]]
id = "sure"
when = "best"
prompt = "How sure are you?"
scale = ["Guessing", "", "Certain"]
required = true
[[question]]
id = "cues"
when = "after"
type = "several"
prompt = "What did you go by?"
options = ["Speed", "Spacing", "Turns"]
[[question]]
id = "more"
when = "after"
prompt = "Anything else?"`;

test("a mixed study outlasts a reload and a dropped connection, and its votes replay", async (t) => {
  const [site, person] = [await recruiter(t), await Person.arrive(t)];
  const lab = new Lab(t, "turing", `${site.section}${MIXED}`);
  await lab.serve();
  await person.browser.get(`${lab.url}?PID=5f3abc?STUDY_ID=1`);
  const typed = `${MARKUP} åäö, "so"`;
  const replies = [
    () => person.press("4", "2", ENTER),
    () => person.press("2", ENTER),
    async () => void (await person.click(".page .scale label", 2), await person.choose("Continue")),
    () => person.press(TAB, SPACE, "3", ENTER),
    async () => void (await (await person.find("textarea")).sendKeys(typed), await person.press(TAB, ENTER)),
  ];
  const selections = [];
  for (let screen = await person.consent(); !screen.startsWith("Farewell"); screen = await person.waitForNext(screen)) {
    assert.equal(await person.run(() => document.querySelectorAll("img").length), 0);
    if (!screen.startsWith("Trial")) {
      await person.checkAccessibility();
      await (replies[/^Question\((\d)/.exec(screen)?.[1]] ?? (() => person.press(ENTER)))();
      continue;
    }
    if (selections.length === 1) {
      await person.browser.navigate().refresh();
      await person.claim();
      for (let now = await person.waitFor(/^Notice\(Resume\) 1.*ready/); now !== screen;) {
        await person.press(ENTER);
        now = await person.waitForNext(now);
      }
    }
    selections.push(1 + (selections.length % 2));
    await person.click(".trial label", selections.at(-1) - 1);
    await person.photograph("selected");
    if (selections.length === 3) await lab.kill();
    await person.choose("Confirm");
    if (selections.length === 3) {
      await person.waitFor(/^Trial 2 .*Server/);
      assert.match(await person.text(), /keep this page open/);
      assert.equal(lab.votes().length, 2);
      await lab.serve();
      await person.waitFor(/^\S+.* 3 /);
    }
  }
  await person.checkAccessibility();
  const fetched = await person.run(() => performance.getEntriesByType("resource").map((entry) => entry.name));
  assert.ok(fetched.length > 3 && fetched.every((url) => url.startsWith(lab.url)), fetched.join());
  const ownLink = await (await person.find(".own-link span")).getText();
  await person.choose("Finish and return");
  await person.waitForAddress(`${site.url}/finish?code=5f3abc`);

  const votes = lab.votes();
  assert.deepEqual(
    votes.map((vote) => Number(vote.rating || vote.position)),
    selections,
  );
  assert.deepEqual([...new Set(votes.map((vote) => vote.kind))].sort(), [
    "choice",
    "detect",
    "pair",
    "rating",
    "search",
  ]);
  assert.deepEqual(
    votes.map((vote) => vote.gap_seconds !== ""),
    votes.map((_, index) => index === 1),
  );
  assert.equal(votes.find((vote) => vote.kind === "search").asked_sure, "3");
  for (const vote of votes) {
    const given = ["age", "games", "cues", "more"].map((id) => vote[`background_${id}`]);
    assert.deepEqual(given, ["42", MARKUP, "Speed|Turns", typed]);
    assert.deepEqual([vote.venue, vote.browser, vote.device], ["online", BROWSER, "computer"]);
    assert.ok(vote.frames_shown > 3 && vote.response_ms >= 1000 && vote.panel_width_px >= 200);
    assert.ok(vote.hash_tick - vote.start_tick >= 60);
    lab.run("replay", "WEB001", vote.trial_index, "--check");
  }
  assert.equal(lab.run("payments", "--finished"), "5f3abc\n");
  await person.browser.get(lab.dashboard);
  await person.click("option", 1);
  await (await person.find("[name=why]")).sendKeys(MARKUP, ENTER);
  await person.waitForAddress(`${lab.dashboard}#excluded`);
  assert.equal(await (await person.find("bdi")).getText(), MARKUP);
  await person.photograph("dashboard");
  await person.checkAccessibility();

  await person.browser.get(ownLink);
  await person.claim();
  await person.waitFor(/^Farewell\(Finished\).*ready/);
  assert.match(await person.text(), /Finish and return/);
  await person.choose("Erase my answers");
  await person.waitFor(/Leaving.*ready/);
  await person.choose("Erase my answers");
  await person.waitFor(/^Farewell\(PartlyErased\)/);
  assert.deepEqual([lab.sessions(), lab.run("payments", "--finished")], [[], ""]);
});

test("declining stores nothing, and a vote outlasts a tab that is closed offline", async (t) => {
  const [site, person] = [await recruiter(t), await Person.arrive(t)];
  const lab = new Lab(t, "thesis", `${site.section}${SMALL}`);
  await lab.serve();
  await person.browser.get(`${lab.url}?PID=a`);
  await person.waitFor(/^Introduction.*ready/);
  await person.checkAccessibility();
  await person.choose("Continue");
  await person.waitFor(/^Consent.*ready/);
  await person.checkAccessibility();
  assert.equal(await (await person.find(".page a")).getAttribute("href"), "https://lab.example/privacy");
  await person.resize(900, 300);
  await person.waitFor(/Room/);
  await person.resize(1280, 860);
  await person.waitFor(/^Consent 0 None None ready/);
  await person.press("1", "2", ENTER);
  await person.choose("I do not want to take part");
  await person.waitFor(/^Farewell\(NothingStored\).*ready/);
  assert.deepEqual([lab.sessions(), await person.run(() => localStorage.length)], [[], 0]);
  await person.press(ENTER);
  await person.waitForAddress(`${site.url}/decline?code=a`);

  await person.browser.get(`${lab.url}?PID=a`);
  await person.consent();
  await person.press(ENTER);
  await person.waitFor(/^Trial 0.*ready/);
  await lab.kill();
  await person.press("2", ENTER);
  await person.waitFor(/Server/);
  await person.browser.get("about:blank");
  await lab.serve();
  await person.browser.get(`${lab.url}?PID=a`);
  await person.claim();
  await person.waitFor(/^Notice\(Resume\) 1.*ready/);
  assert.deepEqual(
    lab.votes().map((vote) => vote.position),
    ["2"],
  );

  await person.press(ESCAPE);
  await person.waitFor(/Leaving.*ready/);
  await person.choose("Leave, and keep my answers");
  await person.waitFor(/^Farewell\(Kept\).*ready/);
  await person.press(ENTER);
  await person.waitForAddress(`${site.url}/leave?code=a`);
  assert.equal(lab.votes()[0].session_status, "left");
});

test("another tab pauses the trial, and so does a window that is too small", async (t) => {
  const [lab, person] = [new Lab(t, "thesis", SMALL), await Person.arrive(t)];
  await lab.serve();
  await person.browser.get(lab.url);
  await person.consent();
  await person.press(ENTER);
  await person.waitFor(/^Trial 0.*ready/);
  const tab = await person.browser.getWindowHandle();
  await person.browser.switchTo().newWindow("tab");
  await sleep(1500);
  await person.browser.close();
  await person.browser.switchTo().window(tab);
  await person.waitFor(/^Trial 0 None.*ready/);
  await person.resize(900, 300);
  await person.waitFor(/TooSmall/);
  await person.resize(1280, 860);
  await person.waitFor(/^Trial 0 None.*ready/);
  await person.press("1", ENTER);
  await person.waitFor(/^Trial 1/);
  const [vote] = lab.votes();
  assert.ok(vote.focus_losses >= 1 && vote.paused_ms >= 1000 && vote.resizes >= 2, JSON.stringify(vote));
  lab.run("replay", "WEB001", "1", "--check");
});
