// Edits on the picture: finds a node's span, makes the change to the text, and keeps it only if
// the brain still compiles.
import type { Item, TreeNode } from "../session/protocol";
import type { Studio } from "../session/studio";
import type { Drawn } from "../text/documents";
import { Source, opensAlways, snippetOf, type Change, type Place } from "../text/edits";
import { isAlways, type Branch } from "./tree";

/** Undefined for a node that the text only implies, such as the sequence of a block. */
export function spanOf(drawn: Drawn | undefined, node: TreeNode) {
  const outline = drawn?.outlines.get(node.file);
  const item = outline?.byPosition.get(`${node.line}:${node.column}`);
  return outline && item
    ? { document: outline.document, source: new Source(outline.text, outline.items), item }
    : undefined;
}

type Span = NonNullable<ReturnType<typeof spanOf>>;

async function edit(
  studio: Studio,
  plan: (find: (branch: Branch) => Span) => { span: Span; changes: Change[] },
) {
  const { documents } = studio;
  const chosen = studio.nodeKey.value;
  const drawn = await documents.check();
  if (!drawn)
    throw new Error("The text has errors. Mend them, or undo, before editing the picture.");
  const { span, changes } = plan((branch) => {
    const node = drawn.nodes.find(({ key }) => key === branch.key);
    const found = node && spanOf(drawn, node);
    if (found) return found;
    throw new Error(
      drawn.outlines.has(branch.file)
        ? `This ${branch.title} is implied by its block: edit the nodes in it.`
        : `${branch.file} cannot be edited here.`,
    );
  });
  const { document, source } = span;
  if (changes.length === 0) return;
  const trial = document.state.value.update({ changes });
  const error = await documents.errorWith(document, trial.newDoc.toString());
  if (error) throw new Error(`${error.message}. ${error.hint}`);
  if (document.text.value !== source.text)
    throw new Error("The text changed meanwhile. Try again.");
  document.change(changes);
  documents.shownIndex.value = document.index;

  const made = changes.find((change) => change.nodeAt !== undefined);
  const start = made && trial.changes.mapPos(made.from, -1) + (made.nodeAt ?? 0);
  const after = await documents.check();
  const item = after?.outlines.get(document.path)?.items.find((item) => item.start === start);
  // The designer may have chosen another node while the edit was being checked.
  if (item && studio.nodeKey.value === chosen) {
    studio.select(
      after?.nodes.findLast(
        ({ file, line, column }) =>
          file === document.path && line === item.line && column === item.column,
      )?.key,
    );
  }
}

function written(span: Span): Item {
  if (!span.item.isNode)
    throw new Error("The root stands for the whole tree: choose a node in it.");
  return span.item;
}

/** The root and implied sequences have no span of their own, so inside them is after their last. */
function resolve(drawn: Drawn | undefined, target: Branch, place: Place): [Branch, Place] {
  const last = target.children.at(-1);
  if (!last || spanOf(drawn, target)?.item.isNode) return [target, place];
  const child =
    place === "before" ? (target.children.find((child) => !isAlways(child)) ?? last) : last;
  return resolve(drawn, child, place === "inside" ? "after" : place);
}

export function moveBranch(studio: Studio, branch: Branch, onto: Branch, where: Place) {
  const [target, place] = resolve(studio.documents.drawn.value, onto, where);
  return edit(studio, (find) => {
    const [span, other] = [find(branch), find(target)];
    if (span.document !== other.document)
      throw new Error("A branch can be moved only within its file.");
    return {
      span,
      changes: branch === target ? [] : span.source.move(written(span), other.item, place),
    };
  });
}

function editOne(studio: Studio, branch: Branch, change: (source: Source, item: Item) => Change[]) {
  return edit(studio, (find) => {
    const span = find(branch);
    return { span, changes: change(span.source, written(span)) };
  });
}

export function addNode(studio: Studio, onto: Branch, where: Place, text: string) {
  const [target, place] = resolve(studio.documents.drawn.value, onto, where);
  return editOne(studio, target, (source, item) =>
    opensAlways(text)
      ? source.insertAlways(item, place, snippetOf(text))
      : source.insert(item, place, snippetOf(text)),
  );
}

export const wrapBranch = (studio: Studio, branch: Branch, head: string) =>
  editOne(studio, branch, (source, item) => source.wrap(item, head));

export const setHead = (studio: Studio, branch: Branch, head: string) =>
  editOne(studio, branch, (source, item) => source.setHead(item, head));

export async function removeBranch(studio: Studio, branch: Branch) {
  const chosen = studio.nodeKey.value;
  await editOne(studio, branch, (source, item) => source.remove(item));
  if (studio.nodeKey.value === chosen) studio.select(branch.above?.key);
}
