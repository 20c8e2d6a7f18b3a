// A list of nodes as a tree, and how its statuses are shown.
import type { DraftNode } from "../project/drawing";
import type { Status, TreeNode } from "../session/protocol";

export interface Branch extends Omit<DraftNode, "key"> {
  /** What the game knows it by. Absent for a node of a draft that the game does not have. */
  key?: string;
  above?: Branch;
  leadsTo?: Branch;
  children: Branch[];
  depth: number;
  title: string;
  /** What the title leaves unsaid. */
  detail: string;
}

export interface Tree {
  all: Branch[];
  byId: Map<string, Branch>;
  byKey: Map<string | undefined, Branch>;
}

/** Each status has a shape as well as a colour. */
export const GLYPHS: Record<Status | "interrupted", string> = {
  ready: "○",
  running: "▶\uFE0E",
  success: "✓",
  failure: "✕",
  interrupted: "↯",
};

function wording({ kind, name, label, text }: TreeNode) {
  if (label) return { title: label, detail: text };
  if (kind === "root" || kind === "state")
    return { title: name, detail: kind === "root" ? "" : text.replace(` ${name}`, " ").trim() };
  const [, word = text, rest = ""] = /^([^\s(]+)\s*(.*)$/s.exec(text) ?? [];
  return { title: word || name, detail: rest.replace(/^\((.*)\)$/s, "$1") };
}

export const isAlways = ({ kind }: { kind: string }): boolean => kind === "always";
export const isState = ({ kind }: { kind: string }): boolean => kind === "state";

export const statusOf = (statuses: Record<string, Status>, { key }: Branch): Status =>
  statuses[key ?? ""] ?? "ready";

/** The game's own tree. */
export const runningTree = (nodes: TreeNode[]): Tree =>
  buildTree(
    nodes.map((node) => ({ ...node, id: node.key })),
    (id) => id,
  );

export function buildTree(nodes: DraftNode[], keyOf?: (id: string) => string | undefined): Tree {
  const all: Branch[] = [];
  for (const node of nodes) {
    const above = all[node.parent];
    const branch: Branch = {
      ...node,
      ...wording(node),
      key: keyOf?.(node.id),
      above,
      children: [],
      depth: above ? above.depth + 1 : 0,
    };
    // The engine lists `always` blocks after the body; they are written, and run, before it.
    const siblings = above?.children ?? [];
    siblings.splice(isAlways(node) ? siblings.filter(isAlways).length : siblings.length, 0, branch);
    all.push(branch);
  }
  for (const branch of all) branch.leadsTo = all[branch.target ?? -1];
  return {
    all,
    byId: new Map(all.map((branch) => [branch.id, branch])),
    byKey: new Map(all.filter(({ key }) => key).map((branch) => [branch.key, branch])),
  };
}

export function ancestors(branch: Branch | undefined) {
  const line: Branch[] = [];
  for (let above = branch?.above; above; above = above.above) line.push(above);
  return line;
}

/** Tells a leaf from others of its name: by the nearest label or state above it, or its arguments. */
export function fullTitle(branch: Branch) {
  const context = branch.label
    ? undefined
    : ancestors(branch).find(({ label, kind }) => label || kind === "state");
  if (context) return `${context.title} › ${branch.title}`;
  return branch.label || branch.kind === "state" || !branch.detail
    ? branch.title
    : `${branch.title}(${branch.detail.replace(/\w+: /g, "")})`;
}
