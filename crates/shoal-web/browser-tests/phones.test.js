// Small screens, bad networks and typed answers. Chromium only.

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { Lab } from "./lab.js";
import { ENTER, Person } from "./person.js";

const QUICK = "[schedule]\npractice = false\n[display]\nmin_view_seconds = 0.3\nfixation_seconds = 0.2";
const SQUARE = "[flock]\namount = 5\npredator = false\nwidth = 500\nheight = 500";
const trial = (levels, keys = "") =>
  `[[trial]]\nprompt = "Which of these schools moves most like real fish?"\nvary = { separation = [${levels}] }\n${keys}\n`;
const PAIR = trial("20, 60", 'kind = "pair"');
const GRADED = trial("20, 60", 'kind = "pair"\nscale = ["Left", "No difference", "Right"]');

// What is left of a screen of 390 by 844 beside the browser's bars.
const UPRIGHT = { width: 390, height: 664, screenWidth: 390, screenHeight: 844 };
const SIDEWAYS = { width: 844, height: 333, screenWidth: 844, screenHeight: 390 };
const hold = (person, size) =>
  person.browser.sendDevToolsCommand("Emulation.setDeviceMetricsOverride", {
    ...size,
    deviceScaleFactor: 2,
    mobile: true,
  });

async function onPhone(t, rest, size) {
  const deviceMetrics = { width: size.width, height: size.height, pixelRatio: 2, touch: true, mobile: true };
  const [lab, person] = [new Lab(t, "thesis", rest), await Person.arrive(t, { mobileEmulation: { deviceMetrics } })];
  await lab.serve();
  await person.browser.get(lab.url);
  await hold(person, size);
  await person.browser.navigate().refresh();
  await hold(person, size);
  return [lab, person];
}

for (const size of [UPRIGHT, SIDEWAYS]) {
  test(`two panels fit ${size.width} by ${size.height}`, async (t) => {
    const [lab, person] = await onPhone(t, `${QUICK}\n${SQUARE}\n${PAIR}`, size);
    await person.consent();
    await person.tap(".page .main");
    await person.waitFor(/^Trial 0 None.*ready/);
    const boxes = (selector) => Array.from(document.querySelectorAll(selector), (one) => one.getBoundingClientRect());
    const [first, second] = await person.run(boxes, ".frame");
    assert.ok(first.width >= 200 && (size === UPRIGHT ? first.bottom < second.top : first.right < second.left));
    await person.tap(".panel", 1);
    await person.photograph("selected");
    const [confirm] = await person.run(boxes, ".trial .main");
    assert.ok(second.bottom < confirm.top && confirm.bottom <= size.height);
    await person.tap(".trial .main");
    await person.waitFor(/^Farewell/);
    assert.deepEqual(
      lab.votes().map((vote) => [vote.position, vote.device]),
      [["2", "phone"]],
    );
  });
}

