import { useStudio } from "./session/context";

export function UndoButtons() {
  const studio = useStudio();
  const { undo, redo, history } = studio.project;
  return (
    <span class="joined">
      <button disabled={!history.canUndo.value} onClick={() => studio.attempt(undo())}>
        Undo
      </button>
      <button disabled={!history.canRedo.value} onClick={() => studio.attempt(redo())}>
        Redo
      </button>
    </span>
  );
}
