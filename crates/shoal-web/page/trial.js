// A trial's screen: the prompt, the panels, and the wait or the answer.

import { paint } from "./canvas.js";
import { make, option, place, setEnabled, setText, unhandled } from "./dom.js";
import { Slider } from "./slider.js";

/** @import { Size } from "./canvas.js" */
/** @import { Box } from "./dom.js" */
/** @import { Send } from "./engine.js" */
/** @import { Answer, Response, TrialView } from "./types.js" */

/**
 * @typedef {object} Controls What takes the answer to a trial.
 * @property {HTMLElement[]} below These stand in a row under the panels.
 * @property {(panel: number) => HTMLElement} [under] What stands under one panel.
 * @property {boolean} arePanelsOptions
 * @property {(selected: Answer | null, isOpen: boolean) => void} update
 */

/**
 * @param {HTMLInputElement[]} inputs
 * @param {number | null} selected
 * @param {boolean} isOpen
 */
function updateOptions(inputs, selected, isOpen) {
  inputs.forEach((input, index) => Object.assign(input, { checked: index === selected, disabled: !isOpen }));
}

export class TrialScreen {
  #send;
  #progress = make("span", { dir: "auto" });
  #progressBar = make("progress", { "aria-hidden": "true" });
  #prompt = make("h1", { dir: "auto", tabindex: "-1", id: "trial-prompt" });
  #canvas = make("canvas", { "aria-hidden": "true" });
  #panels = make("div", { role: "radiogroup", "aria-labelledby": "trial-prompt" });
  #underPanels = make("div", { class: "under" });
  // Positions mean the same in every language.
  #area = make("div", { class: "area", dir: "ltr" }, this.#canvas, this.#panels, this.#underPanels);
  #below = make("div", { class: "scale", dir: "ltr", role: "radiogroup", "aria-labelledby": "trial-prompt" });
  #hint = make("p", { dir: "auto" });
  #waitBar = make("progress", { "aria-hidden": "true" });
  #confirm = make("button", { class: "main" });
  #footer = make("div", { class: "answer" }, this.#hint, this.#waitBar, this.#confirm);
  /** @type {Controls | undefined} */
  #controls;
  /** @type {HTMLInputElement[]} */
  #panelInputs = [];
  /** @type {Slider[]} */
  #sliders = [];
  /** What the controls and the panels were last built from. */
  #built = { controls: "", panels: "" };

