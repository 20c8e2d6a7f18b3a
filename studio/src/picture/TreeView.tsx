// The picture of a tree, and the keys and drags that edit it.
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { followDrag } from "../dom";
import { hasBreakpoint, isForAgent, setBreakpoint } from "../session/breakpoints";
import { useStudio } from "../session/context";
import type { Named, Spot } from "../session/protocol";
import type { Place } from "../text/edits";
import { theme } from "../theme";
import { UndoButtons } from "../controls";
import { paintBackdrop } from "./backdrop";
import { LEGIBLE_ZOOM, useCamera } from "./camera";
import { move, nudge, type Direction } from "./gestures";
import { layOut, overlap, styleOf, type Placed } from "./layout";
import { Palette } from "./Palette";
import { Search, matches } from "./Search";
import { discard } from "./stateGestures";
import { GLYPHS, ancestors, statusOf, type Branch } from "./tree";
import { ZoomButtons, zoomByKey } from "./ZoomButtons";

interface Drag {
  branch: Branch;
  x: number;
  y: number;
  target?: Placed;
  place: Place;
}

const OPENING_ZOOM = 0.6;

export function TreeView() {
  const studio = useStudio();
  const camera = useCamera();
  const canvas = useRef<HTMLCanvasElement>(null);
  const folded = useSignal<ReadonlySet<string>>(new Set());
  const query = useSignal("");
  const drag = useSignal<Drag | undefined>(undefined);
  const isAdding = useSignal(false);
  const layout = useComputed(() => layOut(studio.tree.value.all[0], folded.value));
  // As text, so that the picture is drawn again only when they change.
  const marks = useComputed(() => {
    const { breakpoints = [], forces = [] } = studio.world.value ?? {};
    const isOwn = (mark: Spot & Named) => isForAgent(studio, mark);
    return [
      ...breakpoints.filter(isOwn).map(({ key }) => `${key} break`),
      ...forces.filter(isOwn).map(({ key, result }) => `${key} ${result}`),
    ].join();
  }).value;
  /** Where the arrows go on from once the chosen node has been deleted. */
  const lastParent = useRef<string | undefined>(undefined);
  const { placed } = layout.value;
  const root = studio.tree.value.all[0];
  const selected = studio.node.value;
  const statuses = studio.watch.statuses.value;
  if (selected) lastParent.current = selected.above?.id;
  const canEdit = studio.showsDraft.value;
  const running = () =>
    studio.tree.value.all.findLast((branch) => statusOf(statuses, branch) === "running");
  const fit = () => camera.fit(layout.value.bounds);

  useSignalEffect(() => {
    void theme.value;
    paintBackdrop(
      canvas.current,
      camera,
      layout.value.placed.values(),
      studio.watch.statuses.value,
    );
  });
  function frame() {
    const focus = layout.value.placed.get((running() ?? root)?.id ?? "");
    if (focus && !camera.fit(layout.value.bounds, OPENING_ZOOM)) camera.reveal(focus);
  }
  useLayoutEffect(frame, [root?.name, root?.file, camera.size.value.width]);
  useLayoutEffect(() => {
    const above = ancestors(selected).map(({ id }) => id);
    if (above.some((id) => folded.value.has(id)))
      folded.value = new Set([...folded.value].filter((id) => !above.includes(id)));
    const box = layout.value.placed.get(selected?.id ?? "");
    if (box && !drag.value) camera.reveal(box);
  }, [selected?.id, selected?.line, selected?.column, studio.choices.value]);

  function toggleFold({ id, children }: Branch) {
    if (children.length === 0) return;
    const next = new Set(folded.value);
    if (!next.delete(id)) next.add(id);
    // The node stays under the pointer while the rest makes room.
    const before = layout.value.placed.get(id)?.y ?? 0;
    folded.value = next;
    const pose = camera.pose.value;
    camera.pose.value = {
      ...pose,
      y: pose.y + (before - (layout.value.placed.get(id)?.y ?? 0)) * pose.zoom,
    };
  }

  /** Leaves open only the way to what is running; or, if any is folded, opens all. */
  function foldAll() {
    const idle = studio.tree.value.all.filter(
      (branch) =>
        branch.depth > 1 && branch.children.length > 0 && statusOf(statuses, branch) !== "running",
    );
    folded.value = new Set(folded.value.size > 0 ? [] : idle.map(({ id }) => id));
    frame();
  }

  function nodeAt(event: MouseEvent) {
    const point = camera.pointAt(event);
    return {
      ...point,
      target: [...placed.values()].find((node) =>
        overlap(node, { x: point.x - 4, y: point.y - 4, width: 8, height: 8 }),
      ),
    };
  }

  function dragTo(branch: Branch, event: PointerEvent) {
    const { x, y, target } = nodeAt(event);
    const share = target ? (y - target.y) / target.height : 0;
    const item = target?.branch.span?.item;
    const hasBlock = !item || item.open !== undefined;
    const place =
      hasBlock && Math.abs(share - 0.5) < 0.22 ? "inside" : share < 0.5 ? "before" : "after";
    const isOwn = [target?.branch, ...ancestors(target?.branch)].some(
      (one) => one?.id === branch.id,
    );
    drag.value = { branch, x, y, place, target: isOwn ? undefined : target };
  }

  function onPress(press: PointerEvent) {
    const branch = nodeAt(press).target?.branch;
    if (press.button !== 0) return;
    if (!branch || !canEdit || camera.pose.value.zoom < LEGIBLE_ZOOM)
      return camera.pan(press, () => studio.select(branch));
    followDrag(
      press,
      (event) => dragTo(branch, event),
      (wasDrag, isDropped) => {
        const { target, place = "after" } = drag.value ?? {};
        drag.value = undefined;
        if (!wasDrag) studio.select(branch);
        else if (isDropped && target)
          studio.attempt(studio.edit(move(branch.id, target.branch.id, place), true));
      },
    );
  }

  function deleteChosen() {
    const node = studio.node.value;
    if (canEdit && node) studio.attempt(studio.edit(discard(node.id)));
  }

  function toggleBreakpoint(key: string | undefined) {
    const point = { key: key ?? "", when: "start", agent: studio.watch.id.value ?? "" } as const;
    if (key && studio.watch.agent.value)
      studio.attempt(setBreakpoint(studio, point, !hasBreakpoint(studio, point)));
  }

  function onKey(event: KeyboardEvent) {
    // Keys can come faster than the picture is drawn.
    const chosen = studio.node.value;
    const branch = chosen ?? studio.tree.value.byId.get(lastParent.current ?? "") ?? root;
    if (!branch || event.ctrlKey || event.metaKey) return;
    const siblings = branch.above?.children ?? [];
    const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(branch) + step]);
    const go = (to?: Branch) => studio.select(to ?? branch);
    const shift = (direction: Direction) => () =>
      canEdit && chosen && studio.attempt(studio.edit(nudge(chosen.id, direction)));
    const keys: Record<string, () => unknown> = event.altKey
      ? {
          ArrowUp: shift("up"),
          ArrowDown: shift("down"),
          ArrowLeft: shift("out"),
          ArrowRight: shift("in"),
        }
      : {
          ArrowUp: () => go(previous),
          ArrowDown: () => go(next),
          ArrowLeft: () => go(branch.above),
          ArrowRight: () => go(branch.children[0]),
          Enter: () => toggleFold(branch),
          Delete: deleteChosen,
          r: () => go(running()),
          F2: () => document.getElementById("node-head")?.focus(),
          "/": () => document.getElementById("node-search")?.focus(),
          a: () => (isAdding.value = canEdit),
          b: () => toggleBreakpoint(branch.key),
        };
    const action = keys[event.key];
    action?.();
    if (action || zoomByKey(event, camera, fit)) event.preventDefault();
  }

  // Only what can be seen and read is in the page, so a huge tree costs no more than a small one.
  const seen = camera.window();
  const legible =
    camera.pose.value.zoom < LEGIBLE_ZOOM
      ? []
      : [...placed.values()].filter((node) => overlap(node, seen));
  return (
    <div class="view">
      <div class="toolbar">
        <Search query={query} />
        {canEdit && (
          <>
            <button onClick={() => (isAdding.value = true)}>Add…</button>
            <button disabled={!selected?.above} onClick={deleteChosen}>
              Delete
            </button>
            <UndoButtons />
          </>
        )}
        <button onClick={foldAll}>{folded.value.size > 0 ? "Unfold" : "Fold"}</button>
        <ZoomButtons camera={camera} fit={fit} />
      </div>
      <div
        ref={camera.ref}
        class="picture"
        role="tree"
        aria-label="Tree"
        tabIndex={0}
        aria-activedescendant={selected && `node-${selected.id}`}
        onPointerDown={onPress}
        onWheel={camera.onWheel}
        onKeyDown={onKey}
      >
        <canvas ref={canvas} aria-hidden="true" />
        <div class="sheet" style={{ transform: camera.transform() }}>
          {legible.map((box) => {
            const { branch } = box;
            const status = statusOf(statuses, branch);
            const isOpen = branch.children.length > 0 ? !folded.value.has(branch.id) : undefined;
            const target =
              branch.kind === "goto"
                ? undefined
                : (branch.span?.item.target ?? branch.leadsTo?.name);
            const forced = ["success", "failure"].find((result) =>
              marks.includes(`${branch.key} ${result}`),
            );
            return (
              <div
                key={branch.id}
                id={`node-${branch.id}`}
                class="node"
                role="treeitem"
                title={branch.text}
                aria-label={`${branch.label} ${branch.text}, ${branch.key ? status : "not in the game"}`.trim()}
                aria-level={branch.depth + 1}
                aria-expanded={isOpen}
                aria-selected={branch === selected}
                data-status={status}
                data-draft={!branch.key}
                data-leaf={isOpen === undefined}
                data-found={matches(branch, query.value)}
                data-drop={
                  drag.value?.target?.branch.id === branch.id ? drag.value.place : undefined
                }
                style={styleOf(box)}
              >
                <span class="glyph">{GLYPHS[status]}</span>
                <span class="words">
                  <b>{branch.title}</b>
                  <small>
                    {branch.detail} {target && `→ ${target}`}
                  </small>
                </span>
                {forced && <span class="forced">forced {forced}</span>}
                {marks.includes(`${branch.key} break`) && (
                  <span class="breakpoint" title="Has a breakpoint" />
                )}
                {isOpen !== undefined && (
                  <span
                    class="fold"
                    title={isOpen ? "Fold" : "Unfold"}
                    onPointerDown={(event) => event.stopPropagation()}
                    onClick={() => toggleFold(branch)}
                  >
                    {isOpen ? "−" : "+"}
                  </span>
                )}
              </div>
            );
          })}
          {drag.value && (
            <div
              class="dragged"
              style={{ left: `${drag.value.x + 12}px`, top: `${drag.value.y + 12}px` }}
            >
              {drag.value.branch.title}{" "}
              {drag.value.target && (
                <span class="faint">
                  {drag.value.place} {drag.value.target.branch.title}
                </span>
              )}
            </div>
          )}
        </div>
        {!root && (
          <p class="empty">
            No agent is running a tree. If the brain has errors, Problems lists them.
          </p>
        )}
        <div class="legend" aria-hidden="true">
          {(["running", "success", "failure", "ready"] as const).map((status) => (
            <span data-status={status}>
              <span class="glyph">{GLYPHS[status]}</span> {status}
            </span>
          ))}
        </div>
      </div>
      {isAdding.value && root && (
        <Palette beside={selected ?? root} onClose={() => (isAdding.value = false)} />
      )}
    </div>
  );
}
