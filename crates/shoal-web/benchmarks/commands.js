// Each command's processor time, on all cores together. The inputs come from new seeds in every run.

import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { Lab } from "../browser-tests/lab.js";
import { consent } from "./scripted.js";

/** @typedef {import("./waits.js").Setting} Setting */

const SEED = randomInt(1e9);
const PEOPLE = 31;
const JATOS_FIXTURE = new URL("../../shoal-cli/tests/fixtures/jatos-1/", import.meta.url);

/** A study in a folder of its own, and a way to time a command there. @param {Setting} setting @param {string} template */
export function study({ program, cleaner, note }, template) {
  const lab = new Lab(cleaner, template, null, [program]);
  const edit = (from, to) => lab.write("experiment.toml", lab.read("experiment.toml").replace(from, to));
  edit(/^seed = \d+/m, `seed = ${SEED}`);
  /** @param {string} name @param {string} command */
  const time = (name, command) =>
    note(name, () => {
      const script = `TIMEFORMAT="%U %S"; time "$0" ${command} >/dev/null`;
      const { status, stderr } = spawnSync("bash", ["-c", script, program], { cwd: lab.folder, encoding: "utf8" });
      if (status !== 0) throw new Error(`${command}: ${stderr}`);
      const [user, system] = stderr.trim().split("\n").at(-1).split(" ");
      return Number(user) + Number(system);
    });
  return { lab, edit, time };
}

/** @param {string} template @returns {(setting: Setting) => Promise<void>} */
const pilot = (template) => async (setting) => {
  const { time } = study(setting, template);
  await time(`\`pilot\` of \`${template}\`, ${PEOPLE} people`, `pilot --participants ${PEOPLE * setting.size}`);
  if (template === "thesis")
    await time(`\`replay --check\`, ${PEOPLE} people`, "replay --check SIM001 1 --results results/*-simulated");
};

/** @type {Record<string, (setting: Setting) => Promise<void>>} */
export const COMMANDS = {
  async design(setting) {
    const { edit, time } = study(setting, "thesis");
    edit(/^\[\[trial\]\]/gm, `$&\nrepeat = ${setting.size}`);
    if (setting.size === 1)
      for (const command of ["init new", "reproduce", "completions bash"]) await time(`\`${command}\``, command);
    for (const command of ["check", "plan", "power"]) await time(`\`${command}\`, 6 trials`, command);
  },

  ...Object.fromEntries(
    ["thesis", "search", "turing", "videos", "sliders", "graded", "crowds", "threshold", "three-d"].map((template) => [
      `pilot of ${template}`,
      pilot(template),
    ]),
  ),

  async results(setting) {
    const [{ lab, edit, time }, people] = [study(setting, "thesis"), PEOPLE * setting.size];
    edit(/^participants = \d+/m, `participants = ${people + 1}`);
    edit(/^min_view_seconds = \d+/m, "min_view_seconds = 0");
    edit("backups = []", 'backups = ["backup"]');
    edit(/$/, '\n[online]\nid_parameter = "PID"\n');
    await lab.serve();
    for (let first = 0; first < people; first += PEOPLE)
      await Promise.all(
        Array.from({ length: PEOPLE }, async (_, one) => (await consent(lab.url, `r${first + one}`))(40)),
      );
    await consent(lab.url, "unfinished");
    await lab.kill();
    lab.run("backup");
    for (const [name, command = name] of [
      ["status"],
      ["backup"],
      ["restore"],
      ["payments"],
      ["export", "export -o votes.csv"],
      ["export -o FILE.xlsx"],
      ["report -o FILE.html"],
      ["report -o FILE.docx"],
      ["report -o FILE.R"],
      ["exclude", "exclude WEB002 --why late"],
      ["abandon", `abandon WEB${String(people + 1).padStart(3, "0")}`],
      ["renumber", "renumber WEB003 X1"],
      ["withdraw", "withdraw WEB004 --yes"],
    ])
      await time(`\`${name}\`, ${PEOPLE} people`, command);
  },

  async jatos(setting) {
    for (const template of ["thesis", "turing"]) {
      const { edit, time } = study(setting, template);
      edit(/^participants = \d+/m, `participants = ${PEOPLE * setting.size}`);
      await time(`\`jatos pack\` of \`${template}\`, ${PEOPLE} people`, "jatos pack --simulated -o study.jzip");
    }
    const { lab, time } = study(setting, "thesis");
    fs.cpSync(JATOS_FIXTURE, lab.folder, { recursive: true });
    fs.mkdirSync(path.join(lab.folder, "results"), { recursive: true });
    fs.renameSync(path.join(lab.folder, "simulated-results"), path.join(lab.folder, "results/test-simulated"));
    const lines = lab.read("simulated-lines.txt").split("\n").filter(Boolean).map(JSON.parse);
    const copies = Array.from({ length: PEOPLE * setting.size }, (_, one) => {
      const own = { key: randomBytes(16).toString("hex"), participant: `TRY${one + 1}`, recruiter_id: `r${one}` };
      const first = lines.filter((line) => line.key === lines[0].key);
      return first.map((line) => JSON.stringify({ ...line, ...own, result: one + 1 }));
    });
    lab.write("lines.txt", copies.flat().join("\n"));
    await time(`\`jatos import\`, ${PEOPLE} people`, "jatos import lines.txt");
  },

  async tables(setting) {
    const { lab, time } = study(setting, "thesis");
    const program = `BEGIN { srand(${SEED}); print "condition,level,votes"
      for (table = 0; table < ${100 * setting.size}; table++) for (level = 1; level <= 100; level++) print "c" table "," level "," int(6 * rand()) }`;
    lab.write("counts.csv", execFileSync("awk", [program], { maxBuffer: 1e8 }));
    await time("`report` on 100 tables of 100 levels", "report counts.csv");
  },

  async motion(setting) {
    const [{ lab, time }, { size }] = [study(setting, "thesis"), setting];
    await time("`simulate`, 50 boids for 10 s", `simulate --seed ${SEED} --set amount=${50 * size}`);
    const school = `--set model=burst-coast --set amount=${5 * size} --set speed_variation=0.4 --set kick_seconds=0.3`;
    const tank = `--set width=${Math.round(300 * size ** 0.5)} --set height=${Math.round(300 * size ** 0.5)}`;
    lab.run(...`simulate --seed ${SEED} --steps 3600 ${school} ${tank} --trajectory fish.csv`.split(" "));
    await time("`measure`, 5 fish for a minute", "measure fish.csv");
    await time("`fit`, the same", "fit fish.csv");
    await time("`render`, a PNG of 250 boids", `render --trial 2 --set amount=${50 * size} -o trial.png`);
    await time("`render`, a GIF of 10 s", `render --trial 2 --seconds ${10 * size} -o trial.gif`);
  },

  async epidemic(setting) {
    await study(setting, "thesis").time("`epidemic`, 90 runs", `epidemic --replicates ${6 * setting.size}`);
  },
};
