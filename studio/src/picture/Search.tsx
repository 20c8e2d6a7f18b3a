// Finding a node of the tree by its words.
import type { Signal } from "@preact/signals";
import { useStudio } from "../session/context";
import type { Branch } from "./tree";

export const matches = ({ label, text }: Branch, query: string) =>
  query !== "" && `${label} ${text}`.toLowerCase().includes(query.toLowerCase());

export function Search({ query }: { query: Signal<string> }) {
  const studio = useStudio();
  const found = studio.tree.value.all.filter((branch) => matches(branch, query.value));
  const place = found.findIndex((branch) => branch === studio.node.value);
  return (
    <form
      class="search"
      onSubmit={(event) => {
        event.preventDefault();
        studio.select(found[(place + 1) % found.length]);
      }}
    >
      <input
        id="node-search"
        type="search"
        aria-label="Find a node"
        placeholder="Find a node"
        value={query}
        onInput={(event) => (query.value = event.currentTarget.value)}
      />
      {query.value && (
        <output class="faint">
          {place < 0 ? `${found.length} found` : `${place + 1} of ${found.length}`}
        </output>
      )}
    </form>
  );
}
