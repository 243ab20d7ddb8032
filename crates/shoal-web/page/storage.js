// What outlasts the page: the keys of sessions, and an answer that is not saved yet.
//
// The browser keeps a key from consent until the last screen, and the tab keeps it a little longer.
// Neither is used until someone has claimed it, which holds for one loading of the page.

/** @import { Arrival, KeyOrder } from "./types.js" */
/** @typedef {[answered: number, total: number]} Progress */

/**
 * @typedef {object} Session
 * @property {string} key
 * @property {number} [began] In milliseconds since 1970.
 * @property {boolean} [isFromLink]
 * @property {Progress} [progress]
 * @property {boolean} [hasEnded]
 */

/**
 * @typedef {object} Tab What the tab's entry in the history holds.
 * @property {Session} [session]
 * @property {number} [answered] When someone said that the session is theirs or, with none, that none is.
 * @property {boolean} [hasDisownedLink]
 */

const KEY = /(?<![0-9a-z])[0-9a-f]{32}(?![0-9a-z])/;
/** Sites add other things to a link, such as `#_=_`. */
const PART_OF_A_KEY = /^[0-9a-f]+$|[0-9a-f]{8}/;
/** A link that was cut off before its key, perhaps at the end of a sentence. */
const NO_KEY = /#[).,]*$/;
const ANSWER_LASTS_MS = 60_000;

const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Every item whose name starts so, with the rest of its name. Some browsers keep nothing.
 * @param {string} start
 * @returns {[rest: string, value: string][]}
 */
function readAll(start) {
  try {
    const items = Object.entries(localStorage).filter(([name]) => name.startsWith(start));
    return items.map(([name, value]) => [name.slice(start.length), value]);
  } catch {
    return [];
  }
}

/**
 * @param {string} name
 * @param {string | null} value
 */
function write(name, value) {
  try {
    if (value === null) localStorage.removeItem(name);
    else localStorage.setItem(name, value);
  } catch {
    // The tab still has the key, and the page the answer.
  }
}

/**
 * @param {Tab} tab
 * @param {string} [address]
 */
const setTab = (tab, address) => history.replaceState(tab, "", address);

/**
 * With seconds, since two people may begin within a minute.
 * @param {Session} session
 */
function beganText({ began }) {
  if (!began) return "";
  const language = document.documentElement.lang.replace("_", "-");
  try {
    return new Date(began).toLocaleString([language], { dateStyle: "medium", timeStyle: "medium" });
  } catch {
    return new Date(began).toLocaleString();
  }
}

export class Keeper {
  #study;
  #name;
  #hasRecruiterId;
  #isFromLink;
  #hasDisownedLink;
  /** @type {Session} */
  #session;
  /** @type {Session[]} Those that the person is to be asked about, the latest first. */
  #earlier = [];
  #otherTabs;

  /**
   * @param {string} scope Tells this study from others at the same address.
   * @param {string} recruiterId Empty if there is none.
   */
  constructor(scope, recruiterId) {
    this.#study = `shoal ${scope} `;
    this.#name = this.#study + recruiterId.trim().toLowerCase();
    this.#hasRecruiterId = recruiterId !== "";
    const hash = location.hash.slice(1).toLowerCase();
    const linked = KEY.exec(hash)?.[0];
    // The key leaves the address at once, where the next person could read it.
    if (linked) setTab({ session: { key: linked, isFromLink: true } }, location.pathname + location.search);
    /** @type {Tab} */
    const { session, answered = 0, hasDisownedLink = false } = history.state ?? {};
    setTab({ session, hasDisownedLink });
    this.#hasDisownedLink = hasDisownedLink;
    const isDamaged = !linked && (PART_OF_A_KEY.test(hash) || (!this.#hasRecruiterId && NO_KEY.test(location.href)));
    const isAnswered = !isDamaged && Date.now() - answered < ANSWER_LASTS_MS;
    this.#session = (isAnswered && session) || { key: newKey() };
    this.#isFromLink = isDamaged || Boolean(session?.isFromLink);
    if (!isAnswered && !isDamaged) this.#earlier = session?.isFromLink ? [session] : this.#known(session);

    // One tab has a session at a time, so that none waits in the background for the wrong person.
    this.#otherTabs = new BroadcastChannel(this.#study);
    this.#otherTabs.addEventListener("message", () => location.reload());
    if (isAnswered && session) this.#otherTabs.postMessage("taken");
    // Another link has been pasted in, or the Back button has brought the page back as it was left.
    addEventListener("popstate", () => location.reload());
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  /** @param {Session | undefined} ofTab */
  #known(ofTab) {
    /** @type {Session[]} */
    const sessions = [
      ...readAll(`${this.#name} began `).map(([key, value]) => {
        const [began, answered, total] = value.split(" ").map(Number);
        return { key, began, progress: total ? /** @type {Progress} */ ([answered, total]) : undefined };
      }),
      // Sessions that were begun with an earlier version of Shoal have no time.
      ...readAll(`${this.#name} key`).map(([, key]) => ({ key })),
    ];
    if (ofTab && !sessions.some(({ key }) => key === ofTab.key)) sessions.push(ofTab);
    return sessions.sort((first, second) => (second.began ?? 0) - (first.began ?? 0));
  }

  get key() {
    return this.#session.key;
  }

  /** @returns {Arrival} */
  get arrival() {
    return {
      earlier: this.#earlier.map((session) => ({
        began: beganText(session),
        progress: session.progress ?? null,
        has_ended: Boolean(session.hasEnded),
      })),
      is_from_link: this.#isFromLink,
      has_disowned_link: this.#hasDisownedLink,
      claimed_began: beganText(this.#session),
    };
  }

