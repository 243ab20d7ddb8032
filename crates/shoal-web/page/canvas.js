// Fills the shapes that src/panels.rs lists.

/** @typedef {[width: number, height: number]} Size */

const DISC = 3;
const PANEL = 4;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Size} size In CSS pixels.
 * @param {Float32Array} shapes
 * @param {number} scale Physical pixels to one of those.
 */
export function paint(canvas, size, shapes, scale) {
  const [width, height] = [Math.round(size[0] * scale), Math.round(size[1] * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) throw new Error("no 2D canvas");
  context.setTransform(scale, 0, 0, scale, 0, 0);
  context.clearRect(0, 0, ...size);
  context.save();
  let colour = -1;
  for (let at = 0; at < shapes.length; at += 2 + shapes[at]) {
    const [count, start] = [shapes[at], at + 2];
    if (count === PANEL) {
      context.restore();
      context.save();
      colour = -1;
    }
    if (shapes[at + 1] !== colour) {
      colour = shapes[at + 1];
      context.fillStyle = `#${colour.toString(16).padStart(6, "0")}`;
    }
    context.beginPath();
    if (count === PANEL) {
      context.rect(shapes[start], shapes[start + 1], shapes[start + 2], shapes[start + 3]);
      context.clip();
    } else if (count === DISC) {
      context.arc(shapes[start], shapes[start + 1], shapes[start + 2], 0, 2 * Math.PI);
    } else {
      for (let corner = start; corner < start + count; corner += 2) context.lineTo(shapes[corner], shapes[corner + 1]);
    }
    context.fill();
  }
  context.restore();
}
