// What the browser keeps for a project, so that work outlives a reload or a crash.
import { signal } from "@preact/signals";

export interface StoredFile {
  /** Text that is not saved, and the revision that it was made from. */
  draft?: { text: string; base: string };
  /** What was saved, of a file that lives in memory. */
  saved?: string;
}

/** The part of the browser's `Storage` that is needed. */
export type Store = Pick<Storage, "getItem" | "setItem" | "removeItem">;

export const storageKey = (project: string, path: string): string =>
  `bramble file ${JSON.stringify([project, path])}`;

/** Undefined unless Studio wrote it. */
export function readJson<T>(store: Store, key: string): T | undefined {
  try {
    return (JSON.parse(store.getItem(key) ?? "null") as T | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export class DraftStorage {
  /** The files that the browser had no room for. */
  readonly failed = signal<string[]>([]);

  constructor(
    private readonly store: Store,
    private readonly project: string,
  ) {}

  get(path: string): StoredFile {
    return readJson<StoredFile>(this.store, storageKey(this.project, path)) ?? {};
  }

  put(path: string, kept: StoredFile): void {
    const key = storageKey(this.project, path);
    const others = this.failed.peek().filter((other) => other !== path);
    try {
      if (kept.draft || kept.saved !== undefined) this.store.setItem(key, JSON.stringify(kept));
      else this.store.removeItem(key);
      if (others.length < this.failed.peek().length) this.failed.value = others;
    } catch {
      this.failed.value = [...others, path];
    }
  }
}
