// Meta's emulator of a headset, iwer, worn by a Person in Chromium.

import fs from "node:fs";
import { until } from "./person.js";

const IWER = fs.readFileSync(new URL("../node_modules/iwer/build/iwer.js", import.meta.url), "utf8");
export const EYES = [0, 1.6, 0];
export const EYE_DISTANCE = 0.063;
export const FIELD_DEGREES = 90;

const INSTALL = `
  window.device = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true, ipd: ${EYE_DISTANCE} });
  device.fovy = ${FIELD_DEGREES} * Math.PI / 180;
  device.installRuntime({ forceInstall: true });
  device.position.set(${EYES});
  // Keeps the last room that the wasm described, so that a test can read the boards.
  const parse = JSON.parse;
  JSON.parse = (text) => {
    const value = parse(text);
    if (value?.screen) window.boards = value.vr?.boards ?? null;
    return value;
  };`;

export class Headset {
  // Before the page loads.
  static async give(person) {
    await person.browser.sendDevToolsCommand("Page.addScriptToEvaluateOnNewDocument", { source: `${IWER};${INSTALL}` });
    return Object.assign(new Headset(), { person });
  }

  // Waits for frames of the headset, or of the page when there are none.
  async frames(count = 2) {
    for (let frame = 0; frame < count; frame++) {
      await this.person.browser.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
    }
  }

  // Each board that has words: its text, and its middle from where the headset began.
  boards() {
    return this.person.run(() =>
      (window.boards ?? [])
        .filter(({ face }) => face.Words?.texts.length)
        .map(({ face, placement }) => ({
          text: face.Words.texts.map(([text]) => text).join("\n"),
          middle: placement.slice(12, 15),
        })),
    );
  }

  async waitFor(pattern) {
    let [boards, found] = [];
    await until(
      () => `${pattern}, among ${boards.map(({ text }) => text)}`,
      async () => (found = (boards = await this.boards()).find(({ text }) => pattern.test(text))),
    );
    return found;
  }

  // From a hand that is low and to the right, so that a ray from the eyes would miss.
  async point([x, y, z]) {
    await this.person.run(
      (target, hand) => {
        const [dx, dy, dz] = target.map((part, axis) => part - hand[axis]);
        const [yaw, pitch] = [Math.atan2(-dx, -dz) / 2, Math.atan2(dy, Math.hypot(dx, dz)) / 2];
        const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
        window.device.controllers.right.position.set(...hand);
        window.device.controllers.right.quaternion.set(cy * sp, sy * cp, -sy * sp, cy * cp);
      },
      [x + EYES[0], y + EYES[1], z + EYES[2]],
      [0.3, 1.15, -0.2],
    );
    await this.frames();
  }

  async trigger() {
    for (const value of [1, 0]) {
      await this.person.run((now) => window.device.controllers.right.updateButtonValue("trigger", now), value);
      await this.frames();
    }
  }

  async press(pattern) {
    await this.person.waitFor(/ ready$/);
    await this.point((await this.waitFor(pattern)).middle);
    await this.trigger();
  }

  // From the flat page's offer to the room.
  async enter() {
    await this.person.waitFor(/Headset/);
    await this.person.choose("Enter VR");
    await this.waitFor(/look straight ahead/);
    await this.frames(5);
    await this.trigger();
  }

  async setVisibility(state) {
    await this.person.run((now) => window.device.updateVisibilityState(now), state);
    await this.frames();
  }
}
