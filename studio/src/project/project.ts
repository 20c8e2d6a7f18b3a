// The brain files and their drafts. The text is the one source, and the picture is compiled from it.
import type { Extension } from "@codemirror/state";
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { Queue } from "../queue";
import type { Link } from "../session/link";
import type { Builtin, FileInfo } from "../session/protocol";
import { update } from "../update";
import { Compiler } from "./compiler";
import { Document, plain } from "./document";
import type { Subject } from "./drawing";
import { History } from "./history";
import { Saving } from "./saving";
import type { DraftStorage } from "./storage";

const CHECK_DELAY_MS = 120;

/** What a project needs of the app around it. */
export interface ProjectHost {
  link: Link;
  storage: DraftStorage;
  say(text: string): void;
  extensionsFor(project: Project, file: number, text: string): Extension;
}

export class Project {
  readonly documents = signal<Document[]>([]);
  readonly shownIndex = signal(0);
  readonly shown = computed(() => this.documents.value[this.shownIndex.value]);
  readonly changed = computed(() => this.documents.value.filter((one) => one.isChanged.value));
  readonly subject = signal<Subject | undefined>(undefined);
  readonly history = new History();
  /** Edits on the picture, undo and redo wait their turn, so that each sees the last one's result. */
  readonly edits = new Queue();
  /** Reads and writes of the files are queued likewise. */
  readonly disk = new Queue();
  readonly compiler: Compiler;
  readonly saving: Saving;
  readonly link: Link;
  builtins: Builtin[] = [];

  constructor(readonly host: ProjectHost) {
    this.link = host.link;
    this.compiler = new Compiler(
      host.link,
      () => this.documents.value,
      () => this.sync(),
    );
    this.saving = new Saving(this);
  }

  /** `ownsGame` is true in the playground, which starts afresh with each visit. */
  async load(ownsGame: boolean): Promise<void> {
    const [{ builtins }] = await Promise.all([this.link.ask("builtins"), this.sync()]);
    this.builtins = builtins;
    await this.saving.restore(ownsGame);
  }

  /** Checks the drafts shortly after each change. Returns what stops that. */
  keepChecked(onFailure: (error: Error) => void): () => void {
    return effect(() => {
      void [this.subject.value, this.compiler.texts()];
      const timer = setTimeout(
        () => void this.check().catch(onFailure),
        untracked(() => this.compiler.drawing.value) ? CHECK_DELAY_MS : 0,
      );
      return () => clearTimeout(timer);
    });
  }

  draw(): Promise<void> {
    return this.compiler.draw(() => this.subject.value);
  }

  async check(): Promise<void> {
    await this.draw();
    await this.compiler.checkAll();
  }

  setSubject(file: number | undefined, name: string): void {
    const old = this.subject.value;
    if (old?.file === file && (file === undefined || old?.name === name)) return;
    batch(() => {
      this.subject.value = file === undefined ? undefined : { file, name };
      this.compiler.drawing.value = undefined;
      this.compiler.obstacle.value = "";
    });
  }

  undo = (): Promise<void> => this.applyHistory(this.history.undo, "Undid");
  redo = (): Promise<void> => this.applyHistory(this.history.redo, "Redid");

  private applyHistory(move: () => Document | undefined, verb: string): Promise<void> {
    return this.edits.add(() => {
      const document = move();
      if (!document) return;
      this.shownIndex.value = document.index;
      this.host.say(`${verb} a change to ${document.name}.`);
    });
  }

  /** Finds new files, and takes up what has changed on disk in those with no draft. */
  sync(): Promise<void> {
    return this.disk.add(async () => {
      const { files } = await this.link.ask("files");
      const known = this.documents.value;
      const added = await Promise.all(
        files.map(async (info, index) => {
          const document = known[index];
          if (!document) return [await this.open(info, index)];
          if (info.revision !== document.stored.value.revision) await this.reread(document, info);
          update(document.info, info);
          return [];
        }),
      );
      if (files.length > known.length) this.documents.value = [...known, ...added.flat()];
    });
  }

  private async open(info: FileInfo, index: number): Promise<Document> {
    const stored = await this.link.ask("read", [index]);
    const extensions = this.host.extensionsFor(this, index, stored.text);
    const document: Document = new Document(index, info, stored, extensions, (change, lost) => {
      this.history.record(document, change, lost);
      this.compiler.invalidate();
    });
    this.saving.keep(document);
    return document;
  }

  private async reread(document: Document, info: FileInfo): Promise<void> {
    if (document.isChanged.value && info.revision === document.info.value.revision) return;
    const stored = await this.link.ask("read", [document.index]);
    const isNew = plain(stored.text) !== document.text.value;
    if (isNew && document.isChanged.value) return;
    batch(() => {
      document.replace(stored.text);
      document.stored.value = stored;
      document.info.value = info;
    });
    if (isNew) this.host.say(`${document.name} has changed on disk, and was read again.`);
  }
}
