// The meadow demo's view, with its tools and the player's keys.
import { useComputed, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useStudio } from "../session/context";
import { Field, hundredths, useGame } from "./Field";
import { STEERED } from "./scene";

const TOOLS = {
  Look: "Click a creature to see its brain",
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

export function MeadowView() {
  const studio = useStudio();
  const game = useGame();
  const { scene, order, chosen } = game;
  const tool = useSignal<keyof typeof TOOLS>("Look");
  /** The agent that was chosen when the player last walked: the view follows the player till another is. */
  const leftBehind = useSignal<string | undefined>(undefined);
  const held = useRef(new Set<string>()).current;
  const centre = useComputed(() => {
    const { player, chosen } = scene.value;
    return (leftBehind.value === studio.agentId.value ? player : chosen) ?? player;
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

  const sky = useComputed(
    () => `${scene.value.day} ${scene.value.season} ${scene.value.phase}`,
  ).value.split(" ");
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
    <section class="view game" aria-label="Meadow">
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
      <Field
        game={game}
        centre={centre}
        scaleFor={() => 17}
        onPoint={
          tool.value === "Look"
            ? undefined
            : (x, z) => order(tool.value.toLowerCase(), ...hundredths(x, z))
        }
        role="application"
        tabIndex={0}
        data-tool={tool.value}
        aria-label="The meadow. Arrows or W A S D walk the player, F sets a fire and T lays a trap."
        onKeyDown={onKey}
        onKeyUp={onKey}
        onBlur={onBlur}
      />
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
