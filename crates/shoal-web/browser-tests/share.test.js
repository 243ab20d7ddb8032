// From the window to a link and on to a report, with no command typed.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { Jatos } from "./jatos.js";
import { Lab } from "./lab.js";
import { ENTER, Person, until } from "./person.js";
import { openWindow } from "./window.js";

const STUDY = `[plan]\nparticipants = 2\n[schedule]\npractice = false\n[display]\nmin_view_seconds = 0.3\nfixation_seconds = 0.2
[[trial]]\nprompt = "Which?"\nvary = { separation = [20, 60] }\nrepeat = 2`;

test("the window's link leads to votes and a report, also after a stop halfway", async (t) => {
  const [lab, person] = [new Lab(t, "thesis", STUDY), await Person.arrive(t)];
  const window = await openWindow(t, lab);
  await window.waitFor(/Start ready/);
  await window.press("Share a link");
  const [, link] = await window.waitFor(/Share (http\S+) finished=0/);
  await person.browser.get(link);
  await person.consent();
  await person.press(ENTER);
  await person.waitFor(/^Trial 0.*ready/);
  await person.press("1", ENTER);
  await person.waitFor(/^Trial 1.*ready/);
  await window.waitFor(/finished=0 under_way=1/);
  assert.equal(window.scan(), link);

  await window.press("Stop sharing");
  await window.press("Stop anyway");
  await window.waitFor(/Start ready/);
  await person.press("2", ENTER);
  await person.waitFor(/Server/);
  await window.press("Share a link");
  await person.waitFor(/^Farewell/);
  await window.waitFor(/finished=1 under_way=0/);

  await window.press("Open report");
  await until(
    () => "the report",
    () => window.read("opened"),
  );
  const report = new URL(window.read("opened"));
  assert.match(await (await fetch(report)).text(), /2 votes from 1 participant/);
  assert.equal(report.hostname, "127.0.0.1");
  assert.equal((await fetch(new URL(report.pathname, link))).status, 404);
  assert.deepEqual(
    lab.votes().map((vote) => `${vote.participant} ${vote.position}`),
    ["WEB001 1", "WEB001 2"],
  );
});

test("the window packs for JATOS, imports its results, and pays, renumbers and reports them", async (t) => {
  const [lab, person] = [new Lab(t, "thesis", `${STUDY}\n[online]\nid_parameter = "PID"`), await Person.arrive(t)];
  const [window, jatos] = [await openWindow(t, lab), await Jatos.start(t, lab)];
  await window.waitFor(/Start ready/);
  await window.press("JATOS…");
  await window.press("Pack for JATOS");
  await window.shows(/Wrote test.jzip/);
  const code = await jatos.host.upload(path.join(lab.folder, "test.jzip"));
  await person.browser.get(`${jatos.origin}/publix/${code}?PID=ann`);
  await person.consent();
  await person.press(ENTER);
  for (const answered of [0, 1]) {
    await person.waitFor(new RegExp(`^Trial ${answered}.*ready`));
    await person.press("2", ENTER);
  }
  await person.waitFor(/^Farewell/);
  await jatos.host.export(path.join(lab.folder, "collected.zip"));

  await window.press("JATOS…");
  await window.press("Import results…");
  await window.press(".*collected.zip");
  await window.press(".*Open");
  await window.shows(/Imported 1 new session/);
  await window.press("Ids to pay");
  await window.shows(/Copied 1 id /);
  assert.equal(window.clipboard(), "ann");
  await window.press("Renumber");
  await window.waitFor(/asking/);
  window.type("B007/\n");
  await window.shows(/participant id "B007\/"/);
  window.tool("xdotool", "key", "BackSpace");
  await window.press("Give the new id");
  await window.shows(/is now B007/);
  await window.press("Open report");
  await until(
    () => "the report",
    () => window.read("opened"),
  );
  assert.match(lab.read(path.relative(lab.folder, window.read("opened"))), /2 votes from 1 participant/);
  assert.deepEqual(
    lab.votes().map((vote) => `${vote.participant} ${vote.position}`),
    ["B007 2", "B007 2"],
  );
});
