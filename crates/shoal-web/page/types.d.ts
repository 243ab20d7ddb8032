// The JSON that the wasm takes and gives: `Input` in src/visit/mod.rs, and `View` in src/view.rs.

/** An event of the session. A button's is sent back as it came. */
export type SessionEvent = string | Record<string, unknown>;
export type Size = [width: number, height: number];
export type Box = [x: number, y: number, width: number, height: number];

export type Colour = [red: number, green: number, blue: number, alpha: number];
export type Ray = [origin: number[], direction: number[]];

export interface Browser {
  family: "chromium" | "firefox" | "webkit" | "other";
  device: "computer" | "tablet" | "phone";
}

export interface Frame {
  elapsed_ms: number;
  clock_ms: number;
  window_px: Size;
  screen_px: Size;
  scale_factor: number;
  fullscreen: boolean;
  is_focused: boolean;
  has_lost_focus: boolean;
  can_draw_depth: boolean;
  has_headset: boolean;
  is_in_vr: boolean;
  area: [trial: number, room: Size] | null;
}

export type Progress = [answered: number, total: number];

export interface Arrival {
  earlier: { began: string; progress: Progress | null; has_ended: boolean }[];
  is_from_link: boolean;
  has_disowned_link: boolean;
  claimed_began: string;
}

export interface Start {
  key: string;
  recruiter_id: string | null;
  held: string | null;
  arrival: Arrival;
  browser: Browser;
  frame: Frame;
}

export type Input =
  | { Start: Start }
  | { Frame: Frame }
  | { Event: SessionEvent }
  | "Confirm"
  | { Response: { status: number; body: string } }
  | "Settle"
  | { Areas: Size[] }
  | { Gauge: number }
  | { Vr: "Recentred" | "Refused" | { Poses: { head: Ray; pointers: Ray[] } } | { Trigger: Ray } };

export type Send = (input: Input) => void;

export interface Paragraph {
  style: "Title" | "Heading" | "Body" | { Item: string };
  spans: { text: string; strong: boolean }[];
}

export type PageElement =
  | { Title: string }
  | { Text: string }
  | { Hint: string }
  | { Prose: Paragraph[] }
  | { Statement: { index: number; text: string; is_ticked: boolean } }
  | { Prompt: string }
  | { Options: { options: [text: string, isSelected: boolean][]; takes_several: boolean } }
  | { Scale: { labels: string[]; selected: number | null } }
  | { Field: { answer: string; is_number: boolean; limits: string; max_characters: number } }
  | { Card: string }
  | { Keepsake: { text: string; hint: string } }
  | { Gap: number }
  | { OwnLink: { copy: string; copied: string } }
  | "CardGauge";

export interface Button {
  label: string;
  event: SessionEvent;
  is_main: boolean;
  is_cancel: boolean;
  is_enabled: boolean;
}

export interface Page {
  body: PageElement[];
  footer: PageElement[];
  buttons: Button[];
  stacks_buttons: boolean;
  is_centred: boolean;
}

export interface Trial {
  number: number;
  is_shown: boolean;
  prompt: string;
  scale: string[];
  panels: [frame: Box, label: Box][];
  selected: number | null;
  progress: string;
  progress_share: number | null;
  watched_share: number | null;
  hint: string;
  confirm: string;
  ended: string | null;
}

export interface Outgoing {
  body: string;
  delay_ms: number;
  is_consent: boolean;
  is_save: boolean;
}

export interface Words {
  pixels: Size;
  texts: [text: string, isHeading: boolean][];
  fill: Colour;
  ink: Colour;
}

export interface Board {
  placement: number[];
  face: { Words: Words } | { Colour: Colour } | { Panel: Box };
}

export interface Vr {
  boards: Board[];
  canvas: Size;
  background: Colour;
  wants_exit: boolean;
}

/** Read from the numbers of `draw_scenes`. */
export interface Scene {
  frame: Float32Array;
  placement: Float32Array;
  uniforms: Record<"projection" | "eye" | "above" | "below" | "sand", Float32Array>;
  instances: Float32Array[];
}

export interface View {
  screen: string;
  page: Page | null;
  trial: Trial | null;
  is_fixation: boolean;
  takes_input: boolean;
  leave: string | null;
  badge: string | null;
  probes: [prompt: string, scale: string[]][];
  request: Outgoing | null;
  reel: { number: number; body: string } | null;
  is_settling: boolean;
  wants_fullscreen: boolean;
  offers_vr: boolean;
  vr?: Vr | null;
  redirect: string | null;
  progress: Progress | null;
  key_order: KeyOrder | null;
}

export type KeyOrder = { Claim: number } | "Disown" | "AskAgain" | "KeepInTab" | "Forget";

export interface Exports {
  memory: WebAssembly.Memory;
  text(length: number): number;
  update(): number;
  take_reel(number: number, status: number): number;
  draw(): number;
  /** Only shoal-3d.wasm has these two. */
  draw_scenes(): number;
  draw_meshes(): number;
  shapes(): number;
}
