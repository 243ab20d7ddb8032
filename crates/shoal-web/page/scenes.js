// Draws the scenes that src/panels.rs lists, with WebGL 2.

import { SCENE, compile } from "./shaders.js";

/**
 * @typedef {object} Scene One 3D panel, as read from the numbers of `draw_scenes`.
 * @property {Float32Array} frame
 * @property {Float32Array} placement
 * @property {Record<"projection" | "eye" | "above" | "below" | "sand", Float32Array>} uniforms
 * @property {Float32Array[]} instances
 */

/** A vertex and an instance are five vectors each. */
const VECTORS = 5;
const STRIDE = 4 * VECTORS;
const MESHES = 5;

/**
 * Gives out the numbers in order.
 * @param {Float32Array} numbers
 */
function reader(numbers) {
  let at = 0;
  const take = (/** @type {number} */ count) => numbers.subarray(at, (at += count));
  return { take, list: (/** @type {number} */ each) => take(take(1)[0] * each), hasMore: () => at < numbers.length };
}

/**
 * @param {Float32Array} numbers
 * @returns {Scene[]}
 */
export function readScenes(numbers) {
  const { take, list, hasMore } = reader(numbers);
  const scenes = [];
  while (hasMore()) {
    const [frame, placement, projection, eye, above, below, sand] = [4, 16, 16, 4, 4, 4, 4].map(take);
    const instances = Array.from({ length: MESHES }, () => list(STRIDE));
    scenes.push({ frame, placement, uniforms: { projection, eye, above, below, sand }, instances });
  }
  return scenes;
}

export class ScenePainter {
  #gl;
  #shader;
  #meshes;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Float32Array} meshes
   */
  constructor(gl, meshes) {
    const { list } = reader(meshes);
    this.#gl = gl;
    this.#shader = compile(gl, SCENE);
    this.#meshes = Array.from({ length: MESHES }, () => {
      const [vertices, indices] = [list(STRIDE), Uint16Array.from(list(1))];
      const layout = gl.createVertexArray();
      gl.bindVertexArray(layout);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
      const [, instances] = [vertices, new Float32Array(STRIDE)].map((data, divisor) => {
        const buffer = gl.createBuffer();
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
        for (let vector = 0; vector < VECTORS; vector++) {
          const location = VECTORS * divisor + vector;
          gl.enableVertexAttribArray(location);
          gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 4 * STRIDE, 16 * vector);
          gl.vertexAttribDivisor(location, divisor);
        }
        return buffer;
      });
      return { layout, instances, count: indices.length };
    });
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /**
   * Into the current viewport.
   * @param {Scene["instances"]} instances
   * @param {Scene["uniforms"]} uniforms
   */
  paint(instances, { projection, ...vectors }) {
    const [gl, { program, uniform }] = [this.#gl, this.#shader];
    gl.useProgram(program);
    gl.uniformMatrix4fv(uniform("projection"), false, projection);
    for (const [name, vector] of Object.entries(vectors)) gl.uniform4fv(uniform(name), vector);
    gl.disable(gl.BLEND);
    this.#meshes.forEach((mesh, index) => {
      if (index === MESHES - 1) {
        gl.enable(gl.BLEND);
        gl.depthMask(false);
      }
      if (instances[index].length === 0) return;
      gl.bindVertexArray(mesh.layout);
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.instances);
      gl.bufferData(gl.ARRAY_BUFFER, instances[index], gl.STREAM_DRAW);
      gl.drawElementsInstanced(gl.TRIANGLES, mesh.count, gl.UNSIGNED_SHORT, 0, instances[index].length / STRIDE);
    });
    gl.depthMask(true);
  }
}
