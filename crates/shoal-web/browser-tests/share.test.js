// From the window's link to a report, with no command typed. It needs Xvfb, openbox, xdotool and zbarimg.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Lab, SHOAL } from "./lab.js";
import { ENTER, Person, until } from "./person.js";

const STUDY = `[plan]\nparticipants = 2\n[schedule]\npractice = false\n[display]\nmin_view_seconds = 0.3\nfixation_seconds = 0.2
[[trial]]\nprompt = "Which?"\nvary = { separation = [20, 60] }\nrepeat = 2`;

// Shoal's window on a display of its own, whose desktop only notes what it is asked to open.
async function openWindow(t, lab) {
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x720x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [number] = await once(xvfb.stdout, "data");
  const file = (name) => path.join(lab.folder, name);
  fs.mkdirSync(file("bin"));
  fs.writeFileSync(file("bin/xdg-open"), '#!/bin/sh\necho "$1" >"$HOME/opened"\n', { mode: 0o755 });
  const env = {
    DISPLAY: `:${String(number).trim()}`,
    HOME: lab.folder,
    PATH: `${file("bin")}:${process.env.PATH}`,
    SHOAL_TRACE: file("trace"),
    WINIT_X11_SCALE_FACTOR: "1",
  };
  const tool = (program, ...args) => execFileSync(program, args, { env, stdio: "pipe", encoding: "utf8" });
  const others = [spawn("openbox", { env, stdio: "ignore" }), xvfb];
  const shoal = spawn(SHOAL, { cwd: lab.folder, env, stdio: "ignore" });
  t.after(() => [shoal, ...others].forEach((one) => one.kill("SIGKILL")));
  const read = (name) => (fs.existsSync(file(name)) ? lab.read(name).trim() : "");
  const waitFor = async (pattern) => {
    const last = () => read("trace").split("\n").at(-1);
    await until(
      () => `${pattern}, on ${last()}`,
      () => pattern.test(last()),
    );
    return last().match(pattern);
  };
  const press = async (text) => {
    const place = () => read("trace.texts").match(new RegExp(`^(\\d+) (\\d+) ${text}$`, "m"));
    await until(() => text, place);
    await sleep(500);
    const window = tool("xdotool", "search", "--onlyvisible", "--name", "^Shoal").split("\n")[0];
    const corner = Array.from(tool("xwininfo", "-id", window).matchAll(/Absolute upper-left .: +(-?\d+)/g), ([, at]) =>
      Number(at),
    );
    tool(
      "xdotool",
      "mousemove",
      ...corner.map((at, axis) => String(at + Number(place()[axis + 1]))),
      "sleep",
      "0.3",
      "click",
      "1",
    );
  };
  const scan = () => {
    tool("import", "-window", "root", file("window.png"));
    if (process.env.SCREENSHOTS) fs.copyFileSync(file("window.png"), `${process.env.SCREENSHOTS}/share.png`);
    return tool("zbarimg", "--quiet", "--raw", "--nodbus", file("window.png")).trim();
  };
  return { read, waitFor, press, scan };
}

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
