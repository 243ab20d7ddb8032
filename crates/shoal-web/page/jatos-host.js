// Answers the wasm's requests on a JATOS server, which only hands out files and stores text.
// src/protocol.rs has the requests and replies, and src/jatos.rs the files and the stored lines.

import { Journals, endEarly, fingerprint, hasFinished, newJournal } from "./jatos-journal.js";
import { Places } from "./jatos-places.js";
import { TIMEOUT_MS, ask, downloadFile, sleep } from "./network.js";

/** @import { Journal } from "./jatos-journal.js" */
/** @import { BatchSession } from "./jatos-places.js" */
/** @import { Host } from "./network.js" */
/** @import { Bundle, Entry, Line, Schedule } from "./types.js" */

/**
 * @typedef {object} Jatos What is used of JATOS' own script.
 * @property {(start: () => void) => void} onLoad
 * @property {Record<string, string>} [urlQueryParameters]
 * @property {string} studyCode
 * @property {string} studyResultId
 * @property {string} workerType
 * @property {number} httpRetry
 * @property {number} httpTimeout
 * @property {BatchSession} batchSession
 * @property {(text: string) => PromiseLike<unknown>} appendResultData
 * @property {(text: string) => PromiseLike<unknown>} submitResultData It replaces all that this page has sent.
 * @property {(isSuccess: boolean) => PromiseLike<unknown>} endStudyAjax
 */

/** @typedef {"Left" | "Erase" | { Answer: unknown } | { Reply: unknown }} SessionRecord */
/** @typedef {{ answers: number, record: SessionRecord }} Save */
/** @typedef {{ Open?: { display: unknown }, Consent?: { display: unknown } }} Action */

const OUT_OF_STEP = 409;
/** It ends a request to save. */
const RECORD = /"record":(.*)}}}$/s;
const ID_PREFIX = { real: "JATOS", simulated: "TRY" };
/** An id, a key and their fingerprint, since JATOS cannot say whether a key is anyone's. */
const OWN_LINK = /^#([A-Z]+\d+)-([0-9a-f]{32})-([0-9a-f]{8})/;
/** As `RecruiterId` in shoal-store has it. */
const RECRUITER_ID = /^[a-z0-9][\w.@-]{0,127}$/i;
/** Nobody waits longer for JATOS to hear that a run is over. */
const FINISHING_MS = 3_000;

/** @param {Journal} journal Its id tells, since an own link brings nothing else. */
const isSimulated = (journal) => journal.participant.startsWith(ID_PREFIX.simulated);

/**
 * It throws unless the file has come.
 * @param {string} path
 */
async function downloadJson(path) {
  const { bytes, headers } = await ask(path, { cache: "no-store" });
  return { content: JSON.parse(new TextDecoder().decode(bytes)), date: Date.parse(headers?.get("date") ?? "") };
}

/**
 * In ASCII, which no database or editor garbles. A torn line cannot run into it.
 * @param {Line} line
 */
