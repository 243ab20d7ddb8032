// A scripted participant, for a server that takes real votes. Only those are backed up, and a pilot cannot give them.

import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

/** How often each kind of request had to be sent again. @type {Record<string, number>} */
export const refusals = {};

/** @param {string} url @param {object} request @returns {Promise<any>} */
async function ask(url, request) {
  for (; ; await sleep(500)) {
    const reply = await fetch(`${url}api`, { method: "POST", body: JSON.stringify(request) }).catch(() => null);
    if (reply?.ok) return reply.json();
    if ([400, 409, 422].includes(reply?.status)) throw new Error(await reply.text());
    const kind = `${Object.keys(request.action)} ${reply?.status ?? "cut"}`;
    refusals[kind] = (refusals[kind] ?? 0) + 1;
  }
}

/**
 * Consents, and gives a function that answers everything and gives the milliseconds of each save.
 * @param {string} url
 * @param {string | null} recruiter_id
 * @returns {Promise<(thinkingMs: number) => Promise<number[]>>}
 */
export async function consent(url, recruiter_id = null) {
  const key = randomBytes(16).toString("hex");
  const send = (action) => ask(url, { key, recruiter_id, is_simulated: false, action });
  const { version } = (await send({ Open: { display: null } })).State.stage.Invited;
  const { trials, script } = (await send({ Consent: { version, display: null } })).State.session;
  return async (thinkingMs) => {
    const [saves, duration] = [[], (seconds) => ({ secs: seconds, nanos: 0 })];
    const save = async (record) => {
      const sent = performance.now();
      await send({ Save: { answers: saves.length, record } });
      saves.push(performance.now() - sent);
    };
    for (const question of script.questions) {
      await sleep(Math.random() * thinkingMs);
      await save({ Reply: { question: question.id, trial: null, answer: "" } });
    }
    for (const trial of trials) {
      const watched = duration(Math.ceil(trial.min_view_seconds));
      await sleep(1000 * watched.secs + Math.random() * thinkingMs);
      const viewing = { stimulus: watched, elapsed: watched, paused: duration(0), focus_losses: 0, resizes: 0 };
      const seen = { end_tick: trial.start_tick, hash_tick: trial.start_tick, state_hash: 0 };
      await save({ Answer: { selected: 0, viewing, seen } });
    }
    return saves;
  };
}
