// What can be done to a state graph on its picture. The transitions into a state follow it when it
// is renamed, and go with it when it is deleted.
import type { Span } from "../project/drawing";
import type { Gesture } from "../project/editing";
import { snippetOf, type Change } from "../text/edits";
import { planMove, remove, setHead, withoutLastComment, written } from "./gestures";
import { graphOf } from "./graphs";
import { isState, type Branch } from "./tree";

const within = (branch: Branch): Branch[] => [branch, ...branch.children.flatMap(within)];

function transitionsInto(states: Branch[], graph: Branch | undefined): Span[] {
  return (graph ? within(graph) : [])
    .filter(({ leadsTo }) => leadsTo && states.includes(leadsTo))
    .map(written);
}

function aim({ item: { target = "", targetStart = 0 } }: Span, name: string): Change {
  return { from: targetStart, to: targetStart + target.length, insert: name };
}

/** `owner` is a state or a graph. */
export const addState =
  (owner: string, name: string): Gesture =>
  (find) => {
    const parent = find(owner);
    const last = parent.children.findLast(isState);
    const span = written(last ?? parent);
    const snippet = snippetOf(`state ${withoutLastComment(name)} {}`);
    return { span, changes: span.source.insert(span.item, last ? "after" : "inside", snippet) };
  };

export const nestState =
  (id: string, owner: string): Gesture =>
  (find) => {
    const [state, parent] = [find(id), find(owner)];
    if (graphOf(state) !== graphOf(parent))
      throw new Error("A state can be moved only within its graph.");
    if (state.above === parent) return undefined;
    const last = parent.children.findLast(isState);
    return planMove(state, last ?? parent, last ? "after" : "inside");
  };

export const makeFirst =
  (id: string): Gesture =>
  (find) => {
    const state = find(id);
    return planMove(state, state.above?.children.find(isState) ?? state, "before");
  };

export const addTransition =
  (from: string, trigger: string, target: string): Gesture =>
  (find) => {
    const owner = find(from);
    const first = owner.children.find(isState);
    const span = written(first ?? owner);
    const snippet = snippetOf(`${withoutLastComment(trigger)} -> ${target}`);
    return { span, changes: span.source.insert(span.item, first ? "before" : "inside", snippet) };
  };

export const setTarget =
  (id: string, target: string): Gesture =>
  (find) => {
    const span = written(find(id));
    return { span, changes: span.item.target === target ? [] : [aim(span, target)] };
  };

/** As `setHead`, for a node that may be a state. */
export const rewrite =
  (id: string, head: string): Gesture =>
  (find) => {
    const [branch, plan] = [find(id), setHead(id, head)(find)];
    const name = /^\s*state\s+([\p{L}\p{N}_]+)/u.exec(head)?.[1];
    if (plan && name && isState(branch))
      plan.changes.push(...transitionsInto([branch], graphOf(branch)).map((at) => aim(at, name)));
    return plan;
  };

/** As `remove`, for a node that may be a state. A handler with a block loses only its target. */
export const discard =
  (id: string): Gesture =>
  (find) => {
    const [branch, plan] = [find(id), remove(id)(find)];
    if (!plan || !isState(branch)) return plan;
    const { start, end } = plan.span.item;
    for (const { source, item } of transitionsInto(within(branch), graphOf(branch))) {
      if (item.start >= start && item.end <= end) continue;
      plan.changes.push(
        ...(item.close === undefined
          ? source.remove(item)
          : [{ from: item.close + 1, to: item.end }]),
      );
    }
    return plan;
  };
