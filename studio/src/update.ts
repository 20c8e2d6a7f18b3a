// Writing to a signal only when its content differs.
import type { Signal } from "@preact/signals";

/** Leaves the signal alone if the content is the same, so that a still game redraws nothing. */
export function update<T>(target: Signal<T>, value: T): void {
  if (JSON.stringify(target.peek()) !== JSON.stringify(value)) target.value = value;
}
