// Measures a server that makes backups.
// A crowd takes the thesis' study at a human pace, in a temporary folder: node benchmarks/crowd.js [PEOPLE]

import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Lab } from "../browser-tests/lab.js";
import { consent, refusals } from "./scripted.js";

const PEOPLE = Number(process.argv[2] ?? 1000);
const ARRIVAL_MS = 30_000;
const THINKING_MS = 6_000;

let cleanUp;
const lab = new Lab({ after: (work) => (cleanUp = work) }, "thesis");
const planned = lab.read("experiment.toml").replace(/^participants = \d+/m, `participants = ${PEOPLE}`);
lab.write("experiment.toml", planned.replace("backups = []", 'backups = ["backup"]'));
await lab.serve();

const saves = [];
let [present, most] = [0, 0];

async function takePart() {
  await sleep(Math.random() * ARRIVAL_MS);
  const answer = await consent(lab.url);
  most = Math.max(most, ++present);
  saves.push(...(await answer(THINKING_MS)));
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
