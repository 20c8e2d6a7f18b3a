// What the picture's gestures do to the text. Each is a few small changes at the outline's spans,
// so everything else in the file, comments above all, stays as it was written.
import type { Item } from "../session/protocol";

export interface Change {
  from: number;
  to?: number;
  insert?: string;
  /** Where in `insert` the node that should be selected afterwards begins. */
  nodeAt?: number;
}

export type Place = "before" | "after" | "inside";

/** A node's text without the indent that it had, and the comments that go with it. */
export interface Snippet {
  above: string;
  node: string;
  beside: string;
}

const PLACEHOLDER = "idle";
const HANDLERS_WITHOUT_ARGUMENTS = ["enter", "exit", "update", "on_success", "on_failure"];

export const opensAlways = (text: string) => /^\s*always\s+on\b/.test(text);

export const snippetOf = (node: string): Snippet => ({ above: "", node, beside: "" });

export class Source {
  constructor(
    readonly text: string,
    readonly items: Item[],
  ) {}

  private lineStart(offset: number) {
    return offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  private lineEnd(offset: number) {
    const end = this.text.indexOf("\n", offset);
    return end < 0 ? this.text.length : end;
  }

  private indentAt(offset: number) {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(offset), offset))?.[0] ?? "";
  }

  private get indentStep() {
    return (
      /^[ \t]+(?=\S)/m.exec(this.text.slice(this.items.find((item) => item.open)?.open))?.[0] ??
      "  "
    );
  }

  private restOfLine(item: Item) {
    return this.text.slice(item.end, this.lineEnd(item.end));
  }

  private hasOwnLines(item: Item) {
    return (
      this.lineStart(item.start) + this.indentAt(item.start).length === item.start &&
      /^[\s;]*(#.*)?$/.test(this.restOfLine(item))
    );
  }

  /** The start of the comment lines directly above a node that has its own lines. */
  private commentStart(item: Item) {
    let start = this.lineStart(item.start);
    while (
      start > 0 &&
      this.text
        .slice(this.lineStart(start - 1), start)
        .trimStart()
        .startsWith("#")
    ) {
      start = this.lineStart(start - 1);
    }
    return start;
  }

  /** The nodes in its block, which leaves out an `else`. */
  childrenOf(item: Item | undefined) {
    const parent = item ? this.items.indexOf(item) : -2;
    return this.items.filter(
      (child) => child.parent === parent && child.isNode && child.start < (item?.close ?? 0),
    );
  }

  private isAlways(item: Item) {
    return opensAlways(this.head(item));
  }

  private isInHandler(item: Item | undefined): boolean {
    const parent = item && this.items[item.parent];
    if (!item || !parent || item.keyword === "run") return false;
    return (
      HANDLERS_WITHOUT_ARGUMENTS.includes(item.keyword) ||
      this.isAlways(item) ||
      ["state", "graph"].includes(parent.keyword) ||
      this.isInHandler(parent)
    );
  }

  /** What can be edited in place: the name, the arguments and the label. */
  head(item: Item) {
    return this.unindented(item, this.text.slice(item.start, item.labelEnd ?? item.headEnd));
  }

  private unindented(item: Item, text: string) {
    return text.replaceAll(`\n${this.indentAt(item.start)}`, "\n");
  }

  setHead(item: Item, head: string): Change[] {
    const insert = head.replace(/\n(?!\n)/g, `\n${this.indentAt(item.start)}`);
    return [{ from: item.start, to: item.labelEnd ?? item.headEnd, insert, nodeAt: 0 }];
  }

  /** The comments directly above a node and beside it go with it. */
  cut(item: Item): { snippet: Snippet; changes: Change[] } {
    const indent = this.indentAt(item.start);
    const snippet = snippetOf(this.unindented(item, this.text.slice(item.start, item.end)));
    if (!this.hasOwnLines(item)) return { snippet, changes: this.cutFromLine(item) };
    const from = this.commentStart(item);
    const above = this.text.slice(from, this.lineStart(item.start));
    snippet.above = this.unindented(item, `\n${above}`).slice(1);
    snippet.beside = /\s*#.*/.exec(this.restOfLine(item))?.[0] ?? "";
    const filler = this.fillerFor(item);
    return {
      snippet,
      changes: [{ from, to: this.lineEnd(item.end) + 1, insert: filler && `${indent}${filler}\n` }],
    };
  }

  remove(item: Item): Change[] {
    return this.cut(item).changes;
  }

  /** A block cannot be empty, so its last node leaves one that does nothing. */
  private fillerFor(item: Item) {
    const parent = this.items[item.parent];
    const body = this.childrenOf(parent).filter((child) => !this.isAlways(child));
    if (parent?.keyword === "state" || body.some((child) => child !== item)) return "";
    return this.isInHandler(parent) ? "success" : PLACEHOLDER;
  }

  private cutFromLine(item: Item): Change[] {
    const filler = this.fillerFor(item);
    if (filler) return [{ from: item.start, to: item.end, insert: filler }];
    const after = /^\s*;\s*/.exec(this.restOfLine(item))?.[0].length ?? 0;
    const before = after
      ? 0
      : (/;[ \t]*$/.exec(this.text.slice(this.lineStart(item.start), item.start))?.[0].length ?? 0);
    return [{ from: item.start - before, to: item.end + after }];
  }

  private placed(
    from: number,
    lead: string,
    snippet: Snippet,
    indent: string,
    tail: string,
  ): Change {
    const indented = (text: string) => text.replace(/\n(?!\n)/g, `\n${indent}`);
    const opening = lead + indented(snippet.above);
    return {
      from,
      insert: opening + indented(snippet.node) + snippet.beside + tail,
      nodeAt: opening.length,
    };
  }

  private insertInside(item: Item, snippet: Snippet): Change[] {
    const children = this.childrenOf(item);
    const last = children.at(-1);
    const outer = this.indentAt(item.start);
    const inner = outer + this.indentStep;
    if (item.open === undefined || item.close === undefined) {
      if (item.keyword !== "state")
        throw new Error(`${item.keyword} has no block to put a node in.`);
      return [this.placed(item.end, ` {\n${inner}`, snippet, inner, `\n${outer}}`)];
    }
    const isOneLine = !this.text.slice(item.open, item.close).includes("\n");
    const holdsPlaceholder =
      children.length === 1 && last && this.text.slice(last.start, last.end) === PLACEHOLDER;
    if (last && !(holdsPlaceholder && isOneLine)) return this.insert(last, "after", snippet);
    const change = this.placed(
      item.open + 1,
      `\n${inner}`,
      snippet,
      inner,
      isOneLine ? `\n${outer}` : "",
    );
    return [isOneLine ? { ...change, to: item.close } : change];
  }

  insert(item: Item, place: Place, snippet: Snippet): Change[] {
    if (place === "inside") return this.insertInside(item, snippet);
    const indent = this.indentAt(item.start);
    if (this.hasOwnLines(item)) {
      return [
        this.placed(
          place === "before" ? this.commentStart(item) : this.lineEnd(item.end) + 1,
          indent,
          snippet,
          indent,
          "\n",
        ),
      ];
    }
    const needsLines = /\n/.test(snippet.above + snippet.node) || snippet.beside !== "";
    const inner = indent + this.indentStep;
    const lead = needsLines ? `\n${inner}` : place === "after" ? "; " : "";
    if (place === "before")
      return [this.placed(item.start, lead, snippet, inner, needsLines ? lead : "; ")];
    return [this.placed(item.end, lead, snippet, inner, needsLines ? `\n${indent}` : "")];
  }

  /** Beside another `always` block if `near` is one; else after those of its tree. */
  insertAlways(near: Item, place: Place, snippet: Snippet): Change[] {
    if (this.isAlways(near) && place !== "inside") return this.insert(near, place, snippet);
    const tree = this.items.findLast((item) => item.parent < 0 && item.start <= near.start);
    const first = this.childrenOf(tree).find((child) => !this.isAlways(child));
    return this.insert(first ?? near, "before", snippet);
  }

  move(item: Item, target: Item, place: Place): Change[] {
    if (target.start >= item.start && target.end <= item.end)
      throw new Error("A branch cannot be moved into itself.");
    const siblings = this.childrenOf(this.items[item.parent]);
    const at = siblings.indexOf(item);
    const staysPut =
      place === "inside"
        ? this.childrenOf(target).at(-1) === item
        : siblings[place === "before" ? at + 1 : at - 1] === target;
    if (staysPut) return [];
    const { snippet, changes } = this.cut(item);
    return [...changes, ...this.insert(target, place, snippet)];
  }

  /** Only adds text, so the nodes inside stay the same ones. */
  wrap(item: Item, head: string): Change[] {
    const breaks = [...this.text.slice(item.start, item.end).matchAll(/\n(?!\n)/g)];
    const step = this.indentStep;
    const gap = breaks.length > 0 ? `\n${this.indentAt(item.start)}` : " ";
    return [
      { from: item.start, insert: `${head} {${gap}${breaks.length > 0 ? step : ""}`, nodeAt: 0 },
      ...breaks.map(({ index }) => ({ from: item.start + index + 1, insert: step })),
      { from: item.end, insert: `${gap}}` },
    ];
  }
}

/** Such a comment would swallow whatever follows the text on its line. */
export const endsInComment = (text: string) => /#.*$/.test(text.replace(/"(\\.|[^"\\\n])*"/g, ""));

export const withPlaceholder = (head: string) =>
  `${head} { ${opensAlways(head) ? "success" : PLACEHOLDER} }`;
