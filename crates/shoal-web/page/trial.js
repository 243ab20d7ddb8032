// A trial's screen: the prompt, the panels, and the wait or the answer.

import { paint } from "./canvas.js";
import { make, option, setEnabled, setText } from "./dom.js";

/** @import { Box, Send, Size, Trial } from "./types.js" */

/**
 * @param {HTMLElement} element
 * @param {Box} box
 */
function place(element, [x, y, width, height]) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

export class TrialScreen {
  #send;
  #progress = make("span", { dir: "auto" });
  #progressBar = make("progress", { "aria-hidden": "true" });
  #prompt = make("h1", { dir: "auto", tabindex: "-1", id: "trial-prompt" });
  #canvas = make("canvas", { "aria-hidden": "true" });
  #panels = make("div", { role: "radiogroup", "aria-labelledby": "trial-prompt" });
  // Positions mean the same in every language.
  #area = make("div", { class: "area", dir: "ltr" }, this.#canvas, this.#panels);
  #scale = make("div", { class: "scale", dir: "ltr", role: "radiogroup", "aria-labelledby": "trial-prompt" });
  #hint = make("p", { dir: "auto" });
  #waitBar = make("progress", { "aria-hidden": "true" });
  #confirm = make("button", { class: "main" });
  #footer = make("div", { class: "answer" }, this.#hint, this.#waitBar, this.#confirm);
  /** @type {HTMLInputElement[]} */
  #points = [];
  /** @type {HTMLInputElement[]} */
  #panelInputs = [];
  /** What the scale and the panels were last built from. */
  #built = { scale: "", panels: "" };

  /**
   * @param {Send} send
   * @param {HTMLCanvasElement | undefined} depthCanvas
   */
  constructor(send, depthCanvas) {
    if (depthCanvas) this.#canvas.after(depthCanvas);
    this.#send = send;
    const top = make(
      "div",
      { class: "top" },
      make("div", { class: "count" }, this.#progress, this.#progressBar),
      this.#prompt,
    );
    this.element = make("section", { class: "trial unseen" }, top, this.#area, this.#scale, this.#footer);
    this.#confirm.addEventListener("click", () => send("Confirm"));
  }

  /** @param {number} index */
  select = (index) => this.#send({ Event: { Select: index } });

  /**
   * @param {string} prompt
   * @param {string[]} scale
   */
  #ask(prompt, scale) {
    setText(this.#prompt, prompt);
    if (this.#built.scale === JSON.stringify(scale)) return;
    this.#built.scale = JSON.stringify(scale);
    const points = scale.map((text, index) => option("radio", index, text, this.select));
    this.#points = points.map(({ input }) => input);
    this.#scale.replaceChildren(...points.map(({ label }) => label));
    this.#scale.hidden = scale.length === 0;
  }

  /**
   * The room that this prompt and scale leave the panels. The screen is laid out even while it is unseen.
   * @param {string} prompt
   * @param {string[]} scale
   * @returns {Size}
   */
  measure(prompt, scale) {
    this.#ask(prompt, scale);
    return [this.#area.clientWidth, this.#area.clientHeight];
  }

  /** @param {Trial} trial */
  #layOutPanels({ panels, scale, ended }) {
    const source = JSON.stringify([panels, scale.length, ended]);
    if (this.#built.panels === source) return;
    this.#built.panels = source;
    this.#panelInputs = [];
    const panel = (/** @type {[Box, Box]} */ [frame, [, top, , height]], /** @type {number} */ index) => {
      const edge = make("span", { class: "frame", dir: "auto" }, ended ?? "");
      place(edge, [0, 0, frame[2], frame[3]]);
      const { input, label } = option("radio", index, "", this.select);
      const whole = scale.length === 0 ? label : make("div", {});
      this.#panelInputs.push(input);
      whole.className = "panel";
      whole.append(edge);
      place(whole, [frame[0], frame[1], frame[2], top + height - frame[1]]);
      return whole;
    };
    this.#panels.replaceChildren(...panels.map(panel));
  }

  hide() {
    this.element.classList.add("unseen");
  }

  /**
   * @param {Trial} trial
   * @param {Float32Array} shapes
   */
  show(trial, shapes) {
    const isOpen = trial.watched_share === null;
    paint(this.#canvas, this.measure(trial.prompt, trial.scale), shapes, devicePixelRatio);
    this.#layOutPanels(trial);
    (trial.scale.length === 0 ? this.#panelInputs : this.#points).forEach((input, index) => {
      input.checked = index === trial.selected;
      input.disabled = !isOpen;
    });
    setText(this.#progress, trial.progress);
    this.#progressBar.hidden = trial.progress_share === null;
    this.#progressBar.value = trial.progress_share ?? 0;
    setText(this.#hint, trial.hint);
    this.#footer.classList.toggle("waiting", !isOpen);
    this.#waitBar.value = trial.watched_share ?? 1;
    setText(this.#confirm, trial.confirm);
    setEnabled(this.#confirm, trial.selected !== null);
    if (this.element.classList.contains("unseen")) {
      this.element.classList.remove("unseen");
      this.#prompt.focus();
    }
  }
}
