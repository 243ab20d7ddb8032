// What has been typed into a field and not sent. The tab keeps it over a reload, and for no other session.

/** @typedef {{ text: string, isPasted: boolean }} Typed */

const ITEM = "shoal draft";

export class Draft {
  #key;

  /** @param {string} key The session's. */
  constructor(key) {
    this.#key = key;
  }

  /**
   * @param {string} screen
   * @returns {Typed | null}
   */
  read(screen) {
    const start = `${this.#key} ${screen}\n`;
    try {
      const kept = sessionStorage.getItem(ITEM);
      return kept?.startsWith(start) ? JSON.parse(kept.slice(start.length)) : null;
    } catch {
      return null;
    }
  }

  /**
   * @param {string} screen
   * @param {Typed | null} typed
   */
  write(screen, typed) {
    try {
      if (typed?.text) sessionStorage.setItem(ITEM, `${this.#key} ${screen}\n${JSON.stringify(typed)}`);
      else sessionStorage.removeItem(ITEM);
    } catch {
      // Some browsers keep nothing.
    }
  }
}
