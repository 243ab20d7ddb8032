// Loads a trial's videos and images, and plays them as src/clips.rs says.

import { make, place } from "./dom.js";

/** @import { Host } from "./network.js" */
/** @import { ClipOrder, ClipsReport, ClipsView, TrialView, VideoReport } from "./types.js" */

/** A file that is all here, and has no picture after so many frames, will never have one. */
const DECODING_FRAMES = 1_200;

/** @param {Pick<ClipOrder, "number" | "panel">} order */
const nameOf = ({ number, panel }) => `${number}/${panel}`;

/** Pictures that lie this many seconds apart are over a frame apart, at 30 a second. */
const OUT_OF_STEP = 0.04;
const FRESH_MS = 100;

/** @type {Map<string, boolean>} */
const playable = new Map();

/** @param {string} type */
export function canPlay(type) {
  if (!playable.has(type)) {
    const video = make("video", {});
    playable.set(type, video.canPlayType(type) !== "" && "requestVideoFrameCallback" in video);
  }
  return playable.get(type);
}

/** One panel's file, in one attempt at a trial. */
class Clip {
  isReady = false;
  hasFailed = false;
  isBlocked = false;
  #framesWaited = 0;
  /** A video's time need not start at 0, and it shows its first frame more than once while it loads. */
  #start = { seconds: 0, presented: 0 };
  #presented = 0;
  /** Its latest frame, and when that came on screen. */
  #latest = { seconds: 0, at: -Infinity };

  /**
   * @param {ClipOrder} order
   * @param {Blob} file
   */
  constructor(order, file) {
    this.panel = order.panel;
    this.element = order.is_video ? this.#makeVideo() : make("img", { alt: "" });
    this.element.addEventListener("error", () => (this.hasFailed = true));
    this.element.src = URL.createObjectURL(file);
    if (this.element instanceof HTMLImageElement)
      this.element.decode().then(
        () => (this.isReady = true),
        () => (this.hasFailed = true),
      );
  }

  #makeVideo() {
    const video = make("video", { playsinline: "", disablepictureinpicture: "", disableremoteplayback: "" });
    Object.assign(video, { muted: true, preload: "auto" });
    // Some phones decode no picture before a seek.
    video.addEventListener("loadedmetadata", () => (video.currentTime = 0), { once: true });
    video.addEventListener("seeked", () => {
      this.#start.seconds = video.currentTime;
      this.isReady = true;
    });
    /** @type {VideoFrameRequestCallback} */
    const count = (_, { mediaTime, presentedFrames, expectedDisplayTime }) => {
      this.#latest = { seconds: mediaTime, at: expectedDisplayTime };
      if (video.played.length === 0 || mediaTime <= this.#start.seconds) this.#start.presented = presentedFrames - 1;
      this.#presented = presentedFrames;
      video.requestVideoFrameCallback(count);
    };
    video.requestVideoFrameCallback(count);
    return video;
  }

  get video() {
    return this.element instanceof HTMLVideoElement ? this.element : null;
  }

  /**
   * How far its picture has come, which after a pause can lag behind its clock. NaN unless it is playing.
   * @param {number} now
   */
  secondsOnScreen(now) {
    const { seconds, at } = this.#latest;
    const isPlaying = this.video?.paused === false && seconds > this.#start.seconds && now - at < FRESH_MS;
    return isPlaying ? seconds - this.#start.seconds + (now - at) / 1000 : NaN;
  }

  /**
   * Call it once a frame.
   * @returns {VideoReport[]} None for an image.
   */
  report() {
    this.hasFailed ||= !this.isReady && ++this.#framesWaited > DECODING_FRAMES;
    const { video } = this;
    if (!video) return [];
    const report = {
      panel: this.panel,
      seconds: video.currentTime - this.#start.seconds,
      is_starved: video.readyState < video.HAVE_FUTURE_DATA,
      has_ended: video.ended,
      shown: this.#presented - this.#start.presented,
      dropped: video.getVideoPlaybackQuality().droppedVideoFrames,
    };
    return [report];
  }

  /** @param {number} rate */
  play(rate) {
    const { video } = this;
    if (!video) return;
    if (rate === 0) return video.pause();
    if (video.playbackRate !== rate) video.playbackRate = rate;
    if (video.paused) video.play().catch((error) => (this.isBlocked ||= error.name === "NotAllowedError"));
  }

