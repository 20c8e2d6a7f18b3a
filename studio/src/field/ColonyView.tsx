// The colony demo's view.
import { useComputed } from "@preact/signals";
import { Field, useGame } from "./Field";

const LEAST_SCALE = 17;

export function ColonyView() {
  const game = useGame();
  const { scene, order } = game;
  const centre = useComputed(() => scene.value.chosen);
  const day = useComputed(() => `Day ${scene.value.day}`);
  return (
    <section class="view game" aria-label="Colony">
      <Field
        game={game}
        centre={centre}
        scaleFor={({ width, depth }, size) =>
          Math.max(LEAST_SCALE, Math.min(size.width / (width || 1), size.height / (depth || 1)))
        }
        data-tool="Look"
      />
      <footer>
        <span>{day}</span>
        <button class="plain link" onClick={() => order("raid")}>
          Send raiders
        </button>
      </footer>
    </section>
  );
}
