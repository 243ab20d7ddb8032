// What outlasts the page: the session's key from consent on, and an answer that is not saved yet.

const KEY = /^[0-9a-f]{32}$/;

export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export class Keeper {
  #name;
  /** A key from the address is someone's own link, and is not left behind in this browser. */
  #isFromLink = KEY.test(location.hash.slice(1));

  /** @param {string} name Tells this study and person from others in the same browser. */
  constructor(name) {
    this.#name = name;
    this.key = [location.hash.slice(1), this.#read("key") ?? ""].find((key) => KEY.test(key)) ?? newKey();
    // Another tab has consented, or another link has been pasted into this one.
    addEventListener("storage", (event) => {
      if (event.key === `${name} key` && event.newValue && event.newValue !== this.key && !this.#isFromLink)
        location.reload();
    });
    addEventListener("hashchange", () => location.reload());
  }

  /** @param {string} item */
  #read(item) {
    try {
      return localStorage.getItem(`${this.#name} ${item}`);
    } catch {
      return null;
    }
  }

  /**
   * False where the browser keeps nothing.
   * @param {string} item
   * @param {string | null} value
   */
  #write(item, value) {
    try {
      if (value === null) localStorage.removeItem(`${this.#name} ${item}`);
      else localStorage.setItem(`${this.#name} ${item}`, value);
      return true;
    } catch {
      return false;
    }
  }

  keepKey() {
    if (!this.#isFromLink && !this.#write("key", this.key)) history.replaceState(null, "", `#${this.key}`);
  }

  forgetKey() {
    if (this.#read("key") === this.key) this.#write("key", null);
  }

  get held() {
    return this.#read(`held ${this.key}`);
  }

  set held(body) {
    this.#write(`held ${this.key}`, body);
  }

  get ownLink() {
    return `${location.origin}${location.pathname}#${this.key}`;
  }
}
