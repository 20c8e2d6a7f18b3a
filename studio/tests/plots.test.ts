// The values that the timeline shows beside its plots.
import assert from "node:assert/strict";
import { test } from "node:test";
import { valueAt } from "../src/timeline/plots";

test("only a fraction is rounded", () => {
  for (const [value, text, shown] of [
    [1234, "1234", "1234"],
    [16777216, "16777217", "16777217"],
    [1234.25, "1234.25", "1234"],
    [0.123456, "0.123456", "0.123"],
    [0.123456, undefined, "0.123"],
    [1.5, "1500ms", "1500ms"],
    [1, "true", "true"],
  ] as const) {
    const series = { id: "", name: "", points: [{ at: 5, value, text }], low: 0, high: value };
    assert.deepEqual([valueAt(series, 4), valueAt(series, 5)], ["", shown]);
  }
});
