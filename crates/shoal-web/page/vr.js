// A WebXR session: poses and triggers go to the wasm, and its room is drawn for each eye.

import { BoardPainter } from "./boards.js";
import { make } from "./dom.js";
import { ScenePainter, readScenes } from "./scenes.js";

/** @import { Engine, Send } from "./engine.js" */
/** @import { View, VrView } from "./types.js" */
/** @typedef {[x: number, y: number, z: number]} Vector */

/**
 * @param {XRPose} pose
 * @returns {[origin: Vector, direction: Vector]}
 */
function ray({ transform: { matrix } }) {
  return [
    [matrix[12], matrix[13], matrix[14]],
    [-matrix[8], -matrix[9], -matrix[10]],
  ];
}

export class Headset {
  isAvailable = false;
  #engine;
  /** @type {XRSession | null} */
  #session = null;
  #isStarting = false;
  #hasLostFocus = false;

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
    navigator.xr?.addEventListener("devicechange", () => this.look());
  }

  async look() {
    // A phone says yes for the sake of cardboard viewers.
    if (/Android/.test(navigator.userAgent) && !/[VX]R|Oculus|Pico/.test(navigator.userAgent)) return;
    this.isAvailable = (await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false)) ?? false;
  }

  end() {
    this.#session?.end().catch(() => {});
  }

  /** Whether the frames are the headset's. One that is taken off has none. */
  get isOn() {
    return Boolean(this.#session) && this.#session?.visibilityState !== "hidden";
  }

  /** What it adds to a frame. */
  state() {
    const own = { is_focused: this.#session?.visibilityState === "visible", has_lost_focus: this.#hasLostFocus };
    this.#hasLostFocus = false;
    return { has_headset: this.isAvailable, is_in_vr: this.isOn, ...(this.isOn ? own : {}) };
  }

  /**
   * Only a click or a key may ask.
   * @param {Send} send
   * @param {(time: number) => View} advance
   */
  async enter(send, advance) {
    if (this.#isStarting || this.isOn) return;
    this.#isStarting = true;
    let session;
    try {
      await this.#session?.end();
      session = await navigator.xr?.requestSession("immersive-vr");
      if (!session) throw new Error("no WebXR");
      await this.#run(session, send, advance);
    } catch {
      session?.end().catch(() => {});
      send({ Vr: "Refused" });
    }
    this.#isStarting = false;
  }

  /**
   * @param {XRSession} session
   * @param {Send} send
   * @param {(time: number) => View} advance
   */
  async #run(session, send, advance) {
    let isOver = false;
    const end = () => session.end().catch(() => {});
    const canvas = make("canvas", {});
    const gl = canvas.getContext("webgl2", { xrCompatible: true });
    if (!gl) throw new Error("no WebGL 2");
    canvas.addEventListener("webglcontextlost", end);
    session.addEventListener("visibilitychange", () => (this.#hasLostFocus = true));
    session.addEventListener("end", () => {
      isOver = true;
      if (this.#session === session) this.#session = null;
      // A page may hold only a few contexts.
      gl.getExtension("WEBGL_lose_context")?.loseContext();
    });
    const painters = {
      scenes: new ScenePainter(gl, this.#engine.numbers("draw_meshes")),
      boards: new BoardPainter(gl),
    };
    const layer = new XRWebGLLayer(session, gl);
    await session.updateRenderState({ baseLayer: layer, depthNear: 0.05, depthFar: 100 });
    const space = await session.requestReferenceSpace("local");
    if (isOver) return;
    space.addEventListener("reset", () => send({ Vr: "Recentred" }));
    /** @type {XRInputSource | null} The one last used. The other hand's beam would light up a tank of its own. */
    let hand = null;
    const hands = () =>
      Array.from(session.inputSources).filter(
        (one, _, all) => one === hand || !all.includes(/** @type {XRInputSource} */ (hand)),
      );
    // Unlike `select`, it comes at the press everywhere.
    session.addEventListener("selectstart", ({ frame, inputSource }) => {
      const pose = frame.getPose(inputSource.targetRaySpace, space);
      if (pose && hands().includes(inputSource)) send({ Vr: { Trigger: ray(pose) } });
      hand = inputSource;
    });

    /** @type {XRFrameRequestCallback} */
    const onFrame = (time, frame) => {
      if (isOver) return;
      session.requestAnimationFrame(onFrame);
      const viewer = frame.getViewerPose(space);
      // Nothing can be drawn while tracking is lost.
      this.#hasLostFocus ||= !viewer;
      if (!viewer || !this.isOn) return;
      const poses = hands().map((source) => frame.getPose(source.targetRaySpace, space));
      send({ Vr: { Poses: { head: ray(viewer), pointers: poses.flatMap((pose) => (pose ? [ray(pose)] : [])) } } });
      const { vr } = advance(time);
      if (!vr || vr.wants_exit) void end();
      else this.#paint(gl, layer, painters, viewer, vr);
    };
    send({ Vr: "Recentred" });
    this.#session = session;
    session.requestAnimationFrame(onFrame);
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {XRWebGLLayer} layer
   * @param {{ scenes: ScenePainter, boards: BoardPainter }} painters
   * @param {XRViewerPose} viewer
   * @param {VrView} vr
   */
  #paint(gl, layer, painters, viewer, { boards, canvas, background: [red, green, blue] }) {
    painters.boards.prepare(boards, canvas, this.#engine.numbers("draw"));
    const scenes = readScenes(this.#engine.numbers("draw_scenes"));
    gl.bindFramebuffer(gl.FRAMEBUFFER, layer.framebuffer);
    gl.clearColor(red / 255, green / 255, blue / 255, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const eye of viewer.views) {
      const viewport = layer.getViewport(eye);
      if (!viewport) continue;
      gl.viewport(viewport.x, viewport.y, viewport.width, viewport.height);
      const matrix = (/** @type {Float32Array} */ numbers) => new DOMMatrix(Array.from(numbers));
      const fromRoom = matrix(eye.projectionMatrix).multiply(matrix(eye.transform.inverse.matrix));
      for (const { placement, instances, uniforms } of scenes) {
        const { x, y, z } = matrix(placement).inverse().transformPoint(eye.transform.position);
        const projection = fromRoom.multiply(matrix(placement)).toFloat32Array();
        painters.scenes.paint(instances, { ...uniforms, projection, eye: Float32Array.of(x, y, z, uniforms.eye[3]) });
      }
      painters.boards.paint(fromRoom);
    }
  }
}
