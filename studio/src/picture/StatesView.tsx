// The picture of a tree's state graphs, and the drags that edit them.
import { useComputed, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { followDrag } from "../dom";
import type { Gesture } from "../project/editing";
import { useStudio } from "../session/context";
import { UndoButtons } from "../controls";
import { useCamera } from "./camera";
import { graphOf, holdsStates, ownsHandlers } from "./graphs";
import { overlap, styleOf, type Box } from "./layout";
import { NewState, NewTransition } from "./StateDialogs";
import { discard, makeFirst, nestState, setTarget } from "./stateGestures";
import { layOutStates, type Arrow, type StateBox } from "./states";
import { GLYPHS, ancestors, isState, statusOf, type Branch } from "./tree";
import { ZoomButtons, zoomByKey } from "./ZoomButtons";

interface Point {
  x: number;
  y: number;
}

/** A line from where a drag began to the pointer, and what letting go there would do. */
interface Drag {
  from: Point;
  to: Point;
  outcome?: { words: string; act(): void };
}

/** A curve that rounds each corner of the route. */
function pathThrough(points: Arrow["points"]) {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
      return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join("");
}

export function StatesView() {
  const studio = useStudio();
  const camera = useCamera();
  const drawing = useComputed(() => layOutStates(studio.tree.value));
  const drag = useSignal<Drag | undefined>(undefined);
  const dialog = useSignal<{ near: Branch } | { from: Branch; to?: string } | undefined>(undefined);
  const { boxes, frames, arrows, bounds } = drawing.value;
  const statuses = studio.watch.statuses.value;
  const [chosen, canEdit] = [studio.node.value, studio.showsDraft.value];
  const owner =
    (chosen && [chosen, ...ancestors(chosen)].find(ownsHandlers)) ??
    studio.tree.value.all.find(holdsStates);
  const fit = () => camera.fit(bounds);
  useLayoutEffect(
    () => void fit(),
    [studio.tree.value.all[0]?.name, bounds.width, bounds.height, camera.size.value.width],
  );

  const edit = (gesture: Gesture) => studio.attempt(studio.edit(gesture, true));
  const deleteChosen = () => canEdit && chosen && studio.attempt(studio.edit(discard(chosen.id)));
  const holds = (box: Box, point: Point) => overlap(box, { ...point, width: 1, height: 1 });
  const boxAt = (point: Point) => boxes.find((box) => holds(box, point));

  const dragging = (outcomeAt: (point: Point) => Drag["outcome"]) => (press: PointerEvent) => {
    if (!canEdit || press.button !== 0) return;
    press.stopPropagation();
    const from = camera.pointAt(press);
    followDrag(
      press,
      (event) => {
        const to = camera.pointAt(event);
        drag.value = { from, to, outcome: outcomeAt(to) };
      },
      (_, isDropped) => {
        if (isDropped) drag.value?.outcome?.act();
        drag.value = undefined;
      },
    );
  };
  const nesting = (state: Branch) =>
    dragging((point) => {
      const into =
        boxAt(point)?.branch ??
        frames.findLast((frame) => holds(frame, point))?.state ??
        graphOf(state);
      if (!into || into === state.above || [into, ...ancestors(into)].includes(state))
        return undefined;
      const words = isState(into) ? `Nest in ${into.name}` : "Move to the top level";
      return { words, act: () => edit(nestState(state.id, into.id)) };
    });
  const aiming = (source: Branch, act: (target: string) => void) =>
    dragging((point) => {
      const { target, branch = source }: Partial<StateBox> = boxAt(point) ?? {};
      return target && graphOf(branch) === graphOf(source)
        ? { words: `Go to ${target}`, act: () => act(target) }
        : undefined;
    });
  const retargeting = (handler: Branch) =>
    aiming(handler, (target) => {
      studio.select(handler);
      edit(setTarget(handler.id, target));
    });

  const choosing = (branch: Branch | undefined, box: Box) => ({
    "aria-pressed": branch !== undefined && branch === chosen,
    onClick: () => studio.select(branch),
    onFocus: ({ currentTarget }: { currentTarget: Element }) =>
      currentTarget.matches(":focus-visible") && camera.reveal(box),
  });
  function onKey(event: KeyboardEvent) {
    if (event.key === "Delete") deleteChosen();
    else if (event.key === "F2") document.getElementById("node-head")?.focus();
    else zoomByKey(event, camera, fit);
  }
  const closeDialog = () => (dialog.value = undefined);

  return (
    <div class="view">
      <div class="toolbar">
        {canEdit && owner && (
          <>
            <button onClick={() => (dialog.value = { near: owner })}>State…</button>
            <button onClick={() => (dialog.value = { from: owner })}>Transition…</button>
            <button
              title="Make it the state that its parent starts in"
              disabled={!chosen || !isState(chosen)}
              onClick={() => chosen && edit(makeFirst(chosen.id))}
            >
              First
            </button>
            <button disabled={!chosen?.span?.item.isNode} onClick={deleteChosen}>
              Delete
            </button>
            <UndoButtons />
          </>
        )}
        <ZoomButtons camera={camera} fit={fit} />
      </div>
      <div
        ref={camera.ref}
        class="picture"
        role="group"
        aria-label="States"
        tabIndex={0}
        onPointerDown={(press) => camera.pan(press)}
        onWheel={camera.onWheel}
        onKeyDown={onKey}
      >
        <div class="sheet" style={{ transform: camera.transform() }}>
          {frames.map((frame) => (
            <div class="frame" style={styleOf(frame)} />
          ))}
          <svg class="arrows" aria-hidden="true">
            <marker
              id="tip"
              viewBox="0 0 10 10"
              refX="9"
              refY="5"
              markerWidth="7"
              markerHeight="7"
              orient="auto"
            >
              <path d="M0 0L10 5L0 10z" />
            </marker>
            {arrows.map(({ points }) => (
              <path d={pathThrough(points)} marker-end="url(#tip)" />
            ))}
          </svg>
          {boxes.map((box) => {
            const { branch, title } = box;
            const state = branch && isState(branch) ? branch : undefined;
            const status = state && statusOf(statuses, state) === "running" ? "running" : "ready";
            return (
              <div
                key={branch?.id}
                class="state"
                data-status={status}
                data-real={state !== undefined}
                data-draft={state && !state.key}
                style={styleOf(box)}
              >
                <button
                  class="plain"
                  aria-label={`${title}, ${state && !state.key ? "not in the game" : status}`}
                  onPointerDown={state && nesting(state)}
                  {...choosing(branch, box)}
                >
                  <span class="glyph">{GLYPHS[status]}</span> <b>{title}</b>{" "}
                  {box.isInitial && <span class="chip">first</span>}
                </button>
                {box.rows.map(({ handler, text }) => (
                  <button
                    class="plain row"
                    title={text}
                    onPointerDown={handler.leadsTo && retargeting(handler)}
                    {...choosing(handler, box)}
                  >
                    {text}
                  </button>
                ))}
                {canEdit && branch && (
                  <span
                    class="handle"
                    title={`Drag a transition from ${title}`}
                    onPointerDown={aiming(branch, (to) => (dialog.value = { from: branch, to }))}
                  >
                    →
                  </span>
                )}
              </div>
            );
          })}
          {arrows.map(({ handler, label }) => (
            <button
              key={handler.id}
              class="transition"
              title={handler.text}
              data-draft={!handler.key}
              style={styleOf(label)}
              onPointerDown={retargeting(handler)}
              {...choosing(handler, label)}
            >
              {handler.text}
            </button>
          ))}
          {drag.value && (
            <>
              <svg class="arrows rubber" aria-hidden="true">
                <path d={pathThrough([drag.value.from, drag.value.to])} marker-end="url(#tip)" />
              </svg>
              {drag.value.outcome && (
                <div
                  class="dragged"
                  style={{ left: `${drag.value.to.x + 12}px`, top: `${drag.value.to.y + 12}px` }}
                >
                  {drag.value.outcome.words}
                </div>
              )}
            </>
          )}
        </div>
        {canEdit && (
          <div class="legend">
            Drag → to add a transition, a trigger to redirect it, a state to nest it.
          </div>
        )}
      </div>
      {dialog.value &&
        ("near" in dialog.value ? (
          <NewState {...dialog.value} onClose={closeDialog} />
        ) : (
          <NewTransition {...dialog.value} onClose={closeDialog} />
        ))}
    </div>
  );
}
