// What a session answers. docs/studio-protocol.md describes it. Times are microseconds.

export const PROTOCOL = 1;
export const ANY_AGENT = "0:0";

export type Status = "ready" | "running" | "success" | "failure";
export type BreakOn = "enter" | "result" | "interrupt";

export interface TreeNode {
  key: string;
  parent: number;
  kind: string;
  name: string;
  label: string;
  text: string;
  file: string;
  line: number;
  column: number;
}

export interface Breakpoint {
  tree: number;
  key: string;
  when: BreakOn;
  agent: string;
}

export interface AgentRow {
  id: string;
  name: string;
  tree?: number;
  doing?: string;
}

export interface Typed {
  name: string;
  type: string;
  members?: string[];
}

export interface Declaration extends Typed {
  kind: string;
  params: (Typed & { isOptional: boolean })[];
  scope?: string;
  value?: string;
}

export interface Diagnostic {
  severity: "error" | "warning";
  file: string;
  line: number;
  column: number;
  length: number;
  message: string;
  hint: string;
}

/** Something written in a file. Offsets are absent for the parts that it lacks. */
export interface Item {
  parent: number;
  isNode: boolean;
  keyword: string;
  line: number;
  column: number;
  start: number;
  headEnd: number;
  end: number;
  labelEnd?: number;
  open?: number;
  close?: number;
  target?: string;
}

export interface Builtin {
  name: string;
  kind: string;
  example: string;
  doc: string;
}

export interface Run {
  key: string;
  from: number;
  to: number;
  end: Status | "interrupted";
}

export interface Mark {
  at: number;
  kind: "event" | "write" | "node";
  text: string;
}

export interface Wakeful {
  tree: number;
  text: string;
  reason: string;
  period: number;
  agents: number;
}

export interface Replies {
  hello: {
    protocol: number;
    title: string;
    hasWorld: boolean;
    isRehearsal: boolean;
    files: { path: string; isInMemory: boolean }[];
  };
  game: { text: string };
  world: {
    now: number;
    epoch: number;
    agents: number;
    asleep: number;
    visited: number;
    postsLost: number;
    stepError?: string;
    isPaused: boolean;
    trees: { id: number; name: string; file?: number }[];
    breakpoints: Breakpoint[];
    hits: number;
    hit?: Breakpoint;
  };
  pause: object;
  resume: object;
  step: object;
  break: object;
  agents: { agents: AgentRow[]; next?: number };
  crowd: {
    agents: number;
    running: { key: string; agents: number; example: string }[];
    next?: number;
  };
  wakeful: { wakeful: Wakeful[] };
  agent: {
    name: string;
    tree: number;
    isStopped: boolean;
    isPaused: boolean;
    declarations: Declaration[];
  };
  set: object;
  post: object;
  leaves: { leaves: Declaration[] };
  flip: object;
  record: object;
  export: { recording: string };
  open: { agents: AgentRow[] };
  tree: { nodes: TreeNode[] };
  mind: {
    name: string;
    from: number;
    to: number;
    at: number;
    shape: string;
    statuses: Record<string, Status>;
  };
  why: { text: string };
  timeline: { since: number; runs: Run[]; marks: Mark[] };
  thrash: { spells: { from: number; to: number; count: number; text: string }[] };
  read: { text: string; revision: string };
  check: { diagnostics: Diagnostic[]; declarations?: Declaration[]; nodes?: TreeNode[] };
  save: {
    isSaved: boolean;
    conflicts: number[];
    diagnostics?: Diagnostic[];
    resets: { what: string; why: string }[];
  };
  outline: { items: Item[] };
  format: { text: string };
  builtins: { builtins: Builtin[] };
  complete: {
    start: number;
    options: { label: string; kind: string; detail: string; doc: string }[];
  };
  describe: { detail?: string; doc?: string };
}
