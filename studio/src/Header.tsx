// The top bar: sessions, pausing, saving and opening.
import { useSignal } from "@preact/signals";
import { FileButton } from "./controls";
import { Dialog } from "./Dialog";
import { BREAK_WORDS } from "./session/breakpoints";
import { useStudio } from "./session/context";
import { theme, toggleTheme } from "./theme";
import { baseName, namesOf, seconds } from "./words";
import { guest, home, mayLeave, openFiles, opened, reopen, show } from "./workspace";

const KEYS = [
  ["P, N", "Pause or resume; make one step"],
  ["Ctrl+S, Ctrl+Z, Ctrl+Shift+Z", "Save and reload; undo; redo"],
  ["Arrows, Enter", "In the tree: move about; fold or unfold"],
  ["Alt+Up, Alt+Down", "Move the branch among its siblings"],
  ["Alt+Left, Alt+Right", "Move it out of its parent, or into the sibling above"],
  ["A, F2, Delete", "Add a node; edit its arguments; delete it"],
  ["B, /, R", "Break when the node starts; find a node; go to the running one"],
  ["+, −, 0", "Zoom in; zoom out; fit"],
  ["Arrows or WASD, R, F, T", "In the meadow: walk; let the player go; set a fire; lay a trap"],
];

function Controls() {
  const studio = useStudio();
  const world = studio.world.value;
  if (!world) return null;
  const { hit } = world;
  return (
    <>
      <span class="joined">
        <button class="pause" onClick={() => studio.togglePause()}>
          {world.isPaused ? "Resume" : "Pause"}
        </button>
        <button onClick={() => studio.step(1)}>Step</button>
      </span>
      <span class="clock" data-testid="clock">
        {seconds(world.now)}
      </span>
      {world.isPaused && (
        <span class="paused" role="status">
          {hit ? `Breakpoint for ${hit.name}: ${hit.title} ${BREAK_WORDS[hit.when]}` : "Paused"}
        </span>
      )}
    </>
  );
}

function Sessions() {
  const studio = useStudio();
  const current = guest.value?.id ?? "";
  const title = baseName(home.value?.hello.title ?? "");
  if (!guest.value && opened.value.length === 0)
    return (
      <span class="faint title" title={studio.hello.title}>
        {title}
      </span>
    );
  function onChange({ currentTarget }: { currentTarget: HTMLSelectElement }) {
    const wanted = opened.value.find(({ id }) => id === currentTarget.value);
    currentTarget.value = current;
    if (mayLeave()) studio.attempt(wanted ? reopen(wanted) : Promise.resolve(show()));
  }
  return (
    <>
      <select class="title" aria-label="Session" value={current} onChange={onChange}>
        <option value="">{title}</option>
        {opened.value.map(({ id, files, time }) => (
          <option value={id}>
            {files[0]?.name}, opened {new Date(time).toLocaleString()}
          </option>
        ))}
        {studio.tracks && <option value={current}>recording</option>}
      </select>
      {studio.tracks && <button onClick={() => show()}>Back to {title}</button>}
    </>
  );
}

function Save() {
  const studio = useStudio();
  const { changed, documents, saving } = studio.project;
  const ahead = documents.value.filter(({ isAheadOfGame }) => isAheadOfGame.value);
  const state =
    changed.value.length > 0
      ? `Not saved: ${namesOf(changed.value)}`
      : ahead.length > 0 && `Not in the game: ${namesOf(ahead)}`;
  return (
    <>
      <span class="push faint unsaved">{state}</span>
      {documents.value.length > 0 && (
        <button class={state ? "primary" : ""} onClick={() => studio.attempt(studio.save())}>
          {saving.underWay.value > 0 && studio.link.isLate.value ? "Waiting to save…" : "Save"}
        </button>
      )}
    </>
  );
}

export function Header() {
  const showsKeys = useSignal(false);
  return (
    <header class="toolbar">
      <svg class="logo" viewBox="0 0 20 20" aria-hidden="true">
        <path d="M10 6C9 2 6 1 3 2c1 3 4 4 7 4 1-3 3-5 6-4-1 3-3 4-6 4" />
        {[
          [6, 9],
          [10, 8.5],
          [14, 9],
          [7.6, 13],
          [12.4, 13],
          [10, 16.6],
        ].map(([x, y]) => (
          <circle cx={x} cy={y} r="2.3" />
        ))}
      </svg>
      <b>Bramble Studio</b>
      <Sessions />
      <Controls />
      <Save />
      <FileButton title="Open a recording, or a brain with its imports" onChoose={openFiles}>
        Open…
      </FileButton>
      <button onClick={toggleTheme}>{theme.value === "dark" ? "Light" : "Dark"}</button>
      <button onClick={() => (showsKeys.value = true)}>Keys</button>
      {showsKeys.value && (
        <Dialog title="Keys" onClose={() => (showsKeys.value = false)}>
          <table class="keys">
            {KEYS.map(([keys, meaning]) => (
              <tr>
                <th scope="row">{keys}</th>
                <td>{meaning}</td>
              </tr>
            ))}
          </table>
        </Dialog>
      )}
    </header>
  );
}
