// In a rehearsal, the controls by which the designer sets each leaf's result.
import { useComputed, useSignal } from "@preact/signals";
import type { Declaration } from "../session/protocol";
import { useRepeat, useStudio } from "../session/context";
import { update } from "../update";
import { ValueField } from "./fields";

const PLAYS: Record<string, string[]> = {
  task: ["running", "success", "failure", "decline"],
  action: ["success", "failure"],
};

export function Leaves() {
  const studio = useStudio();
  const leaves = useSignal<Declaration[]>([]);
  const refresh = async () => update(leaves, (await studio.link.ask("leaves")).leaves);
  useRepeat(500, refresh, []);
  // A leaf may be named outside any node: in a `var` line, or as a parameter's default.
  const words = useComputed(() => {
    const texts = studio.tree.value.all.flatMap(({ text, span }) => {
      const owner = span?.source.items[span.item.parent];
      return owner?.parent === -1 ? [text, span?.source.text.slice(owner.start, owner.end)] : text;
    });
    return new Set([...new Set(texts)].join(" ").split(/[^\p{L}\p{N}_]+/u));
  }).value;
  const field = (leaf: Declaration) => (
    <div key={leaf.name}>
      <span>
        <code>{leaf.name}</code> <span class="chip">{leaf.kind}</span>
      </span>
      <ValueField
        of={{ ...leaf, members: PLAYS[leaf.kind] ?? leaf.members }}
        value={leaf.value ?? ""}
        onCommit={(text) => studio.command("flip", [leaf.name], text).then(refresh)}
      />
    </div>
  );
  const others = leaves.value.filter(({ name }) => !words.has(name));
  return (
    <section class="panel leaves">
      <div class="toolbar">
        <h2>Leaves</h2>
        <span class="faint">You play the game's part.</span>
      </div>
      <div class="fields padded">
        {leaves.value.filter(({ name }) => words.has(name)).map(field)}
        {others.length > 0 && (
          <details>
            <summary class="faint">Others ({others.length})</summary>
            <div class="fields">{others.map(field)}</div>
          </details>
        )}
      </div>
    </section>
  );
}
