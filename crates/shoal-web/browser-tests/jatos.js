// A JATOS server for tests, behind a proxy that can lose requests and replies.
// It is a stand-in, unless JATOS_URL and JATOS_TOKEN name a real server of your own, to which it uploads studies.

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".mp4": "video/mp4" };

// As much of JATOS' script as the page uses. A write to the batch session brings back the present state.
async function script() {
  const post = (name, body, method = "POST") =>
    fetch(name, { method, body }).then((reply) => (reply.ok ? reply.text() : Promise.reject(reply.status)));
  let batch;
  const started = fetch("initData")
    .then((reply) => reply.json())
    .then((data) => ({ batch } = Object.assign(window.jatos, data)));
  window.jatos = {
    onLoad: (start) => started.catch(() => {}).then(start),
    appendResultData: (data) => post("resultData", data),
    submitResultData: (data) => post("resultData", data, "PUT"),
    endStudyAjax: () => post("end"),
    batchSession: {
      getAll: () => batch.data,
      async add(pointer, value) {
        const reply = JSON.parse(await post("batch", JSON.stringify({ path: pointer, value, version: batch.version })));
        batch = reply.batch;
        if (!reply.isTaken) throw new Error("the version is old");
      },
    },
  };
}

async function listen(t, handle) {
  const server = http.createServer(handle).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  return server;
}

async function standIn(t, lab) {
  const [runs, batch] = [new Map(), { version: 1, data: {} }];
  const unpacked = path.join(lab.folder, "on-jatos");
  let [study, pages] = [null, 0];
  const server = await listen(t, async (request, reply) => {
    const url = new URL(request.url, "http://jatos");
    const [, , uuid, , ...rest] = url.pathname.split("/");
    const [run, name, body] = [runs.get(uuid), rest.join("/"), await text(request)];
    if (!run) {
      // Of a parameter that comes twice, JATOS keeps the first.
      const [begun, query] = [randomUUID(), Object.fromEntries([...url.searchParams].reverse())];
      runs.set(begun, { id: runs.size + 1, query, worker: uuid, pages: [] });
      return reply.writeHead(303, { location: `/publix/${begun}/component/start` }).end();
    }
    if (run.hasEnded) return reply.writeHead(403).end("This study run is over.");
    const page = run.pages.at(-1);
    if (name === "jatos.js") return reply.writeHead(200, { "content-type": TYPES[".js"] }).end(`(${script})()`);
    if (name === "initData") {
      const ids = { studyResultId: String(run.id), studyCode: "GeneralMultiple", workerType: run.worker };
      return reply.end(JSON.stringify({ ...ids, urlQueryParameters: run.query, batch }));
    }
    if (name === "resultData") page.data = request.method === "PUT" ? body : page.data + body;
    if (name === "end") run.hasEnded = true;
    if (name === "batch") {
      const write = JSON.parse(body);
      const isTaken = write.version === batch.version;
      if (isTaken) [batch.data[write.path.slice(1)], batch.version] = [write.value, batch.version + 1];
      return reply.end(JSON.stringify({ isTaken, batch }));
    }
    if (request.method !== "GET") return reply.end();
    if (name === "start") run.pages.push({ id: ++pages, data: "" });
    const file = path.join(unpacked, study.dirName, name === "start" ? study.componentList[0].htmlFilePath : name);
    if (!fs.existsSync(file)) return reply.writeHead(404).end();
    reply.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "application/octet-stream" });
    reply.end(fs.readFileSync(file));
  });
  return {
    address: new URL(`http://127.0.0.1:${server.address().port}`),
    upload(file) {
      fs.rmSync(unpacked, { recursive: true, force: true });
      execFileSync("unzip", ["-q", file, "-d", unpacked]);
      study = JSON.parse(fs.readFileSync(path.join(unpacked, "shoal.jas"), "utf8")).data;
      return "GeneralMultiple";
    },
    export(file) {
      const folder = fs.mkdtempSync(path.join(lab.folder, "export-"));
      for (const run of runs.values())
        for (const page of run.pages) {
          const place = path.join(folder, `study_result_${run.id}`, `comp-result_${page.id}`);
          fs.mkdirSync(place, { recursive: true });
          fs.writeFileSync(path.join(place, "data.txt"), page.data);
        }
      fs.rmSync(file, { force: true });
      execFileSync("zip", ["-qr", file, "."], { cwd: folder });
      fs.rmSync(folder, { recursive: true });
    },
  };
}

function real(address, token) {
  let study;
  const api = async (name, body) => {
    const headers = { authorization: `Bearer ${token}` };
    const reply = await fetch(new URL(`jatos/api/v1/${name}`, address), { method: "POST", headers, body });
    if (!reply.ok) throw new Error(`${name}: ${await reply.text()}`);
    return reply;
  };
  return {
    address,
    async upload(file) {
      const form = new FormData();
      form.set("study", new Blob([fs.readFileSync(file)]), "study.jzip");
      study = (await (await api("studies", form)).json()).data.id;
      return (await (await api(`studies/${study}/studyCodes?type=GeneralMultiple`)).json()).data[0];
    },
    async export(file) {
      fs.writeFileSync(file, Buffer.from(await (await api(`results?studyId=${study}`)).arrayBuffer()));
    },
  };
}

export class Jatos {
  static isReal = Boolean(process.env.JATOS_URL);
  // Gives "request" or "reply" for what is to be lost of a request.
  lose = () => null;

  static async start(t, lab) {
    const jatos = new Jatos();
    const host = Jatos.isReal ? real(new URL(process.env.JATOS_URL), process.env.JATOS_TOKEN) : await standIn(t, lab);
    const { hostname, port } = host.address;
    const proxy = await listen(t, (request, reply) => {
      const lost = jatos.lose(request);
      if (lost === "request") return reply.writeHead(502).end();
      const { method, url, headers } = request;
      const onward = http.request({ hostname, port, method, path: url, headers, agent: false }, (answer) => {
        if (lost !== "reply") return answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
        answer.resume();
        reply.writeHead(502).end();
      });
      request.pipe(onward).on("error", () => reply.destroy());
    });
    proxy.on("upgrade", (request, socket) => {
      const onward = net.connect(port, hostname);
      const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      onward.write(`GET ${request.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
      for (const end of [socket, onward]) end.on("error", () => {}).unref();
      socket.pipe(onward).pipe(socket);
    });
    return Object.assign(jatos, { lab, host, origin: `http://127.0.0.1:${proxy.address().port}` });
  }

  // Packs the lab's study and uploads it. Returns what Shoal has printed.
  async publish(...args) {
    const printed = this.lab.run("jatos", "pack", "-o", "study.jzip", ...args);
    this.link = `${this.origin}/publix/${await this.host.upload(path.join(this.lab.folder, "study.jzip"))}`;
    return printed;
  }

  // Exports the results under that name, and imports them. Returns all that Shoal has printed.
  async bringHome(name = "results.zip") {
    await this.host.export(path.join(this.lab.folder, name));
    return this.lab.say("jatos", "import", name);
  }
}
