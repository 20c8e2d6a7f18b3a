// Saving drafts to the game, and keeping them in the browser until then.
import { batch, effect, signal } from "@preact/signals";
import { Refusal, utf8 } from "../session/link";
import type { Replies } from "../session/protocol";
import { baseName, namesOf } from "../words";
import { firstError } from "./compiler";
import { plain, type Document } from "./document";
import type { Project } from "./project";
import type { StoredFile } from "./storage";

const MAX_RESETS = 3;

/** Where the draft still has the mark that stands for bytes which were not UTF-8, or -1. */
export const unreadableAt = ({ stored, text }: Document): number =>
  stored.value.isUtf8 ? -1 : text.value.indexOf("\uFFFD");

function summary({ resets }: Replies["save"], documents: Document[]): string {
  const isInMemory = documents.some(({ info }) => info.value.isInMemory);
  const lines = new Set(resets.map(({ what, why }) => ` Reset ${what}: ${why}.`));
  return `Saved${isInMemory ? " in this browser" : ""}, and the game has reloaded.${[...lines].slice(0, MAX_RESETS).join("")}`;
}

export class Saving {
  readonly underWay = signal(0);
  readonly conflicts = signal<Document[]>([]);
  /** Why the latest save was refused. */
  readonly refusal = signal("");
  private readonly kept = new Map<Document, StoredFile>();
  private isRestored = false;

  constructor(private readonly project: Project) {}

  /** `others` are saved though they have no draft. */
  async save(others: Document[] = []): Promise<void> {
    this.underWay.value++;
    try {
      await this.project.edits.add(() => undefined);
      await this.project.disk.add(() => this.write(others));
    } finally {
      this.underWay.value--;
    }
  }

  private wanted(others: Document[]): Document[] {
    const { documents, shown } = this.project;
    return documents.value.filter(
      (document) =>
        document.isChanged.value ||
        others.includes(document) ||
        // One that is out of sight may have been renamed, and should not come back unasked.
        (document.info.value.isMissing ? document === shown.value : document.isAheadOfGame.value),
    );
  }

  private async write(others: Document[]): Promise<void> {
    const documents = this.wanted(others);
    this.refusal.value = "";
    if (documents.length === 0) return;
    const unreadable = documents.filter((document) => unreadableAt(document) >= 0);
    if (unreadable.length > 0)
      throw new Error(`Nothing was saved. Replace each \uFFFD in ${namesOf(unreadable)} first.`);
    const texts = documents.map((document) => document.forSaving());
    const args = documents.flatMap(({ index, stored }, place) => [
      index,
      stored.value.revision,
      utf8(texts[place] ?? "").length,
    ]);
    const reply = await this.project.link.ask("save", args, texts.join("")).catch((error) => {
      if (error instanceof Refusal) this.refusal.value = error.message;
      throw new Error(`The save failed: ${(error as Error).message}`);
    });
    this.conflicts.value = documents.filter(({ index }) => reply.conflicts.includes(index));
    const error = firstError(reply);
    if (error)
      throw new Error(
        `Nothing was saved. ${baseName(error.file)}:${error.line}:${error.column}: ${error.message}`,
      );
    if (!reply.isSaved) return;
    batch(() =>
      documents.forEach(({ stored, info }, place) => {
        const [text = "", revision = ""] = [texts[place], reply.revisions[place]];
        stored.value = { text, revision, isUtf8: true };
        info.value = { ...info.value, revision, running: revision, isMissing: false, problem: "" };
      }),
    );
    this.project.host.say(summary(reply, documents));
  }

  async resolveConflicts(keep: "mine" | "theirs"): Promise<void> {
    const documents = this.conflicts.value;
    this.conflicts.value = [];
    for (const document of documents) {
      const stored = await this.project.link.ask("read", [document.index]);
      batch(() => {
        if (keep === "theirs") document.replace(stored.text);
        document.stored.value = stored;
      });
    }
    if (keep === "mine") await this.save();
  }

  /** Writes each change to the file into the browser's storage. What was there is restored first. */
  keep(document: Document): void {
    const { storage } = this.project.host;
    this.kept.set(document, storage.get(document.path));
    if (this.isRestored) this.restoreDraft(document, false);
    let last = "{}";
    effect(() => {
      const { text, stored, info, isChanged, original } = document;
      const isOwn = info.value.isInMemory && plain(stored.value.text) !== original;
      const kept: StoredFile = {
        draft: isChanged.value ? { text: text.value, base: stored.value.revision } : undefined,
        saved: isOwn ? stored.value.text : undefined,
      };
      // A page that has changed nothing leaves alone what another has put there.
      if (JSON.stringify(kept) !== last) storage.put(document.path, kept);
      last = JSON.stringify(kept);
    });
  }

  async restore(ownsGame: boolean): Promise<void> {
    const documents = this.project.documents.value;
    if (ownsGame) {
      for (const document of documents)
        document.replace(this.kept.get(document)?.saved ?? document.text.value);
      // What no longer compiles stays as a draft, and its errors are listed.
      await this.save().catch(() => undefined);
    }
    const restored = documents.filter((document) => this.restoreDraft(document, ownsGame));
    this.isRestored = true;
    this.project.host.say(
      restored.length > 0 ? `Your unsaved changes to ${namesOf(restored)} are back.` : "",
    );
  }

  private restoreDraft(document: Document, ownsGame: boolean): boolean {
    const { draft, saved } = this.kept.get(document) ?? {};
    const text = draft?.text ?? (ownsGame ? undefined : saved);
    if (text === undefined) return false;
    batch(() => {
      document.replace(text);
      // If the file has changed since, saving must ask which to keep.
      if (draft && document.isChanged.value && !document.info.value.isInMemory)
        document.stored.value = { ...document.stored.value, revision: draft.base };
    });
    if (!document.isChanged.value && saved === undefined)
      this.project.host.storage.put(document.path, {});
    return document.isChanged.value;
  }
}
