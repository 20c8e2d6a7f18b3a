// One undo history for all of a project's files, whether they were edited as text or as a picture.
import { Transaction, type ChangeSet, type EditorSelection } from "@codemirror/state";
import { batch, signal } from "@preact/signals";
import type { Anchor, Document } from "./document";

/** Keystrokes closer together than this are undone as one. */
const TYPING_PAUSE_MS = 700;

/** What takes one transaction back. */
interface Reversal {
  changes: ChangeSet;
  selection: EditorSelection;
  anchors: Anchor[];
}

interface Entry {
  document: Document;
  reversals: Reversal[];
  typedAt?: number;
}

export class History {
  readonly canUndo = signal(false);
  readonly canRedo = signal(false);
  private readonly done: Entry[] = [];
  private readonly undone: Entry[] = [];
  /** Collects the way back from an undo or redo that is under way. */
  private opposite?: Entry;

  record(document: Document, transaction: Transaction, anchors: Anchor[]): void {
    const { doc, selection } = transaction.startState;
    const reversal = { changes: transaction.changes.invert(doc), selection, anchors };
    if (this.opposite) return void this.opposite.reversals.push(reversal);
    const isTyped = transaction.isUserEvent("input.type") || transaction.isUserEvent("delete");
    const typedAt = isTyped ? transaction.annotation(Transaction.time) : undefined;
    const last = this.done.at(-1);
    if (typedAt && last?.document === document && typedAt - (last.typedAt ?? 0) < TYPING_PAUSE_MS) {
      last.reversals.push(reversal);
      last.typedAt = typedAt;
    } else {
      this.done.push({ document, reversals: [reversal], typedAt });
    }
    this.undone.length = 0;
    this.announce();
  }

  /** Each returns the file that it changed, if any. */
  undo = (): Document | undefined => this.reverse(this.done, this.undone);
  redo = (): Document | undefined => this.reverse(this.undone, this.done);

  private reverse(from: Entry[], to: Entry[]): Document | undefined {
    const entry = from.pop();
    if (!entry) return undefined;
    const { document, reversals } = entry;
    this.opposite = { document, reversals: [] };
    to.push(this.opposite);
    batch(() => {
      for (const { changes, selection, anchors } of reversals.toReversed()) {
        document.dispatch(
          document.state.value.update({ changes, selection, scrollIntoView: true }),
        );
        document.pin(anchors);
      }
      this.opposite = undefined;
      this.announce();
    });
    return document;
  }

  private announce(): void {
    this.canUndo.value = this.done.length > 0;
    this.canRedo.value = this.undone.length > 0;
  }
}
