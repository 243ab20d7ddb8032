// What has been typed into a field and not sent. The tab keeps it over a reload, and for no other session.

const ITEM = "shoal draft";

export class Draft {
  #key;

  /** @param {string} key The session's. */
  constructor(key) {
    this.#key = key;
  }

  /** @param {string} screen */
  read(screen) {
    const start = `${this.#key} ${screen}\n`;
    try {
      const kept = sessionStorage.getItem(ITEM);
      return kept?.startsWith(start) ? kept.slice(start.length) : "";
    } catch {
      return "";
    }
  }

  /**
   * @param {string} screen
   * @param {string} text
   */
  write(screen, text) {
    try {
      if (text) sessionStorage.setItem(ITEM, `${this.#key} ${screen}\n${text}`);
      else sessionStorage.removeItem(ITEM);
    } catch {
      // Some browsers keep nothing.
    }
  }
}