  /**
   * @param {Send} send
   * @param {HTMLElement[]} layers These lie over the flat panels.
   */
  constructor(send, layers) {
    this.#canvas.after(...layers);
    this.#send = send;
    const top = make(
      "div",
      { class: "top" },
      make("div", { class: "count" }, this.#progress, this.#progressBar),
      this.#prompt,
    );
    this.element = make("section", { class: "trial unseen" }, top, this.#area, this.#below, this.#footer);
    this.#confirm.addEventListener("click", () => send("Confirm"));
    this.#prompt.addEventListener("keydown", (event) => this.#sliders[0]?.press(event));
  }

  /** Among sliders, a number only says which one the keys move. @param {number} index */
  select = (index) => {
    this.#sliders[index]?.focus();
    this.#send({ Event: { Select: index } });
  };

  /**
   * @param {Response} response
   * @returns {Controls}
   */
  #controlsFor(response) {
    if (response === "panel") {
      return {
        below: [],
        arePanelsOptions: true,
        update: (selected, isOpen) =>
          updateOptions(
            this.#panelInputs,
            selected && selected !== "watched" && "panel" in selected ? selected.panel : null,
            isOpen,
          ),
      };
    }
    if ("scale" in response) {
      const points = response.scale.map((text, index) => option("radio", index, text, this.select));
      const inputs = points.map(({ input }) => input);
      return {
        below: points.map(({ label }) => label),
        arePanelsOptions: false,
        update: (selected, isOpen) =>
          updateOptions(
            inputs,
            selected && selected !== "watched" && "point" in selected ? selected.point : null,
            isOpen,
          ),
      };
    }
    if ("slider" in response) {
      return {
        below: [],
        under: (panel) => (this.#sliders[panel] = new Slider(panel, response.slider.ends, this.#send)).element,
        arePanelsOptions: false,
        update: (selected, isOpen) => {
          const values = selected && selected !== "watched" && "sliders" in selected ? selected.sliders : [];
          this.#sliders.forEach((slider, panel) => slider.update(values[panel] ?? null, isOpen));
        },
      };
    }
    if ("captions" in response) {
      const under = (/** @type {number} */ panel) =>
        make("p", { class: "caption", dir: "auto" }, response.captions[panel] ?? "");
      return { below: [], under, arePanelsOptions: false, update: () => {} };
    }
    return unhandled(response);
  }

  /**
   * The room that this prompt and response leave the panels. The screen is laid out even while it is unseen.
   * @param {string} prompt
   * @param {Response} response
   * @returns {Size}
   */
  measure(prompt, response) {
    setText(this.#prompt, prompt);
    if (this.#built.controls !== JSON.stringify(response)) {
      this.#built.controls = JSON.stringify(response);
      this.#controls = this.#controlsFor(response);
      this.#below.replaceChildren(...this.#controls.below);
      this.#below.hidden = this.#controls.below.length === 0;
      this.#underPanels.replaceChildren();
      [this.#sliders, this.#built.panels] = [[], ""];
    }
    return [this.#area.clientWidth, this.#area.clientHeight];
  }

  /** @param {TrialView} trial */
  #layOutPanels({ panels, response, ended }) {
    const source = JSON.stringify([panels, response, ended]);
    if (this.#built.panels === source) return;
    this.#built.panels = source;
    this.#panelInputs = [];
    const panel = (/** @type {[Box, Box]} */ [frame, [, top, , height]], /** @type {number} */ index) => {
      const edge = make("span", { class: "frame", dir: "auto" }, ended ?? "");
      place(edge, [0, 0, frame[2], frame[3]]);
      const { input, label } = option("radio", index, "", this.select);
      const whole = this.#controls?.arePanelsOptions ? label : make("div", {});
      this.#panelInputs.push(input);
      whole.className = "panel";
      whole.append(edge);
      place(whole, [frame[0], frame[1], frame[2], top + height - frame[1]]);
      return whole;
    };
    this.#panels.replaceChildren(...panels.map(panel));
    // These are kept where they can be, since a clip may end while a slider is being dragged.
    const under = this.#controls?.under;
    if (under && this.#underPanels.childElementCount !== panels.length) {
      this.#sliders = [];
      this.#underPanels.replaceChildren(...panels.map((_, index) => under(index)));
    }
    panels.forEach(([, label], index) => {
      const element = this.#underPanels.children[index];
      if (element instanceof HTMLElement) place(element, label);
    });
  }

  hide() {
    this.element.classList.add("unseen");
  }

  /**
   * @param {TrialView} trial
   * @param {Float32Array} shapes
   */
  show(trial, shapes) {
    const isOpen = trial.watched_share === null;
    paint(this.#canvas, this.measure(trial.prompt, trial.response), shapes, devicePixelRatio);
    this.#layOutPanels(trial);
    this.#controls?.update(trial.selected, isOpen);
    setText(this.#progress, trial.progress);
    this.#progressBar.hidden = trial.progress_share === null;
    this.#progressBar.value = trial.progress_share ?? 0;
    setText(this.#hint, trial.hint);
    this.#footer.classList.toggle("waiting", !isOpen);
    this.#waitBar.value = trial.watched_share ?? 1;
    setText(this.#confirm, trial.confirm);
    setEnabled(this.#confirm, trial.can_confirm);
    if (this.element.classList.contains("unseen")) {
      this.element.classList.remove("unseen");
      this.#prompt.focus();
    }
  }
}
