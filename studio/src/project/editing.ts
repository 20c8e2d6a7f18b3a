// Makes an edit that was asked for on the picture. It is planned when its turn comes, on the tree as
// it then is, and is kept only if the brain still compiles.
import { batch } from "@preact/signals";
import { buildTree, type Branch } from "../picture/tree";
import type { Change } from "../text/edits";
import { firstError } from "./compiler";
import type { Anchor } from "./document";
import type { Span } from "./drawing";
import type { Project } from "./project";

export interface Plan {
  /** In the file that changes. */
  span: Span;
  changes: Change[];
  /** The span's node is written again where a change has its `nodeAt`, and is still that node. */
  isCarried?: boolean;
}

/** Gives no plan if there is nothing to do. `find` ends the edit if that node has gone meanwhile. */
export type Gesture = (find: (id: string) => Branch) => Plan | undefined;

class Gone extends Error {}

function planOn(project: Project, gesture: Gesture): Plan | undefined {
  const { drawing, obstacle } = project.compiler;
  if (!drawing.value || obstacle.value)
    throw new Error(`${obstacle.value || "There is no tree"}. Fix that, or undo, to edit here.`);
  const { byId } = buildTree(drawing.value.nodes);
  try {
    return gesture((id) => {
      const branch = byId.get(id);
      if (!branch) throw new Gone();
      return branch;
    });
  } catch (error) {
    if (error instanceof Gone) return undefined;
    throw error;
  }
}

/** Returns the id of the node that it made or moved, if any. */
async function perform(project: Project, gesture: Gesture): Promise<string | undefined> {
  const { compiler } = project;
  await project.draw();
  const plan = planOn(project, gesture);
  const drawing = compiler.drawing.value;
  if (!plan || !drawing || plan.changes.length === 0) return undefined;
  const { document, source, item } = plan.span;
  const before = compiler.texts();
  const { changes, newDoc } = document.state.value.update({ changes: plan.changes });
  const compilation = await compiler.attempt(
    drawing.subject,
    before.with(document.index, newDoc.toString()),
  );
  const isOvertaken = before.some((text, index) => text !== compiler.texts()[index]);
  if (isOvertaken || drawing.subject !== project.subject.value) return perform(project, gesture);
  const error = firstError(compilation.reply);
  if (error) throw new Error(`${error.message}. ${error.hint}`.trim());

  const made = plan.changes.find(({ nodeAt }) => nodeAt !== undefined);
  const start = made && startOf(made, plan.changes);
  const items = compilation.outlines.find((outline) => outline.document === document)?.items ?? [];
  const carried = source.items
    .filter((old) => plan.isCarried && old.start >= item.start && old.start < item.end)
    .map((old) => document.idAt(old.start));
  const anchors = items
    .filter((fresh) => start !== undefined && fresh.start >= start)
    .slice(0, carried.length)
    .map((fresh, index): Anchor => [fresh.start, carried[index] ?? 0]);
  batch(() => {
    document.change(changes);
    document.pin(anchors);
    compiler.adopt(compilation);
    project.shownIndex.value = document.index;
  });
  return compiler.drawing.value?.nodes.findLast(
    ({ span }) => span?.document === document && span.item.start === start,
  )?.id;
}

/** Where the node that `made` writes starts, once all the changes are made. */
function startOf(made: Change, changes: Change[]): number {
  const isEarlier = (other: Change) =>
    other.from < made.from ||
    (other.from === made.from && changes.indexOf(other) < changes.indexOf(made));
  return changes
    .filter(isEarlier)
    .reduce(
      (at, { from, to = from, insert = "" }) => at + insert.length - (to - from),
      made.from + (made.nodeAt ?? 0),
    );
}

export const edit = (project: Project, gesture: Gesture): Promise<string | undefined> =>
  project.edits.add(() => perform(project, gesture));
