// The session counts UTF-8 bytes, and columns in code points; JavaScript counts UTF-16 units.
import type { Text } from "@codemirror/state";
import { utf8 } from "../session/link";
import type { Item } from "../session/protocol";

export const byteOffset = (text: string, offset: number) => utf8(text.slice(0, offset)).length;

/** A table from each byte offset of `text` to its string offset. */
export function stringOffsets(text: string) {
  const bytes = utf8(text);
  const table = new Uint32Array(bytes.length + 1);
  bytes.forEach((byte, at) => {
    const units = byte >= 0xf0 ? 2 : byte >= 0x80 && byte < 0xc0 ? 0 : 1;
    table[at + 1] = (table[at] ?? 0) + units;
  });
  return table;
}

export function inStringOffsets(text: string, items: Item[]): Item[] {
  const table = stringOffsets(text);
  return items.map((item) => {
    const moved = { ...item };
    for (const field of [
      "start",
      "headEnd",
      "end",
      "labelEnd",
      "open",
      "close",
      "targetStart",
    ] as const) {
      const offset = item[field];
      if (offset !== undefined) moved[field] = table[offset] ?? text.length;
    }
    return moved;
  });
}

export function offsetAt(doc: Text, line: number, column: number) {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
}