test("a turn is advised only where it helps, and too little room is no refusal of consent", async (t) => {
  const [, turner] = await onPhone(t, `${QUICK}\n${GRADED}`, UPRIGHT);
  await turner.waitFor(/^Introduction.*ready/);
  await turner.press(ENTER);
  await turner.waitFor(/^Consent.*Room\(TurnText/);
  await hold(turner, SIDEWAYS);
  await turner.waitFor(/^Consent 0 None None ready/);

  const [lab, person] = await onPhone(t, `${QUICK}\n${trial("20, 40, 60, 80, 100")}`, UPRIGHT);
  await person.waitFor(/^Introduction.*ready/);
  await person.press(ENTER);
  await person.waitFor(/^Consent.*Room.*ready/);
  assert.match(await person.text(), /a tablet or a computer/);
  const buttons = () =>
    Array.from(document.querySelectorAll("button")).filter((one) => one.checkVisibility({ visibilityProperty: true }))
      .length;
  assert.deepEqual([await person.run(buttons), lab.sessions()], [0, []]);
});

test("the page starts after a proxy's error or a login page in place of any of its files", async (t) => {
  const [lab, person] = [new Lab(t, "thesis", `${QUICK}\n[flock]\ndepth = 600\n${PAIR}`), await Person.arrive(t)];
  await lab.serve();
  let fault;
  const proxy = http.createServer(async (request, reply) => {
    if (fault?.file === request.url) {
      reply.writeHead(fault.status, { "content-type": "text/html" }).end("<h1>Log in to go on</h1>");
      fault = null;
      return;
    }
    const body = request.method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const response = await fetch(new URL(request.url, lab.url), { method: request.method, body });
    const headers = ["content-type", "content-security-policy"].map((name) => [name, response.headers.get(name)]);
    reply.writeHead(response.status, { ...Object.fromEntries(headers), "cache-control": "no-store" });
    const added = new URL(request.url, lab.url).pathname === "/" ? '<script src="/beacon.js"></script>' : "";
    reply.end(Buffer.concat([Buffer.from(await response.arrayBuffer()), Buffer.from(added)]));
  });
  t.after(() => proxy.close().closeAllConnections());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  for (const file of ["/main.js", "/dom.js", "/vr.js", "/style.css", "/shoal.wasm", "/api"]) {
    for (const status of [502, 200]) {
      fault = { file, status };
      await person.browser.get(`http://127.0.0.1:${proxy.address().port}/?${file}${status}`);
      await person.waitFor(/^Introduction.*ready/);
      const position = await person.run(() => getComputedStyle(document.querySelector(".trial")).position);
      assert.deepEqual([fault, position], [null, "fixed"], `${file} ${status}`);
    }
  }
});

test("a half-typed answer outlasts a reload, and pasting and automation are counted", async (t) => {
  const questions =
    '[[question]]\nid = "why"\nprompt = "Why?"\n[[question]]\nid = "how"\nprompt = "How?"\nwhen = "after"';
  const [lab, person] = [new Lab(t, "thesis", `${QUICK}\n${PAIR}${questions}`), await Person.arrive(t)];
  const withControl = (key) => person.browser.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
  const typed = () => person.run(() => document.querySelector("textarea").value);
  await lab.serve();
  await person.browser.get(lab.url);
  await person.consent();
  await person.press(..."half");
  await person.browser.navigate().refresh();
  await person.claim();
  await person.waitFor(/^Notice.*ready/);
  await person.press(ENTER);
  await person.waitFor(/^Question\(0.*ready/);
  assert.equal(await typed(), "half");
  assert.match(await person.text(), /4 \/ 2000/);
  await withControl("a");
  await withControl("c");
  await person.click(".page .main");
  await person.waitFor(/^Notice.*ready/);
  await person.press(ENTER);
  await person.waitFor(/^Trial.*ready/);
  await person.press("1", ENTER);
  await person.waitFor(/^Question\(1.*ready/);
  assert.equal(await typed(), "");
  await withControl("v");
  await person.browser.navigate().refresh();
  await person.claim();
  await person.waitFor(/^Notice.*ready/);
  await person.press(ENTER);
  await person.waitFor(/^Question\(1.*ready/);
  await person.click(".page .main");
  await person.waitFor(/^Farewell/);
  assert.equal(await person.run(() => sessionStorage.length), 0);

  const [vote] = lab.votes();
  assert.deepEqual(
    [vote.background_why, vote.background_how, vote.pasted_answers, vote.automated],
    ["half", "half", "1", "true"],
  );
  lab.run("export", "-o", "votes.csv");
  const { quality } = JSON.parse(lab.run("report", "votes.csv", "--format", "json"));
  assert.deepEqual([quality.automated, quality.pasted], [["WEB001"], ["WEB001"]]);
});

test("a person's keys pass for a person's, a script's click does not, and the cross shows in forced colours", async (t) => {
  const rest = `${QUICK.replace("0.2", "2")}\n${PAIR}repeat = 2`;
  const [lab, person] = [new Lab(t, "thesis", rest), await Person.arrive(t)];
  const source = 'Object.defineProperty(navigator, "webdriver", { value: false })';
  await person.browser.sendDevToolsCommand("Page.addScriptToEvaluateOnNewDocument", { source });
  await person.browser.sendDevToolsCommand("Emulation.setEmulatedMedia", {
    features: [{ name: "forced-colors", value: "active" }],
  });
  await lab.serve();
  await person.browser.get(lab.url);
  await person.consent();
  await person.press(ENTER);
  await person.waitFor(/^Fixation/);
  const { width, height, at } = await person.pixels();
  assert.notDeepEqual(at(width >> 1, height >> 1), at((width >> 1) + 40, height >> 1));
  await person.waitFor(/^Trial 0.*ready/);
  await person.press("1", ENTER);
  await person.waitFor(/^Trial 1.*ready/);
  // Within one frame, as a script would.
  await person.run(() => {
    document.querySelector(".panel input").click();
    dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  });
  await person.waitFor(/^Farewell/);
  assert.deepEqual(
    lab.votes().map((vote) => vote.automated),
    ["false", "true"],
  );
});
