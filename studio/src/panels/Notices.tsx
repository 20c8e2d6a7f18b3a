// What the designer should know of the game and the files. It stands under the view, and hides nothing.
import { Dialog } from "../Dialog";
import { useStudio } from "../session/context";
import type { Studio } from "../session/studio";
import { namesOf } from "../words";

/** How the picture differs from what the game runs, or from the text. */
function caveatOf({ project, differsFromGame, showsDraft, at, tree }: Studio): string {
  const { obstacle, drawing } = project.compiler;
  const read = drawing.value?.outlines.map(({ document }) => document) ?? [];
  const ahead = read.filter(({ isAheadOfGame }) => isAheadOfGame.value);
  if (tree.value.all.length === 0) return "";
  if (obstacle.value) {
    const shown = differsFromGame.value ? "an earlier draft" : "the brain that the game runs";
    return `${obstacle.value}, so the picture is of ${shown}.`;
  }
  if (drawing.value && !showsDraft.value && at.value !== undefined)
    return "The picture is of the brain that ran at that moment, which has changed since.";
  const isDraft = read.some(({ isChanged }) => isChanged.value);
  if (!isDraft && ahead.length > 0)
    return `${namesOf(ahead)} changed on disk, and the game still runs the old brain. Save loads the new one.`;
  return differsFromGame.value
    ? "The picture is not the brain that the game runs until you save. Dashed nodes are new to it."
    : "";
}

function Forces() {
  const studio = useStudio();
  const forces = studio.world.value?.forces ?? [];
  if (forces.length === 0) return null;
  const free = () =>
    Promise.all(forces.map(({ agent, key }) => studio.command("force", [agent, key, "none"])));
  return (
    <p class="caveat">
      <span>
        Forced:{" "}
        {forces.map(({ title, result, name }) => `${title} to ${result} for ${name}`).join("; ")}
      </span>
      <button class="plain link push" onClick={() => studio.attempt(free())}>
        Free all
      </button>
    </p>
  );
}

export function Notices({ isPicture }: { isPicture: boolean }) {
  const studio = useStudio();
  const [{ text, isProblem }, failure] = [studio.notice.value, studio.failure.value];
  const caveat = isPicture && caveatOf(studio);
  return (
    <div class="notices" role="alert">
      {caveat && <p class="caveat">{caveat}</p>}
      <Forces />
      {failure && (
        <p class="problem">
          {failure} Your drafts are kept in this browser, and Text can download them.
        </p>
      )}
      {studio.link.isLate.value && (
        <p class="caveat">
          Waiting for the game to answer. What you see may be out of date, and saving waits too.
        </p>
      )}
      {text && (
        <p class={isProblem ? "problem" : ""}>
          <span>{text}</span>
          <button class="plain push" aria-label="Dismiss" onClick={() => studio.say("")}>
            ✕
          </button>
        </p>
      )}
    </div>
  );
}

export function Conflicts() {
  const studio = useStudio();
  const { saving } = studio.project;
  const conflicts = saving.conflicts.value;
  const close = () => (saving.conflicts.value = []);
  if (conflicts.length === 0) return null;
  return (
    <Dialog title="Changed on disk" onClose={close}>
      <p>
        Something else has changed {namesOf(conflicts)} since Studio read it. Nothing has been
        saved.
      </p>
      <div class="toolbar bare">
        <button onClick={close}>Cancel</button>
        <button onClick={() => studio.attempt(saving.resolveConflicts("theirs"))}>
          Load theirs
        </button>
        <button onClick={() => studio.attempt(saving.resolveConflicts("mine"))}>
          Overwrite with mine
        </button>
      </div>
    </Dialog>
  );
}
