// Carries out what the wasm asks of the server, one request at a time.

/** @import { Keeper } from "./storage.js" */
/** @import { Send, View } from "./types.js" */

/** For the reply to begin. A large one may then take its time. */
const TIMEOUT_MS = 15_000;
const BODY_TIMEOUT_MS = 180_000;
const RETRY_MS = 2_000;

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * The status is 0 when no whole reply came.
 * @param {string} path
 * @param {RequestInit} options
 */
async function ask(path, options = {}) {
  const controller = new AbortController();
  let timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(path, { ...options, signal: controller.signal });
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), BODY_TIMEOUT_MS);
    return { status: response.status, bytes: await response.arrayBuffer() };
  } catch {
    return { status: 0, bytes: new ArrayBuffer(0) };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Tries until it has the file.
 * @param {string} path
 */
export async function download(path) {
  for (;;) {
    const { status, bytes } = await ask(path);
    if (status === 200) return bytes;
    await sleep(RETRY_MS);
  }
}

export class Network {
  #keeper;
  #send;
  #isAsking = false;
  #isDownloading = false;
  /** @type {string | null} */
  #lastHeld = null;

  /**
   * @param {Keeper} keeper
   * @param {Send} send
   */
  constructor(keeper, send) {
    this.#keeper = keeper;
    this.#send = send;
  }

  /** @param {View} view */
  follow(view) {
    void this.#request(view);
    void this.#download(view);
  }

  /** @param {View} view */
  async #request({ request }) {
    if (this.#isAsking) return;
    const held = request?.is_save ? request.body : null;
    if (held !== this.#lastHeld) this.#keeper.held = this.#lastHeld = held;
    if (!request) return;
    if (request.is_consent) this.#keeper.keepKey();
    this.#isAsking = true;
    if (request.delay_ms > 0) await sleep(request.delay_ms);
    const headers = { "content-type": "application/json" };
    const { status, bytes } = await ask("api", { method: "POST", headers, body: request.body });
    this.#isAsking = false;
    this.#send({ Response: { status, body: new TextDecoder().decode(bytes) } });
  }

  /** @param {View} view */
  async #download({ recording }) {
    if (!recording || this.#isDownloading) return;
    this.#isDownloading = true;
    const csv = new TextDecoder().decode(await download(`recordings/${recording}`));
    this.#send({ Recording: { sha256: recording, csv } });
    // If that was no recording, it is asked for again.
    await sleep(RETRY_MS / 10);
    this.#isDownloading = false;
  }
}
