// What the game last said of the chosen agent: its tree, its statuses, why, and its past.
import { batch, computed, signal } from "@preact/signals";
import { runningTree } from "../picture/tree";
import { update } from "../update";
import { unlessRefused, type Link } from "./link";
import type { Mark, Point, Replies, TreeNode } from "./protocol";

export type Past = Pick<Replies["timeline"], "runs" | "marks" | "scores" | "values">;

/** Which agent, moment and node. With no `at` it is the present, and with no `key` the whole tree. */
export interface Question {
  id: string;
  at?: number;
  key?: string;
}

interface Shaped {
  shape: string;
  nodes: TreeNode[];
}

const NO_PAST: Past = { runs: [], marks: [], scores: [], values: [] };
const NO_TREE: Shaped = { shape: "", nodes: [] };

/** Of the points before `from`, only the last of each series still says anything. */
function stillOfUse<T extends Point>(points: T[], nameOf: (point: T) => string, from: number): T[] {
  const early = points.filter(({ at }) => at < from);
  const lasts = new Map(early.map((point) => [nameOf(point), point]));
  return [...lasts.values(), ...points.slice(early.length)];
}

function extended(old: Past, fresh: Replies["timeline"], from: number): Past {
  const isOlder = ({ at }: { at: number }) => at < fresh.since;
  return {
    runs: [
      ...old.runs.filter(({ end, to }) => end !== "running" && to >= from && to < fresh.since),
      ...fresh.runs,
    ],
    marks: [...old.marks.filter((mark) => mark.at >= from && isOlder(mark)), ...fresh.marks],
    scores: [...stillOfUse(old.scores.filter(isOlder), ({ key }) => key, from), ...fresh.scores],
    values: [...stillOfUse(old.values.filter(isOlder), ({ name }) => name, from), ...fresh.values],
  };
}

export class Watch {
  /** The agent that the other fields describe. It lags the choice until the game has answered. */
  readonly id = signal<string | undefined>(undefined);
  readonly agent = signal<Replies["agent"] | undefined>(undefined);
  /** The agent at the moment on show, and the times that its recording covers. */
  readonly frame = signal<Replies["mind"] | undefined>(undefined);
  readonly statuses = signal<Replies["mind"]["statuses"]>({});
  readonly why = signal<(Replies["why"] & { key?: string }) | undefined>(undefined);
  readonly past = signal(NO_PAST);
  /** The tree of the moment on show, and of the latest. */
  readonly shown = signal(NO_TREE);
  readonly latest = signal(NO_TREE);
  readonly shownTree = computed(() => runningTree(this.shown.value.nodes));
  readonly latestTree = computed(() =>
    this.latest.value === this.shown.value
      ? this.shownTree.value
      : runningTree(this.latest.value.nodes),
  );
  private pastUntil = 0;

  constructor(
    private readonly link: Link,
    private readonly hasWorld: boolean,
  ) {}

  /** Whether, at that time, the latest of these two kinds of mark was the first. */
  wasLastMarked(kind: Mark["kind"], opposite: Mark["kind"], time: number): boolean {
    const latest = this.past.value.marks.findLast(
      (mark) => mark.at <= time && (mark.kind === kind || mark.kind === opposite),
    );
    return latest?.kind === kind;
  }

  private async treeOf(id: string, at: number | "now", shape: string): Promise<Shaped> {
    const known = id === this.id.value ? [this.shown.value, this.latest.value] : [];
    return known.find((tree) => tree.shape === shape) ?? this.link.ask("tree", [id, at]);
  }

  /** Returns false if the game knows of no such agent. `isWanted` is asked before anything is kept. */
  async refresh(
    { id, at, key }: Question,
    withTimeline: boolean,
    isWanted: () => boolean,
  ): Promise<boolean> {
    const { link } = this;
    const moment = [id, at ?? "now"];
    const since = id === this.id.value ? this.pastUntil : 0;
    const [agent, frame, why, recent] = await Promise.all([
      this.hasWorld ? unlessRefused(link.ask("agent", [id])) : undefined,
      unlessRefused(link.ask("mind", moment)),
      unlessRefused(link.ask("why", key ? [...moment, key] : moment)),
      withTimeline || since === 0 ? unlessRefused(link.ask("timeline", [id, since])) : undefined,
    ]);
    if (!frame) return agent !== undefined;
    const shown = await this.treeOf(id, frame.at, frame.shape);
    const shape = recent?.shape ?? (at === undefined ? frame.shape : this.latest.value.shape);
    const latest = shape === shown.shape ? shown : await this.treeOf(id, "now", shape);
    // Keys are new after a reload, and time goes back when the game loads a save.
    const isAfresh = since === 0 || shape !== this.latest.value.shape || frame.to < since;
    const timeline = isAfresh && since > 0 ? await link.ask("timeline", [id, 0]) : recent;
    const isTorn = shown.shape !== frame.shape || (timeline && timeline.shape !== latest.shape);
    if (isTorn || !isWanted()) return true;
    const isKeyStale = key !== undefined && shown.shape !== this.shown.value.shape;
    batch(() => {
      this.id.value = id;
      this.shown.value = shown;
      this.latest.value = latest;
      update(this.agent, agent);
      update(this.frame, frame);
      update(this.statuses, frame.statuses);
      update(this.why, why && !isKeyStale ? { ...why, key } : undefined);
      if (!timeline) return;
      update(this.past, extended(isAfresh ? NO_PAST : this.past.value, timeline, frame.from));
      this.pastUntil = frame.to;
    });
    return true;
  }
}
