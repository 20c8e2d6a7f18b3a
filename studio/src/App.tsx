// The window's layout, and the keys that work everywhere.
import { useComputed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { Header } from "./Header";
import { ColonyView } from "./field/ColonyView";
import { MeadowView } from "./field/MeadowView";
import { Agents } from "./panels/Agents";
import { Crowd } from "./panels/Crowd";
import { Inspector } from "./panels/Inspector";
import { Leaves } from "./panels/Leaves";
import { Conflicts, Notices } from "./panels/Notices";
import { Problems } from "./panels/Problems";
import { hasStates } from "./picture/states";
import { StatesView } from "./picture/StatesView";
import { TreeView } from "./picture/TreeView";
import { useStudio } from "./session/context";
import type { View } from "./session/studio";
import { TextView } from "./text/TextView";
import { Timeline } from "./timeline/Timeline";

const VIEWS = {
  Tree: TreeView,
  States: StatesView,
  Text: TextView,
  Crowd,
  Meadow: MeadowView,
  Colony: ColonyView,
};

function useKeys() {
  const studio = useStudio();
  useLayoutEffect(() => {
    const { project } = studio;
    const stop = new AbortController();
    function onKey(event: KeyboardEvent) {
      const target = event.target as Element;
      const isInField = target.matches("input:not([type=checkbox], [type=range]), textarea");
      const hasOwnUndo = isInField && (target.id !== "node-head" || studio.openFields.size > 0);
      const isTyping = isInField || target.matches("select, [contenteditable]");
      const key = event.key.toLowerCase();
      const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
      if (isCommand && key === "s") studio.attempt(studio.save());
      else if (isCommand && !hasOwnUndo && (key === "z" || key === "y"))
        studio.attempt(key === "y" || event.shiftKey ? project.redo() : project.undo());
      else if (isTyping || isCommand || event.altKey || !studio.world.value) return;
      else if (key === "p") studio.togglePause();
      else if (key === "n") studio.step(1);
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKey, stop);
    return () => stop.abort();
  }, []);
}

export function App() {
  const studio = useStudio();
  const { hello, demo } = studio;
  useKeys();
  const offered: Record<View, boolean> = {
    Tree: true,
    States: useComputed(() => hasStates(studio.tree.value)).value,
    Text: hello.files.length > 0,
    Crowd: hello.hasWorld && !hello.isRehearsal,
    Meadow: demo === "Meadow",
    Colony: demo === "Colony",
  };
  const view = offered[studio.view.value] ? studio.view.value : "Tree";
  const Current = VIEWS[view];
  const Beside = demo && view !== demo && VIEWS[demo];
  return (
    <div class="studio">
      <Header />
      <div class="side">
        {Beside && (
          <div class="panel">
            <Beside />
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
        </nav>
        <Current />
        <Notices isPicture={view === "Tree" || view === "States"} />
        <Problems />
      </main>
      <Inspector />
      <Timeline />
      <Conflicts />
    </div>
  );
}