  #keep() {
    const { began, progress = [] } = this.#session;
    write(`${this.#name} began ${this.key}`, [began, ...progress].join(" "));
    setTab({ session: this.#session });
  }

  keepKey() {
    this.#session.began ??= Date.now();
    this.#keep();
    this.#otherTabs.postMessage("taken");
  }

  /** @param {Progress} progress */
  noteProgress(progress) {
    this.#session.progress = progress;
    // A session that was not begun here, such as one from a link, is not kept.
    if (this.#session.began) this.#keep();
  }

  /** @param {KeyOrder} order */
  follow(order) {
    if (order === "KeepInTab" || order === "Forget") {
      // The session may have been opened by its own link, which has no recruiter's id in it.
      for (const [name, value] of readAll(this.#study))
        if (name.endsWith(` began ${this.key}`) || value === this.key) write(this.#study + name, null);
      if (order === "Forget") this.#session = { key: this.key };
      else this.#session.hasEnded = true;
      if (history.state?.session?.key === this.key) setTab(order === "Forget" ? {} : { session: this.#session });
      return;
    }
    if (typeof order === "object") setTab({ session: this.#earlier[order.Claim], answered: Date.now() });
    // A recruiter's id in the address is the other person's too.
    else if (order === "Disown" && (this.#hasRecruiterId || this.#isFromLink))
      setTab({ hasDisownedLink: true }, location.pathname);
    else if (order === "Disown") setTab({ answered: Date.now() });
    location.reload();
  }

  /** Every request that is held in this browser for the study, with its name there. */
  #allHeld() {
    return readAll(this.#study).filter(([name]) => name.includes(" held "));
  }

  get held() {
    return this.#allHeld().find(([name]) => name.endsWith(this.key))?.[1] ?? null;
  }

  set held(body) {
    for (const [name] of this.#allHeld()) if (name.endsWith(this.key)) write(this.#study + name, null);
    if (body !== null) write(`${this.#name} held ${this.key}`, body);
  }

  /** What other sessions left unsent. Each can be dropped once the server has dealt with it. */
  get heldByOthers() {
    const others = this.#allHeld().filter(([name]) => !name.endsWith(this.key));
    return others.map(([name, body]) => ({
      body,
      drop: () => readAll(this.#study + name)[0]?.[1] === body && write(this.#study + name, null),
    }));
  }
}

/** @typedef {Omit<Keeper, never>} AnyKeeper */

/**
 * For a page that the window has opened. Its address leads to one session, which the window holds,
 * so the lab's browser keeps nothing of a participant.
 * @returns {AnyKeeper}
 */
export const keepNothing = () => ({
  key: newKey(),
  arrival: { earlier: [], is_from_link: false, has_disowned_link: false, claimed_began: "" },
  held: null,
  heldByOthers: [],
  keepKey() {},
  noteProgress() {},
  follow() {},
});
