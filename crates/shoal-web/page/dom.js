// Making and changing elements. Text is only ever set as text.

/** @typedef {[x: number, y: number, width: number, height: number]} Box */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Box} box
 */
export function place(element, [x, y, width, height]) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

/**
 * A text that is set again would be read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Such an element can still be found by keyboard and screen reader.
 * @param {Element} element
 * @param {boolean} isEnabled
 */
export function setEnabled(element, isEnabled) {
  const value = String(!isEnabled);
  if (element.getAttribute("aria-disabled") !== value) element.setAttribute("aria-disabled", value);
}

/**
 * One of several options. Its state is the session's, which is set on it each frame.
 * @param {"radio" | "checkbox"} type
 * @param {number} index
 * @param {string} text
 * @param {(index: number) => void} select
 */
export function option(type, index, text, select) {
  const input = make("input", { type, name: "answer" });
  input.addEventListener("click", () => select(index));
  const number = make("span", { class: "number" }, String(index + 1));
  return { input, label: make("label", { class: "option" }, input, number, " ", make("span", { dir: "auto" }, text)) };
}

/**
 * Ends a chain of tests on one of the wasm's enums, so that tsc fails when a variant is left out.
 * @param {never} variant
 * @returns {never}
 */
export function unhandled(variant) {
  throw new Error(`the page cannot draw ${JSON.stringify(variant)}`);
}
