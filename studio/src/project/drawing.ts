// The tree that the drafts compile to. Each node has an id that lasts as long as its text does.
import type { Declaration, Item, TreeNode } from "../session/protocol";
import { Source } from "../text/edits";
import type { Document } from "./document";

/** The tree that is drawn, by its file's index and its name. */
export interface Subject {
  file: number;
  name: string;
}

export interface Span {
  document: Document;
  source: Source;
  item: Item;
}

export interface DraftNode extends TreeNode {
  id: string;
  /** Absent for a node that the text only implies, such as the sequence of a block. */
  span?: Span;
}

export interface Outline {
  document: Document;
  text: string;
  items: Item[];
}

export interface Drawing {
  subject: Subject;
  nodes: DraftNode[];
  declarations: Declaration[];
  outlines: Outline[];
}

const CALLS = ["root", "tree", "graph"];

/** The outlines must be of the documents' present text. */
export function identify(nodes: TreeNode[], outlines: Outline[]): DraftNode[] {
  const spans = new Map<string, Span>();
  for (const { document, text, items } of outlines) {
    const source = new Source(text, items);
    for (const item of items)
      spans.set(`${item.line}:${item.column} ${document.path}`, { document, source, item });
  }
  const counts = new Map<string, number>();
  // A subtree is written once, but is drawn under each of its calls.
  const scopes: string[] = [];
  const drafts: DraftNode[] = [];
  for (const node of nodes) {
    const span = spans.get(`${node.line}:${node.column} ${node.file}`);
    const scope = scopes[node.parent] ?? "";
    const stem = span
      ? `${scope}/${span.document.idAt(span.item.start)}`
      : `${drafts[node.parent]?.id ?? ""}+`;
    const count = counts.get(stem) ?? 0;
    counts.set(stem, count + 1);
    const id = count > 0 ? `${stem}.${count}` : stem;
    scopes.push(CALLS.includes(node.kind) ? id : scope);
    drafts.push({ ...node, id, span });
  }
  return drafts;
}
