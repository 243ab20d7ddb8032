// Videos and images whose every frame says, in sixteen black and white bars, what it is a frame of.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const FPS = 30;
const BARS = 16;
const ENCODERS = {
  mp4: ["-c:v", "libx264", "-pix_fmt", "yuv420p", "-g", "15", "-movflags", "+faststart"],
  webm: ["-c:v", "libvpx-vp9", "-pix_fmt", "yuv420p", "-deadline", "realtime"],
};

// Writes FOLDER/scene-1.EXTENSION and so on. `level` is 1 to 7.
export function makeClips(folder, extension, level, { scenes = 2, seconds = 8 } = {}) {
  fs.mkdirSync(folder, { recursive: true });
  for (let scene = 1; scene <= scenes; scene++) {
    const bars = `geq=lum='255*mod(floor((N+${1024 * (8 * level + scene)})/pow(2,X)),2)'`;
    const source = `nullsrc=s=${BARS}x2:r=${FPS}:d=${seconds},format=gray,${bars},scale=320:180:flags=neighbor,setsar=1`;
    const file = path.join(folder, `scene-${scene}.${extension}`);
    const output = ENCODERS[extension] ?? ["-frames:v", "1"];
    execFileSync("ffmpeg", ["-loglevel", "error", "-f", "lavfi", "-i", source, ...output, file]);
  }
}

// `isWhite` is asked about a share of the picture's width.
export function readBars(isWhite) {
  let code = 0;
  for (let bar = 0; bar < BARS; bar++) code += Number(isWhite((bar + 0.5) / BARS)) << bar;
  return { level: code >> 13, scene: (code >> 10) & 7, frame: code & 1023 };
}

// What each panel shows on the screen at one instant, in screen order. The level of a panel with no file is 0.
export async function readPanels(person) {
  const frames = await person.run(() =>
    Array.from(document.querySelectorAll(".trial .panel"), (panel) => panel.getBoundingClientRect().toJSON()),
  );
  const { at } = await person.pixels();
  return frames.map(({ x, y, width, height }) =>
    readBars((share) => at(Math.round(x + share * width), Math.round(y + height / 2)).every((value) => value > 200)),
  );
}

// Spoils the pictures of the second half, and leaves the container whole, so that only a decoder finds out.
export function breakSecondHalf(file) {
  const entries = ["-select_streams", "v", "-show_entries", "packet=pos,size", "-of", "json"];
  const { packets } = JSON.parse(
    execFileSync("ffprobe", ["-loglevel", "error", ...entries, file], { encoding: "utf8" }),
  );
  // In WebM, a block's position is that of its own header.
  const [bytes, header] = [fs.readFileSync(file), file.endsWith(".webm") ? 4 : 0];
  for (const { pos, size } of packets.slice(packets.length >> 1))
    bytes.fill(0x7f, Number(pos) + header, Number(pos) + header + Number(size));
  fs.writeFileSync(file, bytes);
}
