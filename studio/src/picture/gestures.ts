// What can be done to a tree on its picture. Nodes are named by their ids.
import type { Span } from "../project/drawing";
import type { Gesture, Plan } from "../project/editing";
import { endsInComment, opensAlways, snippetOf, type Place } from "../text/edits";
import { ancestors, isAlways, type Branch } from "./tree";

export type Direction = "up" | "down" | "out" | "in";

export function written({ span, above, title }: Branch): Span {
  if (span?.item.isNode) return span;
  throw new Error(
    above
      ? `This ${title} is implied by its block, or is not in a file that can be edited here.`
      : "The root stands for the whole tree: choose a node in it.",
  );
}

export function withoutLastComment(text: string): string {
  if (endsInComment(text)) throw new Error("Write a comment after a node in the Text view.");
  return text;
}

/** The root and implied sequences have no span of their own, so inside them is after their last. */
function resolve(target: Branch, place: Place): [Branch, Place] {
  const last = target.children.at(-1);
  if (!last || target.span?.item.isNode) return [target, place];
  const child =
    place === "before" ? (target.children.find((child) => !isAlways(child)) ?? last) : last;
  return resolve(child, place === "inside" ? "after" : place);
}

export function planMove(branch: Branch, onto: Branch, where: Place): Plan {
  const [target, place] = resolve(onto, where);
  const [span, other] = [written(branch), written(target)];
  if (span.document !== other.document)
    throw new Error("A branch can be moved only within its file.");
  const changes = branch === target ? [] : span.source.move(span.item, other.item, place);
  return { span, changes, isCarried: true };
}

export const move =
  (id: string, onto: string, place: Place): Gesture =>
  (find) =>
    planMove(find(id), find(onto), place);

export const nudge =
  (id: string, direction: Direction): Gesture =>
  (find) => {
    const branch = find(id);
    const siblings = branch.above?.children ?? [];
    const at = siblings.indexOf(branch);
    const ways: Record<Direction, [Branch | undefined, Place]> = {
      up: [siblings[at - 1], "before"],
      down: [siblings[at + 1], "after"],
      out: [ancestors(branch).find(({ span }) => span), "after"],
      in: [siblings[at - 1], "inside"],
    };
    const [onto, place] = ways[direction];
    return onto && planMove(branch, onto, place);
  };

export const add =
  (onto: string, where: Place, text: string): Gesture =>
  (find) => {
    const [target, place] = resolve(find(onto), where);
    const span = written(target);
    const snippet = snippetOf(withoutLastComment(text));
    return {
      span,
      changes: opensAlways(text)
        ? span.source.insertAlways(span.item, place, snippet)
        : span.source.insert(span.item, place, snippet),
    };
  };

export const wrap =
  (id: string, head: string): Gesture =>
  (find) => {
    const span = written(find(id));
    return { span, changes: span.source.wrap(span.item, withoutLastComment(head)) };
  };

export const setHead =
  (id: string, head: string): Gesture =>
  (find) => {
    const span = written(find(id));
    if (head === span.source.head(span.item)) return undefined;
    const changes = span.source.setHead(span.item, withoutLastComment(head));
    return { span, changes, isCarried: true };
  };

export const remove =
  (id: string): Gesture =>
  (find) => {
    const span = written(find(id));
    return { span, changes: span.source.remove(span.item) };
  };
