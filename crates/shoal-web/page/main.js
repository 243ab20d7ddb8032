// Starts the page, and joins the wasm to the screen, the keyboard and the network.

import { Watcher, askForFullscreen, describeBrowser, watchForAutomation } from "./browser.js";
import { Clips, canPlay } from "./clips.js";
import { make, setText } from "./dom.js";
import { Draft } from "./draft.js";
import { Engine } from "./engine.js";
import { Network, downloadWasm, ownServer } from "./network.js";
import { Keeper, keepNothing } from "./storage.js";
import { TextPage } from "./text-page.js";
import { TrialScreen } from "./trial.js";

/** @import { Send } from "./engine.js" */
/** @import { Frame, View } from "./types.js" */

/** Of each frame, while the next trial's schools settle. A headset's frames are shorter, and must not be late. */
const SETTLING_MS = { screen: 8, headset: 3 };

const { scope, idParameter, unsupported, stopped, depth, local, jatos } = document.body.dataset;
const main = document.querySelector("main") ?? document.body;

/**
 * @param {unknown} error
 * @param {string | undefined} text
 * @returns {never}
 */
function giveUp(error, text = unsupported) {
  main.replaceChildren(make("p", { id: "loading", role: "alert", dir: "auto" }, text ?? ""));
  throw error;
}

/**
 * A recruiter may add its parameters after a second `?`, or after a blank that it has not filled.
 * @param {string} query
 * @param {string} name
 */
function readRecruiterId(query, name) {
  const values = new URLSearchParams(query.replaceAll("?", "&")).getAll(name);
  return values.find((value) => /^\s*[a-z0-9]/i.test(value)) ?? values[0] ?? null;
}

/** Tells boot.js that a file has not come. */
const reportMissing = () => void document.body.dispatchEvent(new Event("error"));

async function run() {
  // A login page in its place loads as an empty style sheet, with no error.
  if (!getComputedStyle(document.body).getPropertyValue("--accent")) reportMissing();
  const depthScripts = depth === undefined ? null : import("./depth.js").catch(reportMissing);
  const opening =
    jatos === undefined
      ? ownServer(local !== undefined)
      : import("./jatos-host.js").then(({ openJatos }) => openJatos(scope ?? "", reportMissing)).catch(reportMissing);
  const [bytes, extra, host] = await Promise.all([downloadWasm(), depthScripts, opening]);
  if (!host || document.documentElement.dataset.incomplete) return;
  const recruiterId = idParameter ? readRecruiterId(host.query, idParameter) : null;
  const keeper = local === undefined ? new Keeper(scope ?? "", recruiterId ?? "") : keepNothing();
  const engine = await Engine.load(bytes);
  const watcher = new Watcher();
  const start = {
    key: keeper.key,
    recruiter_id: recruiterId,
    held: keeper.held,
    arrival: keeper.arrival,
    browser: describeBrowser(),
  };
  /** @type {View} */
  let view = engine.update({ Start: { ...start, frame: watcher.frame(null, null) } });

  const [depthCanvas, headset] = [extra && new extra.DepthCanvas(engine), extra && new extra.Headset(engine)];
  await headset?.look();

  let finishing = Promise.resolve();
  /** @type {Send} */
  const send = (input) => {
    const before = view;
    try {
      view = engine.update(input);
    } catch (error) {
      headset?.end();
      giveUp(error, stopped);
    }
    network.follow(view);
    if (typeof input === "object" && "Event" in input && input.Event === "Continue") {
      if (before.offers_vr) void headset?.enter(send, advance);
      else if (view.wants_fullscreen) askForFullscreen(local !== undefined);
    }
    if (view.progress && String(view.progress) !== String(before.progress)) keeper.noteProgress(view.progress);
    if (view.key_order && JSON.stringify(view.key_order) !== JSON.stringify(before.key_order)) {
      if (view.key_order === "KeepInTab") host.keepInTab(keeper.key);
      keeper.follow(view.key_order);
    }
    if (view.is_done && !before.is_done) finishing = host.finish(keeper.key);
    // The button stays, for someone who comes back to the page.
    const { redirect } = view;
    if (redirect && typeof input === "object" && "Event" in input) void finishing.then(() => location.assign(redirect));
  };
  const network = new Network(host, keeper, engine, send);
  const page = new TextPage(send, () => host.ownLink(keeper.key), new Draft(keeper.key));
  const clips = new Clips(host, keeper.key);
  const trial = new TrialScreen(send, depthCanvas ? [depthCanvas.element, clips.element] : [clips.element]);
  const fixation = make("div", { class: "fixation", hidden: "" });
  const leave = make("button", { class: "leave", hidden: "" });
  const badge = make("p", { class: "badge" });
  leave.addEventListener("click", () => send({ Event: "AskToLeave" }));
  main.append(page.element, trial.element, fixation, leave, badge);

  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    const digit = /^(Digit|Numpad)([1-9])$/.exec(event.code);
    const button = (/** @type {"is_main" | "is_cancel"} */ role) => view.page?.buttons.find((one) => one[role])?.event;
    if (event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") {
      if (view.leave || button("is_cancel")) send({ Event: button("is_cancel") ?? "AskToLeave" });
    } else if (event.key === "Enter" && !target.closest("button, a, textarea")) {
      const mainEvent = button("is_main");
      if (mainEvent || !view.page) send(mainEvent ? { Event: mainEvent } : "Confirm");
    } else if (digit && !target.closest(".field")) {
      if (view.page) page.options[Number(digit[2]) - 1]?.();
      else trial.select(Number(digit[2]) - 1);
    }
  };
  addEventListener("keydown", press);

  const draw = () => {
    if (view.screen) document.querySelector("#loading")?.remove();
    page.show(view.screen, view.page);
    if (view.trial?.is_shown) {
      trial.show(view.trial, engine.numbers("draw"));
      depthCanvas?.paint();
    } else {
      trial.hide();
    }
    clips.follow(view.clips, view.trial);
    fixation.hidden = !view.is_fixation;
    leave.hidden = !view.leave || view.is_fixation;
    setText(leave, view.leave ?? "");
    setText(badge, view.badge ?? "");
    Object.assign(main.dataset, { screen: view.screen, ready: view.takes_input });
  };

  /** @param {number} time */
  const advance = (time) => {
    /** @type {Frame["area"]} */
    const area = view.trial && [view.trial.number, trial.measure(view.trial.prompt, view.trial.response)];
    const report = clips.report();
    if (report) send({ Clips: report });
    const abilities = {
      can_draw_depth: depthCanvas?.canDraw ?? false,
      can_play_videos: view.codec_types.every(canPlay),
    };
    send({ Frame: { ...watcher.frame(time, area), ...abilities, ...headset?.state() } });
    if (view.probes.length > 0) send({ Areas: view.probes.map((probe) => trial.measure(...probe)) });
    draw();
    const until = performance.now() + (headset?.isOn ? SETTLING_MS.headset : SETTLING_MS.screen);
    while (view.is_settling && performance.now() < until) send("Settle");
    return view;
  };

  /** @param {number} time */
  const frame = (time) => {
    if (!headset?.isOn) advance(time);
    requestAnimationFrame(frame);
  };
  // A hidden tab has no frames, and its videos would play on.
  document.addEventListener("visibilitychange", () => document.hidden && advance(performance.now()));
  watchForAutomation(() => send("Automated"));
  network.follow(view);
  requestAnimationFrame(frame);
}

run().catch(giveUp);
