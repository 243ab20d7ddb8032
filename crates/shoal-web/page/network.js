// Carries out what the wasm asks of the server, one request at a time.

/** @import { Engine, Send } from "./engine.js" */
/** @import { AnyKeeper } from "./storage.js" */
/** @import { View } from "./types.js" */

/** @typedef {{ status: number, bytes: ArrayBuffer }} Reply The status is 0 when no whole reply came. */

/**
 * @typedef {object} Host Shoal's own server, or JATOS.
 * @property {string} query That of the link by which the person came.
 * @property {(path: "api" | "reel", body: string) => Promise<Reply>} post
 * @property {(key: string, number: number, panel: number) => Promise<Blob | null>} downloadClip
 * @property {(key: string, number: number, panel: number) => void} reportClip It could not be shown.
 * @property {(key: string) => string} ownLink By which someone can erase their answers later.
 * @property {(key: string) => void} keepInTab The browser is to keep nothing more of the session.
 * @property {(key: string) => Promise<void>} finish The last button has been pressed.
 */

/** For the reply to begin. A large one may then take its time. */
export const TIMEOUT_MS = 15_000;
const BODY_TIMEOUT_MS = 180_000;
const RETRY_MS = 2_000;
/** The server has stored the request, or never will. */
const FINAL_STATUSES = [200, 409, 422];
const NO_SUCH_CLIP = [404, 409, 410, 416, 422];
const KEY_HEADER = "shoal-key";

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<Reply & { headers?: Headers }>}
 */
export async function ask(path, options = {}) {
  const controller = new AbortController();
  let timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(path, { ...options, signal: controller.signal });
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), BODY_TIMEOUT_MS);
    return { status: response.status, bytes: await response.arrayBuffer(), headers: response.headers };
  } catch {
    return { status: 0, bytes: new ArrayBuffer(0) };
  } finally {
    clearTimeout(timer);
  }
}

/** Tries until it has the file, and not a login page in its place. */
export async function downloadWasm() {
  for (;;) {
    const { status, bytes } = await ask("shoal.wasm");
    if (status === 200 && new TextDecoder().decode(bytes.slice(0, 4)) === "\0asm") return bytes;
    await sleep(RETRY_MS);
  }
}

/**
 * A video or an image, whole. After a cut it goes on from where it was. Null if the server cannot give it.
 * @param {string} path
 * @param {Record<string, string>} ownHeaders
 */
export async function downloadFile(path, ownHeaders = {}) {
  /** @type {Blob[]} */
  const parts = [];
  for (let length = 0, type = ""; ; await sleep(RETRY_MS)) {
    const controller = new AbortController();
    let timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
    try {
      // Only after a cut, since JATOS gives a range no type, and Safari needs one.
      const headers = length > 0 ? { ...ownHeaders, range: `bytes=${length}-` } : ownHeaders;
      const response = await fetch(path, { headers, signal: controller.signal });
      if (NO_SUCH_CLIP.includes(response.status)) return null;
      const named = response.headers.get("content-type") ?? "";
      // A hotel's login page has the status 200 too.
      if (!response.ok || !response.body || !/^(video\/|image\/|application\/octet-stream)/.test(named)) continue;
      type ||= named;
      // A proxy may ignore the range.
      if (response.status === 200) length = parts.length = 0;
      const whole = response.headers.get("content-range")?.split("/")[1] ?? response.headers.get("content-length");
      for (const reader = response.body.getReader(); ;) {
        const { value } = await reader.read();
        if (!value) break;
        clearTimeout(timer);
        timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
        parts.push(new Blob([value]));
        length += value.length;
      }
      if (length === Number(whole ?? length)) return new Blob(parts, { type });
    } catch {
      // What has come is kept.
    } finally {
      clearTimeout(timer);
    }
  }
}

/**
 * @param {boolean} isLocal Whether the lab's window has opened the page, and waits for its end.
 * @returns {Host}
 */
export const ownServer = (isLocal) => ({
  query: location.search,
  post: (path, body) => ask(path, { method: "POST", headers: { "content-type": "application/json" }, body }),
  downloadClip: (key, number, panel) => downloadFile(`clip/${number}/${panel}`, { [KEY_HEADER]: key }),
  reportClip: (key, number, panel) =>
    void ask(`clip/${number}/${panel}`, { method: "POST", headers: { [KEY_HEADER]: key } }),
  ownLink: (key) => `${location.origin}${location.pathname}#${key}`,
  keepInTab() {},
  async finish() {
    if (isLocal) await ask("done", { method: "POST", keepalive: true });
  },
});

export class Network {
  #host;
  #keeper;
  #engine;
  #send;
  #isAsking = false;
  #isDownloading = false;
  /** @type {string | null} */
  #lastHeld = null;

  /**
   * @param {Host} host
   * @param {AnyKeeper} keeper
   * @param {Engine} engine
   * @param {Send} send
   */
  constructor(host, keeper, engine, send) {
    this.#host = host;
    this.#keeper = keeper;
    this.#engine = engine;
    this.#send = send;
    for (const held of keeper.heldByOthers) void this.#deliver(held);
  }

  /**
   * An answer that someone left unsent goes to their own session, whoever is here now.
   * @param {AnyKeeper["heldByOthers"][number]} held
   */
  async #deliver({ body, drop }) {
    for (;;) {
      const { status, bytes } = await this.#host.post("api", body);
      // A hotel's login page has the status 200 too.
      const isLoginPage = status === 200 && !new TextDecoder().decode(bytes).startsWith('{"Saved"');
      if (FINAL_STATUSES.includes(status) && !isLoginPage) return void drop();
      await sleep(RETRY_MS);
    }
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
    const { status, bytes } = await this.#host.post("api", request.body);
    this.#isAsking = false;
    this.#send({ Response: { status, body: new TextDecoder().decode(bytes) } });
  }

  /** @param {View} view */
  async #download({ reel }) {
    if (!reel || this.#isDownloading) return;
    this.#isDownloading = true;
    const { status, bytes } = await this.#host.post("reel", reel.body);
    if (!this.#engine.takeReel(reel.number, status, bytes)) await sleep(RETRY_MS);
    this.#isDownloading = false;
  }
}
