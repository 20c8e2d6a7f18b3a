// A tree's graphs as boxes and arrows.
import { Graph, layout } from "@dagrejs/dagre";
import { graphOf, holdsStates, ownsHandlers } from "./graphs";
import type { Box } from "./layout";
import { ancestors, isAlways, isState, type Branch, type Tree } from "./tree";

export interface StateBox extends Box {
  /** A state; or a graph, which stands for all of its states; or nothing, for an ending. */
  branch?: Branch;
  /** What a transition to it is written with. */
  target?: string;
  title: string;
  rows: { handler: Branch; text: string }[];
  isInitial: boolean;
}

export interface Arrow {
  handler: Branch;
  points: { x: number; y: number }[];
  label: Box;
}

/** Around a state and those nested in it. */
export interface Frame extends Box {
  state: Branch;
}

const ROW_HEIGHT = 20;
const TITLE_HEIGHT = 34;
const CHARACTER = 6.7;

const textWidth = (text: string) => Math.min(text.length * CHARACTER + 24, 300);

export const hasStates = (tree: Tree) => tree.all.some(isState);

/** Only the text says how a transition that ends its graph ends it. */
const targetOf = ({ leadsTo, span }: Branch): string | undefined =>
  leadsTo && (isState(leadsTo) ? leadsTo.name : (span?.item.target ?? "end"));

/** A handler, with the start of what it does. */
function rowText({ text, children: [first] }: Branch, target: string | undefined) {
  const nodes = first?.kind === "sequence" ? first.children : first ? [first] : [];
  return `${text} ${nodes.map((node) => node.text).join("; ")} ${target ? `→ ${target}` : ""}`.trim();
}

export function layOutStates(tree: Tree) {
  const graph = new Graph({ compound: true, multigraph: true });
  graph.setGraph({ rankdir: "TB", nodesep: 30, ranksep: 44, edgesep: 16 });
  const boxes = new Map<string, StateBox>();
  const frames: Frame[] = [];
  const handlers: { handler: Branch; from: string; to: string }[] = [];
  const ownerOf = (branch: Branch) => ancestors(branch).find(ownsHandlers);

  // A state that goes to itself says so in a row, which is clearer than a loop.
  const isLoop = (handler: Branch) =>
    handler.leadsTo === ownerOf(handler) && isState(handler.leadsTo ?? handler);

  function addBox(id: string, box: Omit<StateBox, keyof Box>, frame?: Branch) {
    const width = Math.max(
      textWidth(box.title) * 1.2 + (box.isInitial ? 84 : 38),
      ...box.rows.map((row) => textWidth(row.text)),
    );
    const sized = {
      ...box,
      x: 0,
      y: 0,
      width,
      height: TITLE_HEIGHT + box.rows.length * ROW_HEIGHT + (box.rows.length > 0 ? 6 : 0),
    };
    boxes.set(id, sized);
    graph.setNode(id, sized);
    if (frame) graph.setParent(id, `frame ${frame.id}`);
  }

  for (const branch of tree.all.filter(ownsHandlers)) {
    const outer =
      isState(branch) && branch.above && isState(branch.above) ? branch.above : undefined;
    const isFrame = isState(branch) && holdsStates(branch);
    if (isFrame) {
      const frame = { state: branch, x: 0, y: 0, width: 0, height: 0 };
      frames.push(frame);
      graph.setNode(`frame ${branch.id}`, frame);
      if (outer) graph.setParent(`frame ${branch.id}`, `frame ${outer.id}`);
    }
    // A graph's `always` blocks hang from its root or call.
    const always = isState(branch) ? [] : (branch.above?.children.filter(isAlways) ?? []);
    const rows = [...always, ...branch.children].filter(
      (child) =>
        !isState(child) && (child.children.length > 0 || !targetOf(child) || isLoop(child)),
    );
    const worded = rows.map((handler) => ({ handler, text: rowText(handler, targetOf(handler)) }));
    const isInitial = isState(branch) && branch.above?.children.find(isState) === branch;
    if (isState(branch) || always.length > 0 || !branch.children.every(isState)) {
      addBox(
        branch.id,
        {
          branch,
          title: isState(branch) ? branch.text.replace(/^state\s+/, "") : "In any state",
          target: isState(branch) ? branch.name : undefined,
          rows: worded,
          isInitial,
        },
        isFrame ? branch : outer,
      );
    }
  }

  for (const handler of tree.all) {
    const owner = ownerOf(handler);
    const target = owner && targetOf(handler);
    if (!owner || !target || isLoop(handler)) continue;
    const to = isState(handler.leadsTo ?? handler)
      ? (handler.leadsTo?.id ?? "")
      : `${graphOf(owner)?.id} ${target}`;
    if (!boxes.has(to)) addBox(to, { title: `End: ${target}`, target, rows: [], isInitial: false });
    handlers.push({ handler, from: owner.id, to });
    graph.setEdge(
      owner.id,
      to,
      { width: textWidth(handler.text), height: ROW_HEIGHT, labelpos: "c" },
      handler.id,
    );
  }

  layout(graph);
  const fromCentre = <T extends Box>(box: T) => ({
    ...box,
    x: box.x - box.width / 2,
    y: box.y - box.height / 2,
  });
  const arrows = handlers.map(({ handler, from, to }): Arrow => {
    const edge = graph.edge(from, to, handler.id) as Box & Pick<Arrow, "points">;
    return { handler, points: edge.points, label: fromCentre(edge) };
  });
  const { width = 1, height = 1 } = graph.graph() as Partial<Box>;
  return {
    boxes: [...boxes.values()].map(fromCentre),
    frames: frames.map(fromCentre),
    arrows,
    bounds: { x: 0, y: 0, width, height },
  };
}
