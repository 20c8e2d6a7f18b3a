// A demo's world on a canvas: asks the game what is in view, paints it, and lets a click choose.
import { type ReadonlySignal, useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentProps } from "preact";
import { useRef } from "preact/hooks";
import { freshContext, useSize } from "../dom";
import { ANY_AGENT } from "../session/protocol";
import { useRepeat, useStudio } from "../session/context";
import { paintScene } from "./paint";
import { type Scene, type Thing, parseScene } from "./scene";

const FRAME_MS = 33;
const MAX_VIEW_UNITS = 180;

export const hundredths = (...units: number[]) => units.map((unit) => Math.round(unit * 100));

/** Keeps a view of `extent` inside the world, or centres a world that is smaller. */
const within = (centre: number, extent: number, world: number) =>
  extent >= world
    ? (world - extent) / 2
    : Math.min(Math.max(centre - extent / 2, 0), world - extent);

/** The game's latest answer to `look`, and a way to give it orders. */
export function useGame() {
  const studio = useStudio();
  const answer = useSignal("");
  return {
    answer,
    scene: useComputed(() => parseScene(answer.value)),
    order: (...words: (string | number)[]) => studio.attempt(studio.link.ask("game", words)),
    chosen: () => (studio.agentId.value ?? ANY_AGENT).split(":"),
  };
}

type FieldProps = Omit<ComponentProps<"div">, "ref"> & {
  game: ReturnType<typeof useGame>;
  /** What the view is centred on. */
  centre: ReadonlySignal<Thing | undefined>;
  /** Pixels to a unit, until the wheel is turned. */
  scaleFor: (scene: Scene, size: { width: number; height: number }) => number;
  /** Takes the place of choosing. */
  onPoint?: (x: number, z: number) => void;
};

export function Field({ game, centre, scaleFor, onPoint, ...rest }: FieldProps) {
  const studio = useStudio();
  const { answer, scene, chosen } = game;
  const { ref, size } = useSize<HTMLDivElement>();
  const canvas = useRef<HTMLCanvasElement>(null);
  const zoom = useSignal<number | undefined>(undefined);

  const scale = useComputed(() =>
    Math.max(
      zoom.value ?? scaleFor(scene.value, size.value),
      size.value.width / MAX_VIEW_UNITS,
      size.value.height / MAX_VIEW_UNITS,
    ),
  );
  const view = useComputed(() => {
    const { x, z } = centre.value ?? { x: 0, z: 0 };
    const [width, height] = [size.value.width / scale.value, size.value.height / scale.value];
    return {
      x: within(x, width, scene.value.width),
      y: within(z, height, scene.value.depth),
      width,
      height,
    };
  });

  useRepeat(FRAME_MS, async () => {
    const { x, y, width, height } = view.value;
    answer.value = (
      await studio.link.ask("game", [
        "look",
        ...hundredths(x - 2, y - 2, x + width + 2, y + height + 3),
        ...chosen(),
      ])
    ).text;
  }, []);
  useSignalEffect(() => {
    const context = freshContext(canvas.current, size.value);
    if (context && scene.value.width > 0)
      paintScene(context, scene.value, view.value, scale.value, performance.now() / 1000);
  });

  function onClick({ offsetX, offsetY }: MouseEvent) {
    const [x, z] = [view.value.x + offsetX / scale.value, view.value.y + offsetY / scale.value];
    if (onPoint) return onPoint(x, z);
    const distance = (thing: Thing) => Math.hypot(thing.x - x, thing.z - 0.5 - z);
    const [nearest] = scene.value.things
      .filter(({ agent }) => agent !== ANY_AGENT)
      .sort((a, b) => distance(a) - distance(b));
    if (nearest && distance(nearest) < 2.5) studio.choose(nearest.agent);
  }

  function onWheel(event: WheelEvent) {
    event.preventDefault();
    zoom.value = Math.min(48, Math.max(6, scale.value + (event.deltaY < 0 ? 2 : -2)));
  }

  const stories = useComputed(() => scene.value.stories.slice(-2).join("\n"));
  return (
    <div {...rest} ref={ref} class="field" onClick={onClick} onWheel={onWheel}>
      <canvas ref={canvas} />
      <p class="stories">{stories}</p>
    </div>
  );
}
