// The wasm, which holds every rule of the session.

/** @import { Input, View } from "./types.js" */
/** @typedef {(input: Input) => void} Send */

/**
 * @typedef {object} Exports The functions of src/exports.rs.
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} text
 * @property {() => number} update
 * @property {(number: number, status: number) => number} take_reel
 * @property {() => number} draw
 * @property {() => number} draw_scenes
 * @property {() => number} draw_meshes
 * @property {() => number} shapes
 */

export class Engine {
  #wasm;

  /** @param {Exports} wasm */
  constructor(wasm) {
    this.#wasm = wasm;
  }

  /** @param {ArrayBuffer} bytes */
  static async load(bytes) {
    const { instance } = await WebAssembly.instantiate(bytes);
    return new Engine(/** @type {Exports} */ (/** @type {unknown} */ (instance.exports)));
  }

  /**
   * Any call may move the memory, so no view of it is kept.
   * @param {number} length
   */
  #text(length) {
    const start = this.#wasm.text(length);
    return new Uint8Array(this.#wasm.memory.buffer, start, length);
  }

  /**
   * @param {Input} input
   * @returns {View}
   */
  update(input) {
    const bytes = new TextEncoder().encode(JSON.stringify(input));
    this.#text(bytes.length).set(bytes);
    return JSON.parse(new TextDecoder().decode(this.#text(this.#wasm.update())));
  }

  /**
   * False if it should be asked for again.
   * @param {number} number
   * @param {number} status
   * @param {ArrayBuffer} bytes
   */
  takeReel(number, status, bytes) {
    this.#text(bytes.byteLength).set(new Uint8Array(bytes));
    return Boolean(this.#wasm.take_reel(number, status));
  }

  /**
   * Good until the next call.
   * @param {"draw" | "draw_scenes" | "draw_meshes"} source
   */
  numbers(source) {
    const count = this.#wasm[source]();
    return new Float32Array(this.#wasm.memory.buffer, this.#wasm.shapes(), count);
  }
}
