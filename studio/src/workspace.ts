// Which session is on show: the game that served the page, or else the playground; or a brain or a
// recording that was opened beside it.
import { signal } from "@preact/signals";
import { brainsAmong, fromBase64, readFiles, toBase64 } from "./files";
import { DraftStorage, readJson, storageKey } from "./project/storage";
import { Link } from "./session/link";
import { Playground, type GivenFile } from "./session/playground";
import type { Replies } from "./session/protocol";
import { openSocket } from "./session/socket";
import { Studio } from "./session/studio";

/** Brains that were opened in this browser, as they were then. */
export interface Opened {
  id: string;
  time: number;
  files: { name: string; base64: string }[];
}

const OPENED = "bramble opened";
const CURRENT = "bramble current";

const query = new URLSearchParams(location.search);
let engine: Promise<WebAssembly.Module> | undefined;

export const home = signal<Studio | undefined>(undefined);
export const guest = signal<{ studio: Studio; id: string } | undefined>(undefined);
export const opened = signal<Opened[]>([]);
export const progress = signal("Starting…");

export async function playground(): Promise<Playground> {
  engine ??= fetch(`bramble.wasm${location.search}`).then(async (reply) =>
    WebAssembly.compile(await reply.arrayBuffer()),
  );
  return Playground.start(await engine);
}

const storageNamed = (name: string): DraftStorage => new DraftStorage(localStorage, name);

async function openHome(): Promise<Studio> {
  if (query.has("token")) {
    const link = new Link(
      await openSocket(new WebSocket(`ws://${location.host}/socket${location.search}`)),
    );
    progress.value = "Waiting for the game to call brm_debug_poll()…";
    const { hasWorld, title } = await link.ask("hello");
    if (hasWorld)
      return Studio.open({ link, storage: storageNamed(`game ${title}`), ownsGame: false });
    link.transport.close();
  }
  const meadow = (await playground()).openMeadow(
    Number(query.get("seed") ?? 1),
    Number(query.get("rabbits") ?? 0),
  );
  const link = new Link(meadow.run());
  return Studio.open({ link, storage: storageNamed("playground"), ownsGame: true });
}

/** Leaves out those with no stored changes, except the one on show. */
function listOpened(): Opened[] {
  return (readJson<Opened[]>(localStorage, OPENED) ?? []).filter(
    ({ id, files }) =>
      id === sessionStorage.getItem(CURRENT) ||
      files.some(({ name }) => localStorage.getItem(storageKey(id, name)) !== null),
  );
}

export function show(next?: { studio: Studio; id: string }): void {
  guest.value?.studio.close();
  guest.value = next;
  sessionStorage.setItem(CURRENT, next?.id ?? "");
  opened.value = listOpened();
}

const idOf = ({ files }: Replies["hello"]): string =>
  files.map(({ path, revision }) => `${path} ${revision}`).join();

async function openBrains(files: GivenFile[]): Promise<void> {
  const session = (await playground()).openFiles(files);
  const link = new Link(session);
  const id = idOf(await link.ask("hello"));
  const studio = await Studio.open({ link, storage: storageNamed(id), ownsGame: true });
  session.run();
  show({ studio, id });
  if (opened.value.some((old) => old.id === id)) return;
  const kept = files.map(({ name, bytes }) => ({ name, base64: toBase64(bytes) }));
  opened.value = [...opened.value, { id, time: Date.now(), files: kept }];
  try {
    localStorage.setItem(OPENED, JSON.stringify(opened.value));
  } catch {
    studio.project.host.storage.failed.value = files.map(({ name }) => name);
  }
}

export const reopen = ({ files }: Opened): Promise<void> =>
  openBrains(files.map(({ name, base64 }) => ({ name, bytes: fromBase64(base64) })));

/** True unless some work could not be kept, and the designer will not leave it. */
export function mayLeave(): boolean {
  const isKept = !guest.value?.studio.project.host.storage.failed.value.length;
  return isKept || confirm("The browser has no room to keep this brain. Leave it?");
}

export async function openFiles(chosen: File[]): Promise<void> {
  const files = await readFiles(chosen);
  const brains = brainsAmong(files);
  if (files.length === 0 || !mayLeave()) return;
  if (brains.length > 0) return openBrains(brains);
  const studio = await Studio.open({
    link: new Link((await playground()).openFiles([])),
    storage: storageNamed("recording"),
    ownsGame: true,
    recording: files[0]?.bytes,
  });
  show({ studio, id: "recording" });
}

export async function start(): Promise<void> {
  const studio = await openHome();
  opened.value = listOpened();
  const current = opened.value.find(({ id }) => id === sessionStorage.getItem(CURRENT));
  if (current) await reopen(current).catch((error: Error) => studio.say(error.message, true));
  home.value = studio;
}
