// The Windows build under Wine, from its installer on. `.ci/windows` runs this, and names INSTALLER.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { Lab, SHOAL } from "./lab.js";
import { ENTER, Person } from "./person.js";
import { openWindow } from "./window.js";

const STUDY = `backups = ["säkerhets kopia"]\n[plan]\nparticipants = 4\n[schedule]\npractice = false
[display]\nmin_view_seconds = 0.3\nfixation_seconds = 0.2\n[flock]\namount = 10
[[trial]]\nprompt = "Which?"\nvary = { separation = [20, 60] }\nrepeat = 2`;
const { WINEPREFIX, WINEDEBUG, LANG, INSTALLER } = process.env;

// With no pipes, which Wine's own server would hold open.
const wine = (...args) => execFileSync("wine", args, { stdio: "ignore" });
const stopWine = () => execFileSync("sh", ["-c", "wineserver --kill; wineserver --wait"], { stdio: "ignore" });
function inPrefix(end) {
  const search = [path.join(WINEPREFIX, "drive_c/users"), "-path", `*/${end}`];
  const found = execFileSync("find", search, { encoding: "utf8" }).trim();
  assert.ok(found, `${end} is not installed`);
  return found;
}
const onWindows = () => ["wine", inPrefix("Programs/Shoal/bin/shoal.exe")];

function windowsLab(t) {
  return Object.assign(new Lab(t, "thesis", STUDY), { program: onWindows() });
}

// What the Linux build prints in the same folder.
const onLinux = (lab, ...args) => execFileSync(SHOAL, args, { cwd: lab.folder, encoding: "utf8", stdio: "pipe" });

before(() => {
  process.env.TMPDIR = fs.mkdtempSync(path.join(tmpdir(), "Åsas försök "));
  execFileSync("wineserver", ["--persistent"], { stdio: "ignore" });
  wine(INSTALLER, "/S");
});

after(() => {
  stopWine();
  fs.rmSync(process.env.TMPDIR, { recursive: true });
});

test("a seed gives the flock that it gives on Linux, and a results folder passes both ways", (t) => {
  const [lab, simulated] = [windowsLab(t), ["--results", "results/test-simulated"]];
  for (const model of ["boids", "burst-coast", "zones"]) {
    const simulate = ["simulate", "--set", `model=${model}`, "--seed", "7", "--format", "json"];
    assert.equal(JSON.parse(lab.run(...simulate)).hash, JSON.parse(onLinux(lab, ...simulate)).hash);
  }
  lab.run("pilot", "--participants", "2");
  onLinux(lab, "pilot", "--participants", "2");
  const ids = new Set(lab.votes(...simulated).map((vote) => vote.participant));
  assert.equal(ids.size, 4);
  for (const id of ids) {
    lab.run("replay", "--check", id, "2", ...simulated);
    onLinux(lab, "replay", "--check", id, "2", ...simulated);
  }
  assert.equal(lab.run("export", ...simulated), onLinux(lab, "export", ...simulated));
});

test("a browser's votes outlast a kill of the server, and a withdrawal reaches the backup and the export", async (t) => {
  const [lab, person] = [windowsLab(t), await Person.arrive(t)];
  await lab.serve();
  await person.browser.get(lab.url);
  await person.consent();
  await person.press(ENTER);
  await person.waitFor(/^Trial 0.*ready/);
  await person.press("2", ENTER);
  await person.waitFor(/^Trial 1.*ready/);
  await lab.kill();
  await person.press("1", ENTER);
  await person.waitFor(/Server/);
  await lab.serve();
  await person.waitFor(/^Farewell/);
  await lab.kill();
  assert.deepEqual(
    lab.votes().map((vote) => vote.position),
    ["2", "1"],
  );
  lab.run("backup");
  lab.run("export", "-o", "röster 1.csv");
  lab.run("report", "-o", "rapport.docx");
  const backedUp = () => fs.readdirSync(path.join(lab.folder, "säkerhets kopia/sessions"));
  assert.deepEqual(backedUp(), ["WEB001"]);
  lab.run("withdraw", "WEB001", "--yes");
  assert.deepEqual([lab.sessions(), backedUp(), lab.read("röster 1.csv").includes("WEB001")], [[], [], false]);
});

test("what the Start menu runs has no console, finds a way to draw, and takes a whole session", async (t) => {
  const launcher = inPrefix("Programs/Shoal/Shoal.exe");
  inPrefix("Start Menu/Programs/Shoal.lnk");
  // The subsystem in a program's header is 2 where Windows opens no console for it.
  const header = fs.readFileSync(launcher);
  assert.equal(header.readUInt16LE(header.readUInt32LE(0x3c) + 92), 2);

  // Wine's desktop must start anew, on the window's display. Its DirectX 12 fails, and its Vulkan works.
  stopWine();
  t.after(stopWine);
  const lab = Object.assign(windowsLab(t), { program: ["wine", launcher] });
  const window = await openWindow(t, lab, { WINEPREFIX, WINEDEBUG, LANG });
  const steps = [
    [/Start ready/, "Return"],
    [/Introduction ready/, "Return"],
    [/Consent ready/, "1", "2", "3"],
    [/Consent ticked/, "Return"],
    [/Instructions.* ready/, "Return"],
    [/Trial 1 ready/, "2"],
    [/Trial 1 selected/, "Return"],
    [/Trial 2 ready/, "1"],
    [/Trial 2 selected/, "Return"],
    [/Farewell.* ready/, "Return"],
  ];
  for (const [screen, ...keys] of steps) {
    await window.waitFor(screen);
    if (process.env.SCREENSHOTS)
      window.tool("import", "-window", "root", `${process.env.SCREENSHOTS}/wine-${Date.now()}.png`);
    window.tool("xdotool", "key", "--delay", "300", ...keys);
  }
  await window.waitFor(/Handover/);
  lab.program = onWindows();
  assert.deepEqual(
    lab.votes().map((vote) => vote.position),
    ["2", "1"],
  );
  assert.match(lab.run("report"), /2 votes from 1 participant/);
  for (const trial of ["1", "2"]) onLinux(lab, "replay", "--check", "P001", trial);
});

test("the uninstaller takes the program away, and nothing else", () => {
  const folder = path.dirname(inPrefix("Programs/Shoal/Shoal.exe"));
  fs.writeFileSync(path.join(folder, "my notes.txt"), "");
  wine(path.join(folder, "Uninstall.exe"), "/S");
  execFileSync("wineserver", ["--wait"]);
  assert.deepEqual(fs.readdirSync(folder), ["my notes.txt"]);
  fs.rmSync(folder, { recursive: true });
});
