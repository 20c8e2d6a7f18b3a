// Asks the session's compiler about the drafts, and keeps its latest answers.
import { batch, signal } from "@preact/signals";
import { utf8, type Link } from "../session/link";
import type { Diagnostic, Replies } from "../session/protocol";
import { inStringOffsets } from "../text/offsets";
import type { Document } from "./document";
import { identify, type Drawing, type Outline, type Subject } from "./drawing";

/** The compiler's answers for one set of texts. The drafts may have changed since. */
export interface Compilation {
  subject: Subject;
  texts: string[];
  reply: Replies["check"];
  outlines: Outline[];
}

export interface Check {
  document: Document;
  texts: string[];
  reply: Replies["check"];
}

export const firstError = ({ diagnostics = [] }: { diagnostics?: Diagnostic[] }) =>
  diagnostics.find(({ severity }) => severity === "error");

/** A request's closing arguments and its body, which carry the drafts. */
export const draftsOf = (texts: string[]): { args: number[]; body: string } => ({
  args: texts.flatMap((text, index) => [index, utf8(text).length]),
  body: texts.join(""),
});

export class Compiler {
  /** Of the latest drafts that compiled. */
  readonly drawing = signal<Drawing | undefined>(undefined);
  /** Why the present drafts cannot be drawn. Empty if they can. */
  readonly obstacle = signal("");
  readonly checks = signal<Check[]>([]);
  private latest?: Compilation;

  constructor(
    private readonly link: Link,
    private readonly documents: () => Document[],
    private readonly findNewFiles: () => Promise<void>,
  ) {}

  texts(): string[] {
    return this.documents().map(({ text }) => text.value);
  }

  isCurrent({ texts, reply }: Pick<Check, "texts" | "reply">): boolean {
    return reply.reads.every((index) => texts[index] === this.documents()[index]?.text.value);
  }

  private check(file: number, name: string, texts: string[]): Promise<Replies["check"]> {
    const { args, body } = draftsOf(texts);
    return this.link.ask("check", [file, name, ...args], body);
  }

  private async outline(document: Document, text: string): Promise<Outline> {
    const known = this.latest?.outlines.find((old) => old.document === document);
    if (known?.text === text) return known;
    const { items } = await this.link.ask("outline", [], text);
    return { document, text, items: inStringOffsets(text, items) };
  }

  async attempt(subject: Subject, texts: string[]): Promise<Compilation> {
    const reply = await this.check(subject.file, subject.name, texts);
    if (reply.reads.some((index) => index >= texts.length)) {
      await this.findNewFiles();
      return this.attempt(subject, [...texts, ...this.texts().slice(texts.length)]);
    }
    const outlines = this.documents()
      .filter(({ index }) => reply.nodes && reply.reads.includes(index))
      .map((document) => this.outline(document, texts[document.index] ?? ""));
    return { subject, texts, reply, outlines: await Promise.all(outlines) };
  }

  /** `compilation` must be current. */
  adopt(compilation: Compilation): void {
    const { subject, texts, reply, outlines } = compilation;
    const { nodes, declarations = [] } = reply;
    const document = this.documents()[subject.file];
    this.latest = compilation;
    batch(() => {
      if (nodes)
        this.drawing.value = { subject, nodes: identify(nodes, outlines), declarations, outlines };
      this.obstacle.value = nodes
        ? ""
        : firstError(reply)
          ? "The text has errors"
          : `The text has no tree \`${subject.name}\` that can be drawn`;
      if (document) this.remember({ document, texts, reply: { ...reply, nodes: undefined } });
    });
  }

  /** Ends once the drawing, or the obstacle, is of the present text. */
  async draw(subject: () => Subject | undefined): Promise<void> {
    for (let wanted = subject(); wanted; wanted = subject()) {
      if (this.latest?.subject === wanted && this.isCurrent(this.latest)) return;
      const compilation = await this.attempt(wanted, this.texts());
      if (wanted === subject() && this.isCurrent(compilation)) this.adopt(compilation);
    }
  }

  /** The text was changed and may have been changed back, with other ids for its nodes. */
  invalidate(): void {
    if (this.latest) this.latest = { ...this.latest, texts: [] };
  }

  private remember(check: Check): void {
    const others = this.checks.value.filter(({ document }) => document !== check.document);
    this.checks.value = [...others, check].sort((a, b) => a.document.index - b.document.index);
  }

  /** Checks each file afresh that reads one that has changed. */
  async checkAll(): Promise<void> {
    const texts = this.texts();
    const stale = this.documents().filter((document) => {
      const old = this.checks.value.find((check) => check.document === document);
      return !old || !this.isCurrent(old);
    });
    const checks = await Promise.all(
      stale.map(async (document) => ({
        document,
        texts,
        reply: await this.check(document.index, "-", texts),
      })),
    );
    if (checks.some(({ reply }) => reply.reads.some((index) => index >= texts.length))) {
      await this.findNewFiles();
      return this.checkAll();
    }
    batch(() => checks.filter((check) => this.isCurrent(check)).forEach((c) => this.remember(c)));
  }
}