  remove() {
    URL.revokeObjectURL(this.element.src);
    this.element.removeAttribute("src");
    // A browser has only so many decoders, and keeps this one until then.
    this.video?.load();
    this.element.remove();
  }
}

export class Clips {
  element = make("div", { class: "clips", "aria-hidden": "true" });
  #host;
  #key;
  /** @type {Map<string, Blob | null>} By name. Null for one that the server cannot give. */
  #files = new Map();
  #isDownloading = false;
  /** @type {ClipsView | null} */
  #view = null;
  /** @type {Clip[]} */
  #shown = [];

  /**
   * @param {Host} host
   * @param {string} key
   */
  constructor(host, key) {
    this.#host = host;
    this.#key = key;
    addEventListener("click", () => {
      // Each video must be started by a tap once. The next frame pauses it again if it should not play.
      if (!this.#shown.some((clip) => clip.isBlocked)) return;
      for (const clip of this.#shown) Object.assign(clip, { isBlocked: false }).play(1);
    });
  }

  get #due() {
    return this.#view?.orders.filter((order) => order.number === this.#view?.number) ?? [];
  }

  /** @returns {ClipsReport | null} */
  report() {
    if (!this.#view) return null;
    const videos = this.#shown.flatMap((clip) => clip.report());
    const now = performance.now();
    const onScreen = this.#shown.filter((clip) => clip.video).map((clip) => clip.secondsOnScreen(now));
    // The clocks are steadier, so the pictures only count where they are visibly apart.
    if (Math.max(...onScreen) - Math.min(...onScreen) > OUT_OF_STEP)
      videos.forEach((video, index) => (video.seconds = onScreen[index]));
    const refused = this.#due.find((order) => this.#files.get(nameOf(order)) === null);
    return {
      number: this.#view.number,
      attempt: this.#view.attempt,
      is_ready: this.#shown.length > 0 && this.#shown.every((clip) => clip.isReady),
      failed: (refused ?? this.#shown.find((clip) => clip.hasFailed))?.panel ?? null,
      is_blocked: this.#shown.some((clip) => clip.isBlocked),
      videos,
    };
  }

  /**
   * @param {ClipsView | null} view
   * @param {TrialView | null} trial
   */
  follow(view, trial) {
    const before = this.#view;
    this.#view = view;
    if (view && view.failed !== null && before?.failed === null)
      this.#host.reportClip(this.#key, view.number, view.failed);
    if (view?.number !== before?.number || view?.attempt !== before?.attempt) {
      for (const clip of this.#shown.splice(0)) clip.remove();
      if (before && before.failed !== null) this.#files.delete(nameOf({ number: before.number, panel: before.failed }));
      const wanted = view?.orders.map(nameOf) ?? [];
      for (const [name, file] of this.#files) if (!file || !wanted.includes(name)) this.#files.delete(name);
    }
    if (!view) return;
    void this.#download(view.orders);
    if (this.#shown.length === 0) this.#build();
    this.#shown.filter((clip) => clip.video).forEach((clip, index) => clip.play(view.rates[index] ?? 0));
    this.element.classList.toggle("unseen", !trial?.is_shown || trial.ended !== null);
    for (const { element, panel } of this.#shown) if (trial?.panels[panel]) place(element, trial.panels[panel][0]);
  }

  /** Once all of the trial's files are here. */
  #build() {
    const loaded = this.#due.flatMap((order) => {
      const file = this.#files.get(nameOf(order));
      return file ? [{ order, file }] : [];
    });
    if (loaded.length < this.#due.length) return;
    this.#shown = loaded.map(({ order, file }) => new Clip(order, file));
    this.element.append(...this.#shown.map((clip) => clip.element));
  }

  /** @param {ClipOrder[]} orders */
  async #download(orders) {
    const order = orders.find((one) => !this.#files.has(nameOf(one)));
    if (!order || this.#isDownloading) return;
    this.#isDownloading = true;
    this.#files.set(nameOf(order), await this.#host.downloadClip(this.#key, order.number, order.panel));
    this.#isDownloading = false;
  }
}