const spell = (line) =>
  `\n${JSON.stringify(line).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;

/**
 * It throws if a file has not come.
 * @param {string} scope
 * @param {() => void} loadAnew
 * @returns {Promise<Host>}
 */
export async function openJatos(scope, loadAnew) {
  const { jatos } = /** @type {{ jatos: Jatos }} */ (/** @type {unknown} */ (window));
  const { content, date } = await downloadJson("study.json");
  // A participant's clock may be wrong by hours. The server's is told to the second.
  const skew = Math.abs(date - Date.now()) > 2_000 ? date - Date.now() : 0;
  await new Promise((resolve) => jatos.onLoad(() => resolve(null)));
  if (!jatos.urlQueryParameters) throw new Error("JATOS has not started");
  // The wasm tries again by itself, and says so.
  Object.assign(jatos, { httpRetry: 0, httpTimeout: TIMEOUT_MS });
  return new JatosHost(jatos, content, new Journals(scope), () => Date.now() + skew, loadAnew);
}

class JatosHost {
  #jatos;
  #bundle;
  #journals;
  #now;
  #loadAnew;
  #places;
  /** @type {Schedule | null} */
  #schedule = null;
  /** @type {Line[]} By this loading of the page. */
  #sent = [];

  /**
   * @param {Jatos} jatos
   * @param {Bundle} bundle
   * @param {Journals} journals
   * @param {() => number} now
   * @param {() => void} loadAnew
   */
  constructor(jatos, bundle, journals, now, loadAnew) {
    this.#jatos = jatos;
    this.#bundle = bundle;
    this.#journals = journals;
    this.#now = now;
    this.#loadAnew = loadAnew;
    this.#places = new Places(jatos.batchSession, bundle, now);
    // JATOS keeps the link's id for the whole run, also when someone has said that it is not theirs.
    const parameters = history.state?.hasDisownedLink ? [] : Object.entries(jatos.urlQueryParameters ?? {});
    this.query = parameters.map(([name, value]) => encodeURI(`${name}=${value}`)).join("&");
    const [, participant, key, check] = OWN_LINK.exec(location.hash) ?? [];
    if (key && check === fingerprint(participant + key) && !journals.read(key))
      journals.keepInTab(key, { ...newJournal(participant), ending: "Kept" });
  }

  /** @type {Host["post"]} */
  async post(path, body) {
    const { key, number, recruiter_id, action } = JSON.parse(body);
    try {
      const journal = this.#journals.read(key);
      if (path === "reel") return await ask(`${journal?.design}/${journal?.slot}-${number}.reel`);
      const answer = action.Save
        ? journal && (await this.#save(key, journal, action.Save, RECORD.exec(body)?.[1] ?? ""))
        : await this.#open(key, journal, recruiter_id?.trim() ?? "", action);
      return { status: answer ? 200 : OUT_OF_STEP, bytes: await new Blob([JSON.stringify(answer)]).arrayBuffer() };
    } catch {
      return { status: 0, bytes: new ArrayBuffer(0) };
    }
  }

  /** @type {Host["downloadClip"]} */
  async downloadClip(_, number, panel) {
    const path = this.#schedule?.files[number][panel];
    return path ? downloadFile(path) : null;
  }

  reportClip() {}

  /** @param {string} key */
  ownLink(key) {
    const start = new URL(`../../${this.#jatos.studyCode}`, location.href);
    const participant = this.#journals.read(key)?.participant;
    return `${start}#${participant}-${key}-${fingerprint(participant + key)}`;
  }

  /** @param {string} key */
  keepInTab(key) {
    const journal = this.#journals.read(key);
    if (journal) this.#journals.keepInTab(key, journal);
  }

  /**
   * Only now, since JATOS then takes no erasure and allows no reload.
   * @param {string} key
   */
  async finish(key) {
    const journal = this.#journals.read(key);
    const end = async () => {
      // Once more, since JATOS can lose one of two writes of the same moment.
      if (journal) await Promise.race([this.#keepPlace(journal), sleep(FINISHING_MS / 2)]);
      await this.#jatos.endStudyAjax(journal?.ending === "Finished");
    };
    await Promise.race([end().catch(() => {}), sleep(FINISHING_MS)]);
  }

  /** Whether the researcher has pressed Run in JATOS. */
  get #isTryOut() {
    return this.#jatos.workerType === "Jatos";
  }

  /**
   * @param {string} key
   * @param {Journal | null} journal
   * @param {string} givenId
   * @param {Action} action
   */
  async #open(key, journal, givenId, { Open, Consent }) {
    if (journal) return this.#comeBack(key, journal, Open);
    const { needs_id, is_simulated, links, open_slots, version, design } = this.#bundle;
    const id = needs_id && RECRUITER_ID.test(givenId) ? givenId : null;
    const countsAsSimulated = is_simulated || this.#isTryOut;
    if (needs_id && !id && !countsAsSimulated) return this.#turnAway("LinkTitle", "NoIdText", null);
    const hadFinished = id ? this.#journals.hadFinished(id) : null;
    if (hadFinished !== null) return this.#turnAway("ThanksTitle", "TakenPartText", this.#wayBack(hadFinished, id));

    const mark = this.#isTryOut ? null : fingerprint(key);
    const slot = mark ? await this.#places[Consent ? "claim" : "freeSlot"](mark) : (open_slots[0] ?? null);
    if (slot === null) return this.#turnAway("FullTitle", "FullText", fill(links.full, id));
    if (!Consent) return this.#state({ return_link: fill(links.decline, id) }, countsAsSimulated);

    const participant = ID_PREFIX[countsAsSimulated ? "simulated" : "real"] + this.#jatos.studyResultId;
    const { trials, checksum } = await this.#load(slot);
    const begun = { ...newJournal(participant), design, slot, mark, recruiterId: id, trials: trials.length };
    begun.questions = this.#bundle.invited.session.script.questions;
    await this.#store(key, begun, { Consent: { version, slot, checksum, display: Consent.display } });
    return this.#admitted(begun, "AfterConsent");
  }

  /**
   * @param {string} key
   * @param {Journal} journal
   * @param {Action["Open"]} opening None when a consent is sent again.
   */
  async #comeBack(key, journal, opening) {
    await this.#flush(key, journal);
    // Another design has been uploaded, so the rest of their trials is gone.
    if (journal.design !== this.#bundle.design) endEarly(journal);
    this.#journals.write(key, journal);
    if (journal.ending) return this.#admitted(journal, { Ended: journal.ending });
    await this.#load(journal.slot);
    if (!opening) return this.#admitted(journal, "AfterConsent");
    if (!this.#sent.some((line) => line.key === key && "Resumed" in line.entry))
      await this.#store(key, journal, { Resumed: opening });
    if (hasFinished(journal)) void this.#keepPlace(journal);
    return this.#admitted(journal, { Interrupted: { answered: journal.answered, replies: journal.replies } });
  }

  /**
   * Null if the page is not where its session is.
   * @param {string} key
   * @param {Journal} journal
   * @param {Save} save
   * @param {string} text Its record, as the wasm wrote it.
   */
  async #save(key, journal, { answers, record }, text) {
    if (record !== "Erase") await this.#flush(key, journal);
    const given = journal.answered + journal.replies.length;
    const isRepeat = record === "Left" ? journal.ending : answers === given - 1 && text === journal.latest;
    if (record === "Erase" || !isRepeat) {
      if (record === "Erase") Object.assign(journal, { ending: "PartlyErased", replies: [] });
      else if (record === "Left") endEarly(journal);
      else if (answers !== given || journal.ending) return null;
      else if ("Reply" in record) journal.replies.push(record.Reply);
      else journal.answered += 1;
      journal.latest = text;
      await this.#store(key, journal, { Record: text });
    }
    void this.#keepPlace(journal);
    const return_link = this.#wayBack(hasFinished(journal), journal.recruiterId);
    return { Saved: { return_link, participant: journal.participant, real_panel: null } };
  }

  /** @param {Journal} journal */
  async #keepPlace(journal) {
    const { mark, slot, ending, design } = journal;
    if (!mark || design !== this.#bundle.design) return;
    if (ending === "Kept" || ending === "PartlyErased") await this.#places.set(mark, { slot });
    else if (hasFinished(journal)) await this.#places.set(mark, { slot, hasFinished: true });
    else await this.#places.renew(mark, slot);
  }

  /**
   * The journal has the line first, so that it is sent again as it was, whatever happens to the page.
   * @param {string} key
   * @param {Journal} journal
   * @param {Entry} entry
   */
  async #store(key, journal, entry) {
    const [{ format, study }, { participant, recruiterId, mark }] = [this.#bundle, journal];
    const whose = { is_simulated: isSimulated(journal), key, participant, recruiter_id: recruiterId, place: mark };
    const [number, time_ms] = [journal.lines++, this.#now()];
    journal.unsent = { shoal: format, study, ...whose, number, time_ms, entry };
    this.#journals.write(key, journal);
    await this.#flush(key, journal);
  }

  /**
   * @param {string} key
   * @param {Journal} journal
   */
  async #flush(key, journal) {
    if (!journal.unsent) return;
    const line = { ...journal.unsent, result: Number(this.#jatos.studyResultId) };
    const isErasure = journal.ending === "PartlyErased";
    // An erasure takes the place of what can still be reached. It stays, so that an import hears of it.
    this.#sent = [...this.#sent.filter((earlier) => !isErasure || earlier.key !== key), line];
    // JATOS' script never answers if its worker's file has failed to come.
    const watch = setTimeout(this.#loadAnew, 3 * TIMEOUT_MS);
    try {
      if (isErasure) await this.#jatos.submitResultData(this.#sent.map(spell).join(""));
      else await this.#jatos.appendResultData(spell(line));
    } finally {
      clearTimeout(watch);
    }
    journal.unsent = null;
    // The session may have gone on in another tab meanwhile.
    if (this.#journals.read(key)?.lines === journal.lines) this.#journals.write(key, journal);
  }

  /**
   * @param {number} slot
   * @returns {Promise<Schedule>}
   */
  async #load(slot) {
    return (this.#schedule = (await downloadJson(`${this.#bundle.design}/${slot}.json`)).content);
  }

  /**
   * @param {boolean} isFinisher
   * @param {string | null} recruiterId
   */
  #wayBack(isFinisher, recruiterId) {
    return fill(this.#bundle.links[isFinisher ? "finish" : "leave"], recruiterId);
  }

  /**
   * @param {object} changes To what a newcomer is told.
   * @param {boolean} hasBadge
   */
  #state(changes, hasBadge) {
    const { invited, try_out_badge } = this.#bundle;
    const setup = hasBadge ? { ...invited.setup, badge: try_out_badge } : invited.setup;
    return { State: { ...invited, ...changes, setup } };
  }

  /**
   * @param {string} title
   * @param {string} text
   * @param {string | null} return_link
   */
  #turnAway(title, text, return_link) {
    const session = { ...this.#bundle.invited.session, position: { Ended: "NothingStored" } };
    return this.#state({ stage: { TurnedAway: { title, text } }, session, return_link }, this.#isTryOut);
  }

  /**
   * @param {Journal} journal
   * @param {unknown} position
   */
  #admitted(journal, position) {
    const { participant, ending, recruiterId, questions } = journal;
    const { trials = [], reels = [] } = (!ending && this.#schedule) || {};
    const script = { ...this.#bundle.invited.session.script, questions };
    const session = { script, participant, trials, position };
    // Whoever comes by their own link is not known to have finished, nor to have left.
    const return_link = journal.design ? this.#wayBack(hasFinished(journal), recruiterId) : null;
    return this.#state({ stage: "Admitted", session, reels, return_link }, isSimulated(journal));
  }
}

/**
 * Null if it needs an id, and there is none.
 * @param {string | null} link
 * @param {string | null} id
 */
function fill(link, id) {
  if (!link?.includes("{id}")) return link;
  return id ? link.replaceAll("{id}", id) : null;
}
