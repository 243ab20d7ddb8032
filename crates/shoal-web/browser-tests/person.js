// Someone at a real browser, through WebDriver. BROWSER is chromium (the default), firefox or webkit.
// With SCREENSHOTS, each screen that a test waits for is saved in that folder.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { Builder, By, Key } from "selenium-webdriver";
import input from "selenium-webdriver/lib/input.js";

export const BROWSER = process.env.BROWSER ?? "chromium";
export const { ENTER, ESCAPE, SPACE, TAB } = Key;
const PATIENCE_MS = 60_000;
const CHROMIUM_FLAGS = [
  ...[
    "--headless",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
  ],
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

const DRIVERS = {
  chromium: (options) => [
    "chromedriver",
    { browserName: "chrome", "goog:chromeOptions": { args: CHROMIUM_FLAGS, ...options } },
  ],
  firefox: () => ["geckodriver", { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } }],
  webkit: () => ["WebKitWebDriver", { browserName: "MiniBrowser" }],
};

export async function until(what, isTrue) {
  const end = Date.now() + PATIENCE_MS;
  while (!(await isTrue())) {
    assert.ok(Date.now() < end, `gave up waiting for ${await what()}`);
    await sleep(30);
  }
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export function decode(png) {
  const bytes = execFileSync("convert", ["png:-", "-depth", "8", "rgb:-"], { input: png, maxBuffer: 1e9 });
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  return { width, height, at: (x, y) => [...bytes.subarray(3 * (y * width + x), 3 * (y * width + x + 1))] };
}

let pictures = 0;

export class Person {
  // `options` are Chromium's, such as `mobileEmulation`.
  static async arrive(test, options = {}) {
    const [[program, capabilities], port] = [DRIVERS[BROWSER](options), await freePort()];
    const driver = spawn(program, [`--port=${port}`], { stdio: "ignore" });
    const [person, address] = [new Person(), `http://127.0.0.1:${port}`];
    test.after(async () => {
      await person.browser?.quit();
      driver.kill();
    });
    await once(driver, "spawn");
    await until(
      () => program,
      () => fetch(`${address}/status`).catch(() => false),
    );
    person.browser = await new Builder().usingServer(address).withCapabilities(capabilities).build();
    if (!options.mobileEmulation) await person.resize(1280, 860);
    return person;
  }

  run(script, ...args) {
    return this.browser.executeScript(script, ...args);
  }

  resize(width, height) {
    return this.browser.manage().window().setRect({ width, height });
  }

  // What the page shows, as the wasm names it.
  screen() {
    return this.run(() => {
      const { screen, ready } = document.querySelector("main")?.dataset ?? {};
      const isWaiting = screen?.startsWith("Trial") && document.querySelector(".trial:not(.unseen) .waiting");
      return `${screen} ${ready === "true" && !isWaiting ? "ready" : "guarded"}`;
    });
  }

  async waitFor(pattern) {
    let screen;
    await until(
      () => `${pattern}, on ${screen}`,
      async () => pattern.test((screen = await this.screen())),
    );
    await this.photograph(screen);
    return screen;
  }

  async photograph(name) {
    if (!process.env.SCREENSHOTS) return;
    const file = `${process.pid}-${String(++pictures).padStart(2, "0")}-${name.replace(/\W+/g, "-")}.png`;
    fs.writeFileSync(`${process.env.SCREENSHOTS}/${file}`, await this.browser.takeScreenshot(), "base64");
  }

  // The window's pixels.
  async pixels() {
    return decode(Buffer.from(await this.browser.takeScreenshot(), "base64"));
  }

  // The first screen other than this one that takes input.
  async waitForNext(screen) {
    const literal = screen.replace(/[(){}]/g, "\\$&");
    return this.waitFor(new RegExp(`^(?!${literal}|Fixation).* ready`));
  }

  async waitForAddress(address) {
    await until(
      () => address,
      async () => (await this.browser.getCurrentUrl()) === address,
    );
  }

  text() {
    return this.run(() => document.querySelector(".page").innerText);
  }

  async press(...keys) {
    for (const key of keys) await this.browser.actions().keyDown(key).keyUp(key).perform();
  }

  async find(selector, index = 0) {
    return (await this.browser.findElements(By.css(selector)))[index];
  }

  async click(selector, index) {
    await (await this.find(selector, index)).click();
  }

  async tap(selector, index) {
    const [origin, finger] = [await this.find(selector, index), new input.Pointer("finger", "touch")];
    await this.run((element) => element.scrollIntoView({ block: "center" }), origin);
    await this.browser
      .actions({ async: true })
      .insert(finger, finger.move({ origin }), finger.press(), finger.release())
      .perform();
  }

  async choose(label) {
    await this.browser.findElement(By.xpath(`//button[text()="${label}"]`)).click();
  }

  // From the introduction to the first screen after consent, by keyboard.
  async consent() {
    await this.waitFor(/^Introduction.*ready/);
    await this.press(ENTER);
    const screen = await this.waitFor(/^Consent 0 None None ready/);
    await this.press("1", "2", "3", ENTER);
    return this.waitForNext(screen);
  }

  // Says that the session which began last, or the one at that place in the list, is theirs.
  async claim(index = 0) {
    await this.waitFor(/^Claim ready/);
    await this.click(".page button", index);
  }

  async disown() {
    await this.waitFor(/^Claim ready/);
    await this.choose("That was someone else");
  }

  // Fails on what axe-core finds against WCAG 2.1 AA.
  async checkAccessibility() {
    await this.run(axe.source);
    const faults = await this.browser.executeAsyncScript(`
      axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] }).then(({ violations }) =>
        arguments[0](violations.map((one) => one.id + " " + one.nodes[0].html)));`);
    assert.deepEqual(faults, [], await this.screen());
  }
}
