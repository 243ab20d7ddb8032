// Who holds which slot, in JATOS' batch session. Every participant can read that, so it names nobody.

import { sleep } from "./network.js";

/** @import { Bundle } from "./types.js" */

/** @typedef {{ slot: number, until?: number, hasFinished?: true }} Place */

/**
 * @typedef {object} BatchSession A write fails if someone else's has come between.
 * @property {() => Record<string, Place>} getAll
 * @property {(path: string, value: Place) => PromiseLike<unknown>} add
 */

const CLAIM_ATTEMPTS = 10;
const LONGEST_PAUSE_MS = 4_000;

/** @param {number} failures */
const pause = (failures) => sleep(Math.random() * Math.min(100 << Math.min(failures, 8), LONGEST_PAUSE_MS));

export class Places {
  #session;
  #bundle;
  #now;
  /** @type {Map<string, Place>} What is to be written, by its mark. */
  #wanted = new Map();

  /**
   * @param {BatchSession} session
   * @param {Bundle} bundle
   * @param {() => number} now
   */
  constructor(session, bundle, now) {
    this.#session = session;
    this.#bundle = bundle;
    this.#now = now;
  }

  /** @param {string} mark */
  #name(mark) {
    return `${this.#bundle.design}-${mark}`;
  }

  /**
   * Once for each holder.
   * @param {string} mark One's own.
   */
  #heldByOthers(mark) {
    const { design, settled_places } = this.#bundle;
    const settled = new Set(settled_places.map((other) => this.#name(other)));
    return Object.entries(this.#session.getAll() ?? {})
      .filter(([name]) => name.startsWith(design) && name !== this.#name(mark))
      .filter(([name, { until = 0, hasFinished }]) => (hasFinished ? !settled.has(name) : until > this.#now()))
      .map(([, { slot }]) => slot);
  }

  /**
   * The lowest. Null if the study is full.
   * @param {string} mark
   */
  freeSlot(mark) {
    const [held, open] = [this.#heldByOthers(mark), this.#bundle.open_slots];
    const taken = new Set(held);
    // A drop-out who has come back may share a slot, and still counts.
    const count = held.filter((slot) => open.includes(slot)).length;
    return count < open.length ? (open.find((slot) => !taken.has(slot)) ?? null) : null;
  }

  /**
   * @param {string} mark
   * @param {Place} place
   */
  #write(mark, place) {
    return Promise.resolve(this.#session.add(`/${this.#name(mark)}`, place)).then(
      () => true,
      () => false,
    );
  }

  /**
   * Takes a slot. Null if the study is full. It throws if JATOS cannot be reached.
   * @param {string} mark
   */
  async claim(mark) {
    for (let failures = 0; failures < CLAIM_ATTEMPTS; await pause(++failures)) {
      const slot = this.freeSlot(mark);
      if (slot === null) return null;
      if (!(await this.#write(mark, { slot, until: this.#now() + this.#bundle.unanswered_ms }))) continue;
      // JATOS can accept two writes of the same moment, and then at least one writer sees the other's.
      if (!this.#heldByOthers(mark).includes(slot)) return slot;
      await this.#write(mark, { slot });
    }
    throw new Error("no slot could be taken");
  }

  /**
   * Keeps the slot of someone who has just answered. Everyone is sent each write, so it writes seldom.
   * @param {string} mark
   * @param {number} slot
   */
  async renew(mark, slot) {
    const [until, spare] = [this.#now() + this.#bundle.idle_ms, this.#bundle.idle_ms / 5];
    if ((this.#wanted.get(mark)?.until ?? 0) < until) await this.set(mark, { slot, until: until + spare });
  }

  /**
   * Tries until JATOS has it, or something newer is to be said.
   * @param {string} mark
   * @param {Place} place
   */
  async set(mark, place) {
    this.#wanted.set(mark, place);
    for (let failures = 0; this.#wanted.get(mark) === place && !(await this.#write(mark, place));)
      await pause(++failures);
  }
}
