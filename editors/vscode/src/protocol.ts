/** What the server adds to LSP, as docs/server.md describes it. */

import type { Location, Position } from "vscode-languageclient";

export const STATUS_NOTIFICATION = "td-lsp/status";
export const REFRESH_NOTIFICATION = "td-lsp/refresh";

export interface FileStatus {
  uri: string;
  root: string;
  release: number;
  state: "loading" | "checking" | "idle" | "failed";
  message: string;
  headers: { path: string; release: number | null; installed: boolean } | null;
  backends: string[];
  warnings: string[];
  notes: string[];
  /** The client adds this from `serverInfo`: the version, and whether the engine is compiled. */
  server?: string;
}

export interface Place {
  uri: string;
  position?: Position;
}

/** Lines `line` to `endLine` of a report come from `location`. */
export interface Link {
  line: number;
  endLine: number;
  location: Location;
}

export interface Report {
  text: string;
  links: Link[];
}

export interface Drawing {
  dot: string;
  svg: string | null;
}

export interface PatternSource {
  instruction: string;
  file: string;
  line: number;
  pattern: string;
}

export interface ExplainedNode {
  id: string;
  node: string;
  summary: string;
  advice: string;
  candidates: (PatternSource & { assumes: string[] })[];
  near_misses: (PatternSource & { failed: string })[];
}

export interface Explanation extends Drawing {
  target: string;
  root: string;
  nodes: ExplainedNode[];
  warnings: string[];
  notes: string[];
  problems: { line: number; message: string }[];
}

export interface LogQuestion extends Place {
  log: string;
  features?: string[];
}

/** Each command's argument and result. Its full name starts with `td-lsp.`. */
export interface Commands {
  previewMatcher: [Place, Report];
  matcherChanges: [Place & { against?: string }, Report];
  showRecords: [Place, Report];
  find: [Place & { kind: string; query: string }, Report];
  skippedPatterns: [Place, Report];
  explainOpcode: [Place & { word: string }, { markdown: string } | null];
  generateMatcher: [Place & { output: string }, { output: string; patterns: number }];
  explainSelection: [LogQuestion, Explanation];
  whyNotPattern: [LogQuestion, Report];
  annotateLog: [LogQuestion, Report & { warnings: string[] }];
  drawDag: [
    LogQuestion & { stage?: string; block?: string },
    Drawing & { available: { block: string; stage: string }[] },
  ];
  drawPattern: [Place, Drawing];
  targetOfLog: [{ log: string; uris: string[] }, { uri: string | null }];
  listRoots: [Place, { current: string; roots: string[] }];
  chooseRoot: [Place & { root: string }, null];
}
