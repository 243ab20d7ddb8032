// A study in a folder of its own, and `shoal serve` on it. SHOAL names the program, and PORT a port for it.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";

export const SHOAL = path.resolve(process.env.SHOAL ?? "../../target/debug/shoal");

// Stands in for the recruiter's site.
export async function recruiter(t) {
  const site = http.createServer((_, reply) => reply.end("Thanks")).listen(0, "127.0.0.1");
  t.after(() => site.close().closeAllConnections());
  await once(site, "listening");
  const url = `http://127.0.0.1:${site.address().port}`;
  const links = ["finish", "leave", "decline"].map((ending) => `${ending}_url = "${url}/${ending}?code={id}"`);
  return { url, section: `[online]\nid_parameter = "PID"\n${links.join("\n")}\n` };
}

export class Lab {
  folder = fs.mkdtempSync(path.join(tmpdir(), "shoal-"));
  port = Number(process.env.PORT ?? 0);

  // With `rest`, that replaces all of the template from its `[study]` section's end.
  // `program` is the command that runs Shoal.
  constructor(test, template, rest, program = [SHOAL]) {
    this.program = program;
    this.run("init", "--template", template);
    for (const file of fs.readdirSync(this.folder, { recursive: true }).filter((name) => name.endsWith(".md")))
      this.write(file, this.read(file).replaceAll(/\[FILL IN[^\]]*\]/g, "ours"));
    const texts = 'introduction = "text.md"\nconsent = "text.md"';
    this.write("text.md", "# Words\n\nSome **words**, and [a notice](https://lab.example/privacy).\n\n- One\n- Two");
    if (rest) this.write("experiment.toml", `format = 1\n[study]\nid = "test"\n${texts}\n${rest}`);
    test.after(async () => {
      await this.kill();
      fs.rmSync(this.folder, { recursive: true });
    });
  }

  write(name, text) {
    fs.writeFileSync(path.join(this.folder, name), text);
  }

  read(name) {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  command(args) {
    return [this.program[0], [...this.program.slice(1), ...args]];
  }

  run(...args) {
    return execFileSync(...this.command(args), { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  // With the warnings.
  say(...args) {
    const { status, stdout, stderr } = spawnSync(...this.command(args), { cwd: this.folder, encoding: "utf8" });
    if (status !== 0) throw new Error(stdout + stderr);
    return stdout + stderr;
  }

  sessions() {
    return fs.readdirSync(path.join(this.folder, "results/test/sessions"));
  }

  votes(...args) {
    const cells = (line) => [...`${line},`.matchAll(/("(?:[^"]|"")*"|[^,]*),/g)].map(([, cell]) => cell);
    const unquoted = (cell) => (cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell);
    const [names, ...rows] = this.run("export", ...args)
      .trim()
      .split("\n")
      .map(cells);
    return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, unquoted(row[index])])));
  }

  // On the same port each time.
  async serve(...args) {
    const options = { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] };
    this.run("check");
    this.server = spawn(...this.command(["serve", "--listen", `127.0.0.1:${this.port}`, ...args]), options);
    const [printed] = await once(this.server.stdout, "data");
    const [url, dashboard] = String(printed).match(/http:[^\s?]+/g);
    Object.assign(this, { url, dashboard, port: new URL(url).port });
  }

  async kill() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }
}
