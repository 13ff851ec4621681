// The page and its worker send each other these. app/page/ reads and writes the same shapes.

/** This is one option of the address. A switch has no value. */
export interface Option {
  name: string;
  value?: string;
}

export interface Point {
  x: number;
  y: number;
}

export type Action =
  | { kind: "show" | "fit" | "unselect" }
  | { kind: "hover"; at?: Point }
  | { kind: "click"; at: Point }
  | { kind: "drag"; at: Point; shift: Point }
  | { kind: "zoom"; amount: number; at?: Point }
  | { kind: "moveThread" | "moveBlock" | "present" | "advance"; amount: number };

export interface Request {
  options: Option[];
  action: Action;
  width: number;
  /** The screen has this height left for the picture and its explanation. It is null where the page simply scrolls. */
  room: number | null;
  isDark: boolean;
}

export type Words = { text: string; colour: string; isBold: boolean }[];

export interface Choice {
  label: string;
  value: string;
}

export interface SizeGroup {
  option: "n" | "block" | "grid";
  title: string;
  sliders: { label: string; value: number; stops: number[] }[];
}

export interface ViewControls {
  cards: Choice[];
  card: string;
  /** This names what the view moves through, such as "warp". It is empty if there is nothing. */
  item: string;
  place: { at: number; count: number } | null;
  zooms: boolean;
  drags: boolean;
  isZoomed: boolean;
}

export interface Controls {
  sizes: SizeGroup[];
  grid: string;
  grids: Choice[];
  /** This is the condition of the boundary check. It is empty if there is none. */
  guard: string;
  guarded: boolean;
  views: (Choice & { question: string })[];
  view: string;
  ofView: ViewControls;
  /** Experiments count from 1. */
  guide: { notice: string; experiments: string[]; experiment: number };
  note: string;
  presentation: { step: number; steps: number; asks: boolean; isBuiltUp: boolean };
}

export interface Finding {
  kind: string;
  severity: "error" | "warning" | "note";
  line: number;
  message: string;
  example: string;
  cause: string;
}

export interface Picture {
  title: Words;
  detail: string;
  /** This is SVG, in which the engine has escaped all text. */
  shapes: string;
  width: number;
  height: number;
  description: string;
  counts: { name: string; label: string; value: number }[];
  findings: Finding[];
  /** This says what the verdict does not cover. It may be empty. */
  caveat: string;
}

export interface LineNote {
  line: number;
  text: string;
  colour: string;
  isDecisive: boolean;
}

export interface Focus {
  title: string;
  formulas: Words[];
  verdict: Words;
  notes: LineNote[];
  shapes: string;
}

/** The first `kernelLines` are the source, and the rest its launch. */
export interface Source {
  lines: Words[];
  notes: LineNote[];
  firstOwnLine: number;
  kernelLines: number;
  /** This is empty unless the slide shows its PTX. Each part names the line of the source that it comes from. */
  ptx: { text: string; line: number }[];
}

export interface Problem {
  title: string;
  sentence: string;
}

export type Whole = { options: Option[]; controls: Controls; source: Source } & (
  | { picture: Picture }
  | { problem: Problem }
);

/** The reply to `hover` has only the focus. */
export interface Reply {
  whole?: Whole;
  focus: Focus | null;
}

export interface FontFile {
  family: string;
  weight: string;
  bytes: ArrayBuffer;
}

/** This is the first message that a worker gets. */
export interface Setup {
  engine: WebAssembly.Module;
  bundle: ArrayBuffer;
  fonts: FontFile[];
}

export type Answer = { reply: Reply } | { failure: string };
