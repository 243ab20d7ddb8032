// What the page knows of the browser that it runs in.

/** @import { Size } from "./canvas.js" */
/** @import { Browser, Frame } from "./types.js" */

/** @returns {Browser} */
export function describeBrowser() {
  const agent = navigator.userAgent;
  /** @type {[Browser["family"], RegExp][]} */
  const families = [
    ["firefox", /Gecko\/\d/],
    ["chromium", /Chrom(e|ium)\//],
    ["webkit", /AppleWebKit/],
  ];
  const isHandheld =
    matchMedia("(pointer: coarse)").matches || (/Macintosh/.test(agent) && navigator.maxTouchPoints > 1);
  const handheld = Math.min(screen.width, screen.height) < 600 ? "phone" : "tablet";
  return {
    family: families.find(([, pattern]) => pattern.test(agent))?.[0] ?? "other",
    device: isHandheld ? handheld : "computer",
    pixels_per_cm: null,
  };
}

/**
 * Only a click or a key may ask. An iPhone has no fullscreen, and goes on without.
 * @param {boolean} keepsEscape Whether Esc should reach the page, as in the lab's window. Only Chromium allows that.
 */
export function askForFullscreen(keepsEscape) {
  const { keyboard } = /** @type {{ keyboard?: { lock(keys: string[]): Promise<void> } }} */ (navigator);
  if (keepsEscape) keyboard?.lock(["Escape"]).catch(() => {});
  if (document.fullscreenEnabled && !document.fullscreenElement) {
    document.documentElement.requestFullscreen().catch(() => {});
  }
}

/**
 * Tells at once, since a script can select and confirm within one frame.
 * @param {() => void} tell
 */
export function watchForAutomation(tell) {
  if (navigator.webdriver) tell();
  for (const type of ["click", "keydown", "pointerdown"])
    addEventListener(type, (event) => event.isTrusted || tell(), true);
}

/** Watches the focus between frames. */
export class Watcher {
  #isFocused = document.hasFocus();
  #hasLostFocus = false;
  /** @type {number | null} */
  #lastTime = null;

  constructor() {
    /** @param {boolean} isFocused */
    const set = (isFocused) => {
      this.#isFocused = isFocused;
      this.#hasLostFocus ||= !isFocused;
    };
    addEventListener("blur", () => set(false));
    addEventListener("focus", () => set(true));
    // Some phones send no focus event after a switch of apps.
    addEventListener("pointerdown", () => set(true));
    document.addEventListener("visibilitychange", () => set(!document.hidden && document.hasFocus()));
  }

  /**
   * @param {number | null} time
   * @param {Frame["area"]} area
   * @returns {Frame}
   */
  frame(time, area) {
    /** @type {(width: number, height: number) => Size} */
    const physical = (width, height) => [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    const frame = {
      elapsed_ms: time === null ? 0 : time - (this.#lastTime ?? time),
      clock_ms: Date.now(),
      window_px: physical(innerWidth, innerHeight),
      screen_px: physical(screen.width, screen.height),
      scale_factor: devicePixelRatio,
      fullscreen: Boolean(document.fullscreenElement) || matchMedia("(display-mode: fullscreen)").matches,
      is_focused: this.#isFocused && !document.hidden,
      has_lost_focus: this.#hasLostFocus,
      area,
      can_draw_depth: false,
      can_play_videos: true,
      has_headset: false,
      is_in_vr: false,
    };
    this.#lastTime = time;
    this.#hasLostFocus = false;
    return frame;
  }
}
