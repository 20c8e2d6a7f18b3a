// Files that the designer opens or downloads.
import type { GivenFile } from "./session/playground";

export function download(name: string, content: BlobPart) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

export const readFiles = (chosen: File[]): Promise<GivenFile[]> =>
  Promise.all(
    chosen.map(async (file) => ({
      name: file.name,
      bytes: new Uint8Array(await file.arrayBuffer()),
    })),
  );

/** The one to run comes first: one that no other names. */
export function brainsAmong(files: GivenFile[]): GivenFile[] {
  const brains = files.filter(({ name }) => /\.brain$/i.test(name));
  const isNamed = (name: string) =>
    brains.some(({ bytes }) => new TextDecoder().decode(bytes).includes(`"${name}"`));
  return brains.sort((a, b) => Number(isNamed(a.name)) - Number(isNamed(b.name)));
}
