// Which node of the running tree each node of a draft stands for. One that stands for none is
// drawn with no status, since the game knows nothing of it.
import { groupBy } from "../groupBy";
import type { DraftNode } from "../project/drawing";
import type { TreeNode } from "../session/protocol";

const wordsOf = ({ kind, label, text }: TreeNode): string => `${kind}\n${label}\n${text}`;

export const isSameTree = (a: TreeNode[], b: TreeNode[]): boolean =>
  a.length === b.length &&
  a.every((node, index) => {
    const other = b[index];
    return (
      other?.parent === node.parent &&
      other.target === node.target &&
      wordsOf(other) === wordsOf(node)
    );
  });

/** Numbers each node by its words and those of the nodes above it that `counts`. */
function pathsOf(
  nodes: TreeNode[],
  names: Map<string, number>,
  counts: (node: TreeNode) => boolean,
): Map<TreeNode, number> {
  const scopes: number[] = [];
  const paths = new Map<TreeNode, number>();
  for (const node of nodes) {
    const scope = scopes[node.parent] ?? -1;
    const path = `${scope} ${wordsOf(node)}`;
    const name = names.get(path) ?? names.size;
    names.set(path, name);
    scopes.push(counts(node) ? name : scope);
    paths.set(node, name);
  }
  return paths;
}

export class Matcher {
  private running: TreeNode[] = [];
  /** By id. It outlasts a node's deletion, which may be undone. */
  private readonly known = new Map<string, TreeNode>();

  /** Gives the running key of each draft id that has one. */
  match(drafts: DraftNode[], running: TreeNode[]): Map<string, string> {
    if (running !== this.running) this.known.clear();
    this.running = running;
    const keys = new Map<string, string>();
    const taken = new Set<TreeNode>();
    const pair = (draft: DraftNode, node: TreeNode | undefined) => {
      if (!node || taken.has(node) || wordsOf(node) !== wordsOf(draft)) return;
      keys.set(draft.id, node.key);
      taken.add(node);
      this.known.set(draft.id, node);
    };
    const isSame = isSameTree(drafts, running);
    drafts.forEach((draft, index) =>
      pair(draft, isSame ? running[index] : this.known.get(draft.id)),
    );

    // The rest go by their words, where that leaves no doubt: in the same branch, or else within
    // the same call or state.
    const isScope = ({ kind }: TreeNode) => ["tree", "graph", "state"].includes(kind);
    for (const counts of isSame ? [] : [() => true, isScope]) {
      const names = new Map<string, number>();
      const byPath = <T extends TreeNode>(nodes: T[], isFree: (node: T) => boolean) => {
        const paths = pathsOf(nodes, names, counts);
        return groupBy(nodes.filter(isFree), (node) => paths.get(node));
      };
      const theirs = byPath(running, (node) => !taken.has(node));
      const ours = byPath(drafts, ({ id }) => !keys.has(id));
      for (const [path, twins] of ours) {
        const others = theirs.get(path);
        if (others?.length === twins.length)
          twins.forEach((draft, index) => pair(draft, others[index]));
      }
    }
    return keys;
  }
}
