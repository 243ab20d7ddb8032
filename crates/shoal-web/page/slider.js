// A slider from 0 to 100. A browser's own always has a handle, which would suggest a value.

import { make, setEnabled, setText } from "./dom.js";

/** @import { Send } from "./engine.js" */

/** How far each key moves the handle. @type {Record<string, number | undefined>} */
const STEPS = {
  ArrowLeft: -1,
  ArrowRight: 1,
  ArrowDown: -10,
  ArrowUp: 10,
  PageDown: -10,
  PageUp: 10,
  Home: -100,
  End: 100,
};

export class Slider {
  #send;
  #panel;
  #handle = make("span", { class: "handle", hidden: "" });
  #line = make("span", { class: "line" }, this.#handle);
  #control;

  /**
   * @param {number} panel
   * @param {[string, string]} ends
   * @param {Send} send
   */
  constructor(panel, ends, send) {
    this.#panel = panel;
    this.#send = send;
    const name = `${panel + 1}: ${ends.join(" – ")}`;
    const attributes = {
      role: "slider",
      tabindex: "0",
      "aria-label": name,
      "aria-valuemin": "0",
      "aria-valuemax": "100",
    };
    this.#control = make("div", attributes, this.#line);
    const labels = ends.map((end) => make("span", { dir: "auto" }, end));
    this.element = make(
      "div",
      { class: "slider" },
      this.#control,
      make("div", { class: "ends", "aria-hidden": "true" }, ...labels),
    );
    this.#control.addEventListener("keydown", (event) => this.press(event));
    this.#control.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#control.setPointerCapture(event.pointerId);
      this.#follow(event);
    });
    this.#control.addEventListener("pointermove", (event) => {
      if (this.#control.hasPointerCapture(event.pointerId)) this.#follow(event);
    });
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const { left, width } = this.#line.getBoundingClientRect();
    const to = Math.round(100 * Math.min(Math.max((event.clientX - left) / width, 0), 1));
    this.#send({ Event: { Slide: { panel: this.#panel, to } } });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const by = STEPS[event.key];
    if (by === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.focus();
    this.#send({ Event: { Nudge: { panel: this.#panel, by } } });
  }

  focus() {
    this.#control.focus();
  }

  /**
   * @param {number | null} value
   * @param {boolean} isOpen
   */
  update(value, isOpen) {
    setEnabled(this.#control, isOpen);
    const text = String(value ?? "");
    if (this.#control.getAttribute("aria-valuetext") === (text || "–")) return;
    // With no text, a screen reader would announce the middle.
    this.#control.setAttribute("aria-valuetext", text || "–");
    this.#control.ariaValueNow = text || null;
    this.#handle.hidden = value === null;
    this.#handle.style.left = `${value ?? 0}%`;
    setText(this.#handle, text);
  }
}
