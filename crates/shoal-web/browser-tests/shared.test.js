// One browser, and several people who use it in turn.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { Lab, recruiter } from "./lab.js";
import { ENTER, Person, until } from "./person.js";

const SMALL = `[display]\nmin_view_seconds = 0.5\nfixation_seconds = 0.2\n[schedule]\npractice = false
[[trial]]\nprompt = "Which?"\nvary = { speed = [1, 2] }\nfixed = { amount = 5 }\nrepeat = 2`;

async function begin(person) {
  await person.consent();
  await person.press(ENTER);
}

async function goOn(person, index) {
  await person.claim(index);
  await person.waitFor(/^Notice\(Resume.*ready/);
  await person.press(ENTER);
  await person.waitFor(/^Notice\(Instructions.*ready/);
  await person.press(ENTER);
}

async function vote(person, trial, key) {
  await person.waitFor(new RegExp(`^Trial ${trial} None None ready`));
  await person.press(key, ENTER);
  await person.waitFor(new RegExp(`^\\S+ ${trial + 1} `));
}

async function erase(person, naming) {
  await person.waitFor(/^Farewell\(Finished.*ready/);
  await person.choose("Erase my answers");
  await person.waitFor(/Leaving.*ready/);
  assert.match(await person.text(), naming);
  await person.choose("Erase my answers");
  await person.waitFor(/^Farewell\(PartlyErased.*ready/);
}

// Closes the tab, and opens the address in a new one.
async function reopen({ browser }, address) {
  const old = await browser.getWindowHandle();
  await browser.switchTo().newWindow("tab");
  const fresh = await browser.getWindowHandle();
  await browser.switchTo().window(old);
  await browser.close();
  await browser.switchTo().window(fresh);
  await browser.get(address);
}

// A new tab lacks the focus, and the click that brings it presses nothing.
async function returnToRecruiter(person, site) {
  await person.click(".page h1");
  await until(
    () => "the recruiter's site",
    async () => {
      await person.run(() => document.querySelector(".page .main")?.click());
      return (await person.browser.getCurrentUrl()) === `${site.url}/finish?code=a`;
    },
  );
}

const votes = (lab) => lab.votes().map((row) => `${row.participant} ${row.position}`);
const buttons = (person) => person.run(() => document.querySelectorAll(".page button").length);

test("each of two people comes back to their own session, and erases only their own", async (t) => {
  const [lab, person] = [new Lab(t, "thesis", SMALL), await Person.arrive(t)];
  await lab.serve();
  await person.browser.get(lab.url);
  await begin(person);
  // The first person's answer is still unsent when they close the tab.
  await person.waitFor(/^Trial 0.*ready/);
  await lab.kill();
  await person.press("1", ENTER);
  await person.waitFor(/Server/);
  await reopen(person, "about:blank");
  await lab.serve();

  await person.browser.get(lab.url);
  await person.waitFor(/^Claim ready/);
  await person.checkAccessibility();
  await person.press(ENTER, "1");
  await until(
    () => "the unsent answer",
    () => votes(lab).length === 1,
  );
  await person.disown();
  await begin(person);
  await vote(person, 0, "2");
  await reopen(person, lab.url);
  await person.waitFor(/^Claim ready/);
  assert.equal(await buttons(person), 4);
  await goOn(person, 0);
  await vote(person, 1, "2");
  assert.match(await person.waitFor(/^Farewell.*ready/).then(() => person.text()), /WEB002/);
  assert.deepEqual(votes(lab), ["WEB001 1", "WEB002 2", "WEB002 2"]);
  await erase(person, /begun on .*\d\d:\d\d/);
  // Being asked has left no mark on the first person's session.
  assert.doesNotMatch(lab.read(`results/test/sessions/WEB001/events.jsonl`), /resumed/);

  await reopen(person, lab.url);
  await person.waitFor(/^Claim ready/);
  assert.equal(await buttons(person), 3);
  await goOn(person, 0);
  await vote(person, 1, "1");
  await person.waitFor(/^Farewell.*ready/);
  assert.deepEqual(votes(lab), ["WEB001 1", "WEB001 1"]);

  // The last screen greets nobody: not after a reload, after Back, or in a new tab.
  await person.browser.navigate().refresh();
  await person.claim();
  await person.waitFor(/^Farewell\(Finished.*ready/);
  await person.browser.get(lab.dashboard);
  await person.browser.navigate().back();
  await person.waitFor(/^Claim ready/);
  await reopen(person, lab.url);
  await person.waitFor(/^Introduction/);
  assert.equal(await person.run(() => localStorage.length), 0);
});

test("someone who has finished is not offered another's session as their own, and can copy their link", async (t) => {
  const [lab, person] = [new Lab(t, "thesis", SMALL), await Person.arrive(t)];
  await lab.serve();
  await person.browser.get(lab.url);
  await begin(person);
  await vote(person, 0, "1");
  await reopen(person, lab.url);
  await person.disown();
  await begin(person);
  await vote(person, 0, "2");
  await vote(person, 1, "2");
  await person.waitFor(/^Farewell.*ready/);
  await person.browser.navigate().refresh();
  await person.waitFor(/^Claim ready/);
  assert.match(await person.text(), /ended\)\s+That was me \(.*unfinished/);
  await person.claim();
  await person.waitFor(/^Farewell.*ready/);

  assert.equal(await person.run(() => document.querySelectorAll(".own-link a").length), 0);
  // As on plain http.
  await person.run(() => void delete Navigator.prototype.clipboard);
  await person.choose("Copy the link");
  assert.match(await person.text(), /Copied/);
  await person.run(() => document.body.appendChild(document.createElement("input")).focus());
  await person.browser.actions().keyDown(Key.CONTROL).sendKeys("v").keyUp(Key.CONTROL).perform();
  assert.match(await person.run(() => document.activeElement.value), /^http:\S+#[0-9a-f]{32}$/);
  await person.choose("Finish");
  await person.waitFor(/^Done/);

  await person.browser.navigate().refresh();
  await person.waitFor(/^Claim ready/);
  assert.match(await person.text(), /Only unfinished[^]*\d:\d\d:\d\d.*unfinished, 1 of 2 answered/);
  await person.choose("I have already finished");
  await person.waitFor(/^AlreadyFinished ready/);
  assert.match(await person.text(), /nothing more to do/);
  await person.choose("Back");
  await goOn(person);
  assert.deepEqual(votes(lab), ["WEB001 1", "WEB002 2", "WEB002 2"]);
});

test("a consent that the server refuses leaves no session to claim", async (t) => {
  const [lab, person] = [new Lab(t, "thesis", SMALL), await Person.arrive(t)];
  await lab.serve();
  await person.browser.get(lab.url);
  await person.waitFor(/^Introduction.*ready/);
  await lab.kill();
  lab.write("text.md", "# Other words");
  await lab.serve();
  assert.match(await person.consent(), /^Introduction/);
  assert.equal(await person.run(() => localStorage.length), 0);
  await person.browser.navigate().refresh();
  await begin(person);
  await vote(person, 0, "1");
  assert.equal(await person.run(() => localStorage.length), 1);
});

test("a tab that was left open asks who is there", async (t) => {
  const [lab, person] = [new Lab(t, "thesis", SMALL), await Person.arrive(t)];
  await lab.serve();
  await person.browser.get(lab.url);
  await begin(person);
  await vote(person, 0, "1");
  await person.run(() => {
    const now = Date.now;
    Date.now = () => now() + 6 * 60_000;
  });
  await goOn(person);
  await person.waitFor(/^Trial 1/);

  // Someone else takes part in a second tab, and then finds the first.
  const first = await person.browser.getWindowHandle();
  await person.browser.switchTo().newWindow("tab");
  await person.browser.get(lab.url);
  await person.disown();
  await begin(person);
  await vote(person, 0, "2");
  await person.browser.close();
  await person.browser.switchTo().window(first);
  await goOn(person, 0);
  await vote(person, 1, "2");
  assert.deepEqual(votes(lab), ["WEB001 1", "WEB002 2", "WEB002 2"]);
});

test("a recruit keeps the completion link, and their address or own link opens nothing unasked", async (t) => {
  const [site, person] = [await recruiter(t), await Person.arrive(t)];
  const lab = new Lab(t, "thesis", `${site.section}${SMALL}`);
  lab.write("text.md", "# Consent\n\nWrite to fish@lab.example.");
  await lab.serve();
  const address = `${lab.url}?PID=a`;
  await person.browser.get(address);
  await begin(person);
  await vote(person, 0, "1");
  await reopen(person, address);
  await person.disown();
  await person.waitFor(/^Farewell\(NothingStored.*ready/);
  assert.match(await person.text(), /Open your own link again/);
  await person.browser.get(`${lab.url}?PID={{%PID%}}?PID=a`);
  await goOn(person);
  await vote(person, 1, "1");
  await person.waitFor(/^Farewell.*ready/);
  const ownLink = await (await person.find(".own-link span")).getText();

  await reopen(person, address);
  await person.waitFor(/^Farewell\(NothingStored.*ready/);
  assert.match(await person.text(), /nobody can take part twice[^]*Finish and return$/);

  await reopen(person, ownLink.slice(0, -3));
  await person.waitFor(/^DamagedLink ready/);
  assert.match(await person.text(), /damaged[^]*fish@lab.example/);
  await person.checkAccessibility();
  await reopen(person, ownLink.slice(0, -32));
  await person.waitFor(/^DamagedLink ready/);
  await reopen(person, ownLink.slice(0, -32) + "0".repeat(32));
  await person.claim();
  await person.waitFor(/^DamagedLink/);

  // As a mail program may leave it.
  await reopen(person, `${ownLink}).`);
  await person.waitFor(/^Claim ready/);
  assert.equal(await person.browser.getCurrentUrl(), lab.url);
  await person.claim();
  await erase(person, /WEB001/);
  assert.deepEqual([lab.sessions(), await person.run(() => localStorage.length)], [[], 0]);
  await returnToRecruiter(person, site);
  await reopen(person, address);
  await person.waitFor(/^Farewell\(NothingStored.*ready/);
  await returnToRecruiter(person, site);
});
