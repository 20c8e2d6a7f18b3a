import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { freshContext, useSize } from "../picture/camera";
import { ANY_AGENT } from "../session/protocol";
import { useRepeat, useStudio } from "../session/context";
import { paintScene } from "./paint";
import { STEERED, parseScene } from "./scene";

const FRAME_MS = 33;
const MAX_VIEW_UNITS = 180;
const TOOLS = {
  Look: "Click a creature to see its mind",
  Fire: "Click to set a fire",
  Trap: "Click to lay a trap",
};
const SEASONS = ["summer", "autumn", "winter", "spring"];
const PHASES = ["day", "dusk", "night"];
const HEADINGS: Record<string, [number, number]> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

const hundredths = (...units: number[]) => units.map((unit) => Math.round(unit * 100));

/** Keeps a view of `extent` inside the world, or centres a world that is smaller. */
const within = (centre: number, extent: number, world: number) =>
  extent >= world
    ? (world - extent) / 2
    : Math.min(Math.max(centre - extent / 2, 0), world - extent);

export function MeadowView() {
  const studio = useStudio();
  const { ref, size } = useSize<HTMLDivElement>();
  const canvas = useRef<HTMLCanvasElement>(null);
  const answer = useSignal("");
  const scene = useComputed(() => parseScene(answer.value));
  const zoom = useSignal(17);
  const tool = useSignal<keyof typeof TOOLS>("Look");
  /** The agent that was chosen when the player last walked: the view follows the player till another is. */
  const leftBehind = useSignal<string | undefined>(undefined);
  const held = useRef(new Set<string>()).current;
  const order = (...words: (string | number)[]) => studio.attempt(studio.link.ask("game", words));
  const chosen = () => (studio.agentId.value ?? ANY_AGENT).split(":");

  const scale = useComputed(() =>
    Math.max(zoom.value, size.value.width / MAX_VIEW_UNITS, size.value.height / MAX_VIEW_UNITS),
  );
  const view = useComputed(() => {
    const { player, chosen, width: across, depth } = scene.value;
    const centre = (leftBehind.value === studio.agentId.value ? player : chosen) ??
      player ?? { x: 0, z: 0 };
    const [width, height] = [size.value.width / scale.value, size.value.height / scale.value];
    return {
      x: within(centre.x, width, across),
      y: within(centre.z, height, depth),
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

  function steer(isRunning: boolean) {
    const along = (axis: 0 | 1) =>
      [...held].reduce((sum, code) => sum + (HEADINGS[code]?.[axis] ?? 0), 0);
    order("steer", ...hundredths(along(0), along(1)), Number(isRunning));
  }

  function onKey(event: KeyboardEvent) {
    const isDown = event.type === "keydown";
    if (event.ctrlKey || event.metaKey || event.repeat) return;
    if (event.code in HEADINGS) {
      event.preventDefault();
      if (isDown) held.add(event.code);
      else held.delete(event.code);
      leftBehind.value = studio.agentId.value;
      steer(event.shiftKey);
    } else if (event.key === "Shift" && held.size > 0) {
      steer(isDown);
    } else if (isDown && event.key === "r") {
      order("release");
    } else if (isDown && (event.key === "f" || event.key === "t") && scene.value.player) {
      const { x, z, facesLeft } = scene.value.player;
      order(event.key === "f" ? "fire" : "trap", ...hundredths(x + (facesLeft ? -2 : 2), z));
    }
  }

  function onBlur() {
    if (held.size === 0) return;
    held.clear();
    steer(false);
  }

  function onClick({ offsetX, offsetY }: MouseEvent) {
    const [x, z] = [view.value.x + offsetX / scale.value, view.value.y + offsetY / scale.value];
    if (tool.value !== "Look") return order(tool.value.toLowerCase(), ...hundredths(x, z));
    const distance = (thing: { x: number; z: number }) =>
      Math.hypot(thing.x - x, thing.z - 0.5 - z);
    const [nearest] = scene.value.things
      .filter(({ agent }) => agent !== ANY_AGENT)
      .sort((a, b) => distance(a) - distance(b));
    if (nearest && distance(nearest) < 2.5) studio.choose(nearest.agent);
  }

  function onWheel(event: WheelEvent) {
    event.preventDefault();
    zoom.value = Math.min(48, Math.max(6, zoom.value + (event.deltaY < 0 ? 2 : -2)));
  }

  const sky = useComputed(
    () => `${scene.value.day} ${scene.value.season} ${scene.value.phase}`,
  ).value.split(" ");
  const stories = useComputed(() => scene.value.stories.slice(-2).join("\n"));
  const isSteered = useComputed(() => ((scene.value.player?.flags ?? 0) & STEERED) !== 0).value;
  const choice = (name: string, options: string[], value: string | undefined) => (
    <select
      aria-label={name}
      value={value}
      onChange={(event) => order(name.toLowerCase(), event.currentTarget.selectedIndex)}
    >
      {options.map((option) => (
        <option value={option}>{option}</option>
      ))}
    </select>
  );
  return (
    <section class="view meadow" aria-label="Meadow">
      <div class="toolbar">
        <span class="joined">
          {Object.entries(TOOLS).map(([name, hint]) => (
            <button
              title={hint}
              aria-pressed={tool.value === name}
              onClick={() => (tool.value = name as keyof typeof TOOLS)}
            >
              {name}
            </button>
          ))}
        </span>
        <button
          title="Put the player beside the chosen creature"
          onClick={() => order("scare", ...chosen())}
        >
          Scare
        </button>
        <span class="joined push">
          {choice("Season", SEASONS, sky[1])}
          {choice("Phase", PHASES, sky[2])}
        </span>
      </div>
      <div
        ref={ref}
        class="field"
        role="application"
        tabIndex={0}
        data-tool={tool.value}
        aria-label="The meadow. Arrows or W A S D walk the player, F sets a fire and T lays a trap."
        onKeyDown={onKey}
        onKeyUp={onKey}
        onBlur={onBlur}
        onClick={onClick}
        onWheel={onWheel}
      >
        <canvas ref={canvas} />
        <p class="stories">{stories}</p>
      </div>
      <footer>
        <span>Day {sky[0]}</span>
        {isSteered ? (
          <button class="plain link" onClick={() => order("release")}>
            Let the player go (R)
          </button>
        ) : (
          <span>Click the meadow, then walk with the arrows</span>
        )}
      </footer>
    </section>
  );
}
