// One brain file: its draft, what is stored, and which node is which as the text changes.
import {
  EditorState,
  MapMode,
  type ChangeSpec,
  type Extension,
  type Transaction,
} from "@codemirror/state";
import { computed, signal, type Signal } from "@preact/signals";
import type { FileInfo, Replies } from "../session/protocol";
import { baseName } from "../words";

const BOM = "\uFEFF";

/** Where a written node starts, and the number that it is known by. */
export type Anchor = [offset: number, id: number];

export const plain = (text: string): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

let lastId = 0;

export class Document {
  readonly state: Signal<EditorState>;
  readonly info: Signal<FileInfo>;
  /** What the draft was made from. */
  readonly stored: Signal<Replies["read"]>;
  private readonly doc = computed(() => this.state.value.doc);
  readonly text = computed((): string => this.doc.value.toString());
  readonly isChanged = computed((): boolean => this.text.value !== plain(this.stored.value.text));
  /** It has changed on disk, and the game has not read it since. */
  readonly isAheadOfGame = computed(
    (): boolean => this.stored.value.revision !== this.info.value.running,
  );
  /** The text when the page was opened. */
  readonly original: string;
  /** Set while an editor shows it, which must then see every transaction. */
  dispatchToView?: (transaction: Transaction) => void;
  private anchors = new Map<number, number>();

  constructor(
    readonly index: number,
    info: FileInfo,
    stored: Replies["read"],
    extensions: Extension,
    private readonly onChange: (transaction: Transaction, lost: Anchor[]) => void,
  ) {
    this.info = signal(info);
    this.stored = signal(stored);
    this.original = plain(stored.text);
    this.state = signal(EditorState.create({ doc: this.original, extensions }));
  }

  get path(): string {
    return this.info.peek().path;
  }

  get name(): string {
    return baseName(this.path);
  }

  /** The draft with the file's own byte order mark and line endings. */
  forSaving(): string {
    const old = this.stored.value.text;
    if (!this.isChanged.value) return old;
    return (
      (old.startsWith(BOM) ? BOM : "") +
      this.text.value.replaceAll("\n", /\r\n?|\n/.exec(old)?.[0] ?? "\n")
    );
  }

  dispatch(transaction: Transaction): void {
    if (this.dispatchToView) this.dispatchToView(transaction);
    else this.accept(transaction);
  }

  /** Every transaction ends here, whoever made it. */
  accept(transaction: Transaction): void {
    if (transaction.docChanged) {
      const lost: Anchor[] = [];
      const kept = new Map<number, number>();
      for (const [offset, id] of this.anchors) {
        const moved = transaction.changes.mapPos(offset, 1, MapMode.TrackAfter);
        if (moved === null) lost.push([offset, id]);
        else kept.set(moved, id);
      }
      this.anchors = kept;
      this.onChange(transaction, lost);
    }
    this.state.value = transaction.state;
  }

  change(changes: ChangeSpec): void {
    this.dispatch(this.state.value.update({ changes }));
  }

  /** Leaves the lines that both start and end with alone, and so the cursor and the nodes there. */
  replace(text: string): void {
    const [old, next] = [this.text.value, plain(text)];
    if (next === old) return;
    let from = 0;
    while (old[from] === next[from]) from++;
    from = old.slice(0, from).lastIndexOf("\n") + 1;
    const room = Math.min(old.length, next.length) - from;
    let tail = 0;
    while (tail < room && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
    while (tail > 0 && old.at(-tail) !== "\n") tail--;
    this.change({ from, to: old.length - tail, insert: next.slice(from, next.length - tail) });
  }

  /** Of the node that starts there in the present text. */
  idAt(offset: number): number {
    const id = this.anchors.get(offset) ?? ++lastId;
    this.anchors.set(offset, id);
    return id;
  }

  pin(anchors: Anchor[]): void {
    for (const [offset, id] of anchors) this.anchors.set(offset, id);
  }
}
