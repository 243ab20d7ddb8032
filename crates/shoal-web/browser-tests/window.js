// Shoal's own window, worked by real clicks. It needs Xvfb, openbox, xdotool, xclip and zbarimg.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "./person.js";

// Shoal's window on a display of its own, whose desktop only notes what it is asked to open.
export async function openWindow(t, lab, moreEnvironment = {}) {
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x720x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [number] = await once(xvfb.stdout, "data");
  const file = (name) => path.join(lab.folder, name);
  fs.mkdirSync(file("bin"));
  fs.writeFileSync(file("bin/xdg-open"), '#!/bin/sh\necho "$1" >"$HOME/opened"\n', { mode: 0o755 });
  const env = {
    DISPLAY: `:${String(number).trim()}`,
    HOME: lab.folder,
    PATH: `${file("bin")}:${process.env.PATH}`,
    SHOAL_TRACE: file("trace"),
    WINIT_X11_SCALE_FACTOR: "1",
    ...moreEnvironment,
  };
  const tool = (program, ...args) => execFileSync(program, args, { env, stdio: "pipe", encoding: "utf8" });
  const others = [spawn("openbox", { env, stdio: "ignore" }), xvfb];
  const shoal = spawn(...lab.command([]), { cwd: lab.folder, env, stdio: "ignore" });
  t.after(() => [shoal, ...others].forEach((one) => one.kill("SIGKILL")));
  const read = (name) => (fs.existsSync(file(name)) ? lab.read(name).trim() : "");
  const waitFor = async (pattern) => {
    const last = () => read("trace").split("\n").at(-1);
    await until(
      () => `${pattern}, on ${last()}`,
      () => pattern.test(last()),
    );
    return last().match(pattern);
  };
  const press = async (text) => {
    const place = () => read("trace.texts").match(new RegExp(`^(\\d+) (\\d+) ${text}$`, "m"));
    await until(() => text, place);
    await sleep(500);
    if (process.env.SCREENSHOTS)
      tool(
        "import",
        "-window",
        "root",
        `${process.env.SCREENSHOTS}/window-${Date.now()}-${text.replace(/\W/g, "")}.png`,
      );
    const window = tool("xdotool", "search", "--onlyvisible", "--name", "^Shoal").split("\n")[0];
    const corner = Array.from(tool("xwininfo", "-id", window).matchAll(/Absolute upper-left .: +(-?\d+)/g), ([, at]) =>
      Number(at),
    );
    tool(
      "xdotool",
      "mousemove",
      ...corner.map((at, axis) => String(at + Number(place()[axis + 1]))),
      "sleep",
      "0.3",
      "click",
      "1",
    );
  };
  const scan = () => {
    tool("import", "-window", "root", file("window.png"));
    return tool("zbarimg", "--quiet", "--raw", "--nodbus", file("window.png")).trim();
  };
  const shows = (pattern) =>
    until(
      () => `${pattern} in ${read("trace.texts")}`,
      () => pattern.test(read("trace.texts")),
    );
  const type = (text) => tool("xdotool", "sleep", "0.5", "type", "--delay", "60", text);
  return {
    tool,
    read,
    waitFor,
    shows,
    press,
    type,
    scan,
    clipboard: () => tool("xclip", "-out", "-selection", "clipboard"),
  };
}
