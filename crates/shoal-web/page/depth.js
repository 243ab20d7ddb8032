// The canvas of a trial's 3D panels. Only a study that needs it loads this.

import { make } from "./dom.js";
import { ScenePainter, readScenes } from "./scenes.js";

/** @import { Engine } from "./engine.js" */

export { Headset } from "./vr.js";

export class DepthCanvas {
  element = make("canvas", { "aria-hidden": "true" });
  #engine;
  #gl = this.element.getContext("webgl2", { powerPreference: "high-performance" });
  /** @type {ScenePainter | null} */
  #painter = null;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    // Only then is a lost context given back.
    this.element.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.element.addEventListener("webglcontextrestored", () => this.#prepare());
    this.#prepare();
  }

  #prepare() {
    try {
      this.#painter = this.#gl && new ScenePainter(this.#gl, this.#engine.numbers("draw_meshes"));
    } catch {
      this.#painter = null;
    }
  }

  get canDraw() {
    return Boolean(this.#painter) && !this.#gl?.isContextLost();
  }

  paint() {
    const [gl, canvas, scenes] = [this.#gl, this.element, readScenes(this.#engine.numbers("draw_scenes"))];
    canvas.hidden = scenes.length === 0;
    if (!gl || canvas.hidden) return;
    const pixels = (/** @type {number} */ length) => Math.round(length * devicePixelRatio);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(pixels);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const { frame, instances, uniforms } of scenes) {
      const [left, top, across, down] = frame.map(pixels);
      gl.viewport(left, height - top - down, across, down);
      this.#painter?.paint(instances, uniforms);
    }
  }
}
