import { redo, undo } from "@codemirror/commands";
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Dialog } from "./Dialog";
import { MeadowView } from "./meadow/MeadowView";
import { Agents } from "./panels/Agents";
import { Crowd } from "./panels/Crowd";
import { BREAK_WORDS, Inspector } from "./panels/Inspector";
import { Leaves } from "./panels/Leaves";
import { Timeline } from "./panels/Timeline";
import { hasStates } from "./picture/states";
import { StatesView } from "./picture/StatesView";
import { TreeView } from "./picture/TreeView";
import { seconds, useStudio, type View } from "./session/studio";
import { TextView } from "./text/TextView";
import { theme, toggleTheme } from "./theme";

const VIEWS = { Tree: TreeView, States: StatesView, Text: TextView, Crowd, Meadow: MeadowView };
const NOTICE_MS = 6000;
const KEYS = [
  ["P, N", "Pause or resume; make one step"],
  ["Ctrl+S, Ctrl+Z, Ctrl+Shift+Z", "Save and reload; undo; redo"],
  ["Arrows, Enter", "In the tree: move about; fold or unfold"],
  ["Alt+Up, Alt+Down", "Move the branch among its siblings"],
  ["Alt+Left, Alt+Right", "Move it out of its parent, or into the sibling above"],
  ["A, F2, Delete", "Add a node; edit its arguments; delete it"],
  ["B, /, R", "Break when the node is entered; find a node; go to the running one"],
  ["+, −, 0", "Zoom in; zoom out; fit"],
  ["Arrows or WASD, F, T", "In the meadow: walk; set a fire; lay a trap"],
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
          {hit
            ? `Breakpoint: ${studio.tree.value.byKey.get(hit.key)?.title ?? "the node"} ${BREAK_WORDS[hit.when]}`
            : "Paused"}
        </span>
      )}
    </>
  );
}

function Header({ onOpen }: { onOpen: (files: File[]) => void }) {
  const studio = useStudio();
  const showsKeys = useSignal(false);
  const changed = studio.documents.changed.value;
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
      <span class="faint title" title={studio.hello.title}>
        {studio.hello.title.split("/").at(-1)}
      </span>
      <Controls />
      <span class="push faint">
        {changed.length > 0 &&
          `${changed.some(({ isChanged }) => isChanged.value) ? "Not saved" : "Changed on disk; save to reload"}: ${changed.map(({ name }) => name).join(", ")}`}
      </span>
      {studio.documents.all.value.length > 0 && (
        <button
          class="primary"
          disabled={changed.length === 0}
          onClick={() => studio.attempt(studio.documents.save())}
        >
          Save
        </button>
      )}
      <label class="button" title="Open a recording, or a brain with its imports">
        Open…
        <input
          type="file"
          multiple
          onChange={({ currentTarget }) => {
            onOpen([...(currentTarget.files ?? [])]);
            currentTarget.value = "";
          }}
        />
      </label>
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

function Notices() {
  const studio = useStudio();
  const { notice, failure, documents } = studio;
  useSignalEffect(() => {
    const timer = notice.value && setTimeout(() => (notice.value = undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  });
  const conflicts = documents.conflicts.value;
  return (
    <>
      <div class="notices" role="alert">
        {failure.value && (
          <p class="problem">{failure} Unsaved text can still be downloaded from the Text view.</p>
        )}
        {notice.value && !failure.value && (
          <p class={notice.value.isProblem ? "problem" : ""}>{notice.value.text}</p>
        )}
      </div>
      {conflicts.length > 0 && (
        <Dialog title="Changed on disk" onClose={() => (documents.conflicts.value = [])}>
          <p>
            Something else has changed {conflicts.map(({ name }) => name).join(" and ")} since
            Studio read it. Nothing has been saved.
          </p>
          <div class="toolbar bare">
            <button onClick={() => (documents.conflicts.value = [])}>Cancel</button>
            <button onClick={() => studio.attempt(documents.settleConflicts("theirs"))}>
              Load theirs
            </button>
            <button onClick={() => studio.attempt(documents.settleConflicts("mine"))}>
              Overwrite with mine
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

function StepErrors() {
  const { stepError, postsLost = 0 } = useStudio().world.value ?? {};
  if (!stepError && postsLost === 0) return null;
  return (
    <p class="toolbar error" data-testid="step-errors">
      {stepError && <span>{stepError}</span>}
      {postsLost > 0 && <span>Posts that found no room: {postsLost}</span>}
    </p>
  );
}

function useWindowEvents() {
  const studio = useStudio();
  useEffect(() => {
    const { documents } = studio;
    const stop = new AbortController();
    addEventListener(
      "keydown",
      (event) => {
        const isTyping = (event.target as Element).matches(
          "input:not([type=checkbox], [type=range]), select, [contenteditable]",
        );
        const key = event.key.toLowerCase();
        const isCommand = event.ctrlKey || event.metaKey;
        if (isCommand && key === "s") studio.attempt(documents.save());
        else if (isTyping || event.altKey) return;
        else if (isCommand && key === "z") documents.shown.value?.run(event.shiftKey ? redo : undo);
        else if (!isCommand && key === "p" && studio.world.value) studio.togglePause();
        else if (!isCommand && key === "n" && studio.world.value) studio.step(1);
        else return;
        event.preventDefault();
      },
      stop,
    );
    addEventListener("focus", () => studio.attempt(documents.reread()), stop);
    addEventListener(
      "beforeunload",
      (event) => documents.changed.value.length > 0 && event.preventDefault(),
      stop,
    );
    return () => stop.abort();
  }, []);
}

export function App({ onOpen }: { onOpen: (files: File[]) => void }) {
  const studio = useStudio();
  const { hello, documents, isMeadow } = studio;
  useWindowEvents();
  const offered: Record<View, boolean> = {
    Tree: true,
    States: useComputed(() => hasStates(studio.tree.value)).value,
    Text: hello.files.length > 0,
    Crowd: hello.hasWorld && !hello.isRehearsal,
    Meadow: isMeadow,
  };
  const view = offered[studio.view.value] ? studio.view.value : "Tree";
  const Current = VIEWS[view];
  const errors = documents.diagnostics.value.filter(({ severity }) => severity === "error").length;
  return (
    <div class="studio">
      <Header onOpen={onOpen} />
      <div class="side">
        {isMeadow && view !== "Meadow" && (
          <div class="panel">
            <MeadowView />
          </div>
        )}
        {hello.isRehearsal && <Leaves />}
        <Agents />
      </div>
      <main class="panel">
        <nav class="tabs" aria-label="Views">
          {(Object.keys(VIEWS) as View[])
            .filter((name) => offered[name])
            .map((name) => (
              <button
                class="plain"
                aria-current={name === view}
                onClick={() => (studio.view.value = name)}
              >
                {name}
              </button>
            ))}
          {errors > 0 && (
            <span class="error push">
              {errors === 1 ? "1 error" : `${errors} errors`} in the text
            </span>
          )}
        </nav>
        <StepErrors />
        <Current />
      </main>
      <Inspector />
      <Timeline />
      <Notices />
    </div>
  );
}
