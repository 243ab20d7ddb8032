// Measures a server that takes real votes, and so makes backups, which `shoal pilot --url` cannot reach.
// A crowd takes the thesis' study at a human pace, in a temporary folder: node browser-tests/crowd.js [PEOPLE]

import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Lab } from "./lab.js";

const PEOPLE = Number(process.argv[2] ?? 1000);
const ARRIVAL_MS = 30_000;
const THINKING_MS = 6_000;

let cleanUp;
const lab = new Lab({ after: (work) => (cleanUp = work) }, "thesis");
const planned = lab.read("experiment.toml").replace(/^participants = \d+/m, `participants = ${PEOPLE}`);
lab.write("experiment.toml", planned.replace("backups = []", 'backups = ["backup"]'));
await lab.serve();

const [saves, duration] = [[], (seconds) => ({ secs: seconds, nanos: 0 })];
const refusals = {};
let [present, most] = [0, 0];

async function ask(key, action) {
  for (; ; await sleep(500)) {
    const body = JSON.stringify({ key, recruiter_id: null, is_simulated: false, action });
    const reply = await fetch(`${lab.url}api`, { method: "POST", body }).catch(() => null);
    if (reply?.ok) return reply.json();
    if ([400, 409, 422].includes(reply?.status)) throw new Error(await reply.text());
    const kind = `${Object.keys(action)} ${reply?.status ?? "cut"}`;
    refusals[kind] = (refusals[kind] ?? 0) + 1;
  }
}

async function takePart() {
  await sleep(Math.random() * ARRIVAL_MS);
  const key = randomBytes(16).toString("hex");
  const { version } = (await ask(key, { Open: { display: null } })).State.stage.Invited;
  const { trials, script } = (await ask(key, { Consent: { version, display: null } })).State.session;
  most = Math.max(most, ++present);
  let answers = 0;
  const save = async (record) => {
    const sent = performance.now();
    await ask(key, { Save: { answers: answers++, record } });
    saves.push(performance.now() - sent);
  };
  for (const question of script.questions) {
    await sleep(Math.random() * THINKING_MS);
    await save({ Reply: { question: question.id, trial: null, answer: "" } });
  }
  for (const trial of trials) {
    const watched = duration(Math.ceil(trial.min_view_seconds));
    await sleep(1000 * watched.secs + Math.random() * THINKING_MS);
    const viewing = { stimulus: watched, elapsed: watched, paused: duration(0), focus_losses: 0, resizes: 0 };
    const seen = { end_tick: trial.start_tick, hash_tick: trial.start_tick, state_hash: 0 };
    await save({ Answer: { selected: 0, viewing, seen } });
  }
  present--;
}

await Promise.all(Array.from({ length: PEOPLE }, takePart));
saves.sort((one, other) => one - other);
const at = (share) => saves[Math.ceil(share * saves.length) - 1].toFixed(1);
console.log(
  `${most} at once, ${saves.length} saves: median ${at(0.5)} ms, 99% within ${at(0.99)} ms, longest ${at(1)} ms`,
);
console.log("Requests sent again:", refusals);
console.log(`Sessions in the backup by then: ${fs.readdirSync(path.join(lab.folder, "backup/sessions")).length}`);
await cleanUp();
