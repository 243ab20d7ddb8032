// How far each session on a JATOS server has come. JATOS gives no stored data back, so the browser keeps that.

/** @import { Line } from "./types.js" */

/**
 * @typedef {object} Journal
 * @property {string} participant
 * @property {string} design
 * @property {number} slot
 * @property {string | null} mark Names its place among the others. Null if it holds none.
 * @property {string | null} recruiterId
 * @property {number} trials Negative where that is not known.
 * @property {number} answered Of those trials.
 * @property {unknown[]} replies To questions.
 * @property {unknown[]} questions As they were at consent, whatever is uploaded later.
 * @property {string} latest The latest record, as JSON.
 * @property {number} lines
 * @property {Omit<Line, "result"> | null} unsent The latest line, until JATOS has confirmed it.
 * @property {"Finished" | "Kept" | "PartlyErased" | null} ending
 */

/**
 * @param {string} participant
 * @returns {Journal}
 */
export const newJournal = (participant) => ({
  participant,
  design: "",
  slot: 0,
  mark: null,
  recruiterId: null,
  trials: -1,
  answered: 0,
  replies: [],
  questions: [],
  latest: "",
  lines: 0,
  unsent: null,
  ending: null,
});

/** @param {Journal} journal */
export const hasFinished = (journal) => journal.answered === journal.trials;

/** @param {Journal} journal Of someone who can go no further. */
export const endEarly = (journal) => (journal.ending ??= hasFinished(journal) ? "Finished" : "Kept");

/**
 * Eight hexadecimal digits, by FNV-1a. A page on plain http has no `crypto.subtle`.
 * @param {string} text
 */
export function fingerprint(text) {
  const hash = [...text].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export class Journals {
  #start;

  /** @param {string} scope Tells this study from others on the server. */
  constructor(scope) {
    this.#start = `shoal on jatos ${scope} `;
  }

  /**
   * @param {string} key
   * @returns {Journal | null}
   */
  read(key) {
    const name = this.#start + key;
    const text = sessionStorage.getItem(name) ?? localStorage.getItem(name);
    return text ? JSON.parse(text) : null;
  }

  /**
   * @param {string} key
   * @param {Journal} journal
   */
  write(key, journal) {
    const name = this.#start + key;
    (name in sessionStorage ? sessionStorage : localStorage).setItem(name, JSON.stringify(journal));
  }

  /**
   * Of a session that is over, only this tab keeps anything, and it keeps no answer.
   * @param {string} key
   * @param {Journal} journal
   */
  keepInTab(key, journal) {
    const ending = journal.ending ?? "Finished";
    sessionStorage.setItem(this.#start + key, JSON.stringify({ ...journal, ending, replies: [], latest: "" }));
    localStorage.removeItem(this.#start + key);
    if (journal.recruiterId) localStorage.setItem(this.#spent(journal.recruiterId), String(hasFinished(journal)));
  }

  /**
   * Null unless a session of this id has ended in this browser.
   * @param {string} recruiterId
   */
  hadFinished(recruiterId) {
    const noted = localStorage.getItem(this.#spent(recruiterId));
    return noted === null ? null : noted === "true";
  }

  /** @param {string} recruiterId */
  #spent(recruiterId) {
    return `${this.#start}spent ${fingerprint(recruiterId.toLowerCase())}`;
  }
}
