// Draws the boards that src/room.rs lists: words, plain colours and flat panels.

import { paint } from "./canvas.js";
import { make } from "./dom.js";
import { BOARD, compile } from "./shaders.js";

/** @import { Size } from "./canvas.js" */
/** @import { Board, Face } from "./types.js" */
/** @typedef {Extract<Face, { Words: unknown }>["Words"]} Words */

/** In a board's pixels, before any shrinking to fit. */
const TEXT_SIZE = 50;
const HEADING_SIZE = 66;
const LINE = 1.3;

/** @param {Words["ink"]} colour */
const css = ([red, green, blue, alpha]) => `rgb(${red} ${green} ${blue} / ${alpha / 255})`;

/**
 * Breaks between words, and within one that is too long, as in scripts with no spaces.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} width
 */
function wrap(context, text, width) {
  const fits = (/** @type {string} */ line) => context.measureText(line.trim()).width <= width;
  const words = text.split(/(?<=\s)/).flatMap((word) => (fits(word) || word.length < 20 ? [word] : [...word]));
  const lines = [""];
  for (const word of words) {
    if (lines.at(-1) && !fits(lines.at(-1) + word)) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trim());
}

/** @param {Words} words */
function write({ pixels: [width, height], texts, fill, ink }) {
  const canvas = Object.assign(make("canvas", {}), { width, height });
  const context = canvas.getContext("2d");
  if (!context) return canvas;
  context.fillStyle = css(fill);
  context.roundRect(0, 0, width, height, width > 2 ? 22 : 0);
  context.fill();
  Object.assign(context, { fillStyle: css(ink), textAlign: "center", textBaseline: "middle", direction: document.dir });
  const room = width - Math.min(0.08 * width, 160);
  for (let scale = 1; scale > 0.1; scale *= 0.92) {
    const lines = texts.flatMap(([text, isHeading], index) => {
      const size = scale * (isHeading ? HEADING_SIZE : TEXT_SIZE);
      context.font = `${isHeading ? 600 : 400} ${size}px Inter, system-ui, sans-serif`;
      const { font } = context;
      return wrap(context, text, room).map((line, row) => {
        const before = index > 0 && row === 0 ? 0.5 * size : 0;
        return { line, font, before, height: LINE * size, width: context.measureText(line).width };
      });
    });
    let top = (height - lines.reduce((sum, one) => sum + one.before + one.height, 0)) / 2;
    if (top < 0.04 * height || lines.some((one) => one.width > room)) continue;
    for (const one of lines) {
      context.font = one.font;
      top += one.before + one.height;
      context.fillText(one.line, width / 2, top - one.height / 2);
    }
    break;
  }
  return canvas;
}

export class BoardPainter {
  #gl;
  #shader;
  #panels = make("canvas", {});
  /** @type {Map<string, WebGLTexture>} */
  #textures = new Map();
  /** @type {{ placement: DOMMatrix, texture: WebGLTexture, part: number[] }[]} */
  #ready = [];

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#shader = compile(gl, BOARD);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
  }

  /**
   * @param {WebGLTexture} texture
   * @param {HTMLCanvasElement} canvas
   */
  #upload(texture, canvas) {
    const gl = this.#gl;
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
    // Flat panels are new in each frame, and about as fine as a headset.
    const isStill = canvas !== this.#panels;
    if (isStill) gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, isStill ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
    for (const side of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, side, gl.CLAMP_TO_EDGE);
  }

  /**
   * Once a frame. A board's picture is kept for as long as it is shown.
   * @param {Board[]} boards
   * @param {Size} size Of the canvas of flat panels.
   * @param {Float32Array} shapes
   */
  prepare(boards, size, shapes) {
    const [gl, before] = [this.#gl, this.#textures];
    this.#textures = new Map();
    this.#ready = boards.map(({ placement, face }) => {
      const key = "Panel" in face ? "" : JSON.stringify(face);
      const texture = this.#textures.get(key) ?? before.get(key) ?? gl.createTexture();
      if ("Panel" in face && !this.#textures.has(key)) {
        paint(this.#panels, size, shapes, 1);
        this.#upload(texture, this.#panels);
      } else if (!("Panel" in face) && !this.#textures.has(key) && !before.has(key)) {
        const words = "Words" in face ? face.Words : { pixels: [2, 2], texts: [], fill: face.Colour, ink: face.Colour };
        this.#upload(texture, write(/** @type {Words} */ (words)));
      }
      this.#textures.set(key, texture);
      const part = "Panel" in face ? face.Panel.map((length, index) => length / size[index % 2]) : [0, 0, 1, 1];
      return { placement: new DOMMatrix(placement), texture, part };
    });
    for (const [key, texture] of before) if (!this.#textures.has(key)) gl.deleteTexture(texture);
  }

  /** @param {DOMMatrix} projection From the room. */
  paint(projection) {
    const [gl, { program, uniform }] = [this.#gl, this.#shader];
    gl.useProgram(program);
    gl.bindVertexArray(null);
    gl.enable(gl.BLEND);
    for (const { placement, texture, part } of this.#ready) {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.uniformMatrix4fv(uniform("projection"), false, projection.multiply(placement).toFloat32Array());
      gl.uniform4fv(uniform("part"), part);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
  }
}
