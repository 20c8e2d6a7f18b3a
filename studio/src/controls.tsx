// Small controls that several views share.
import type { ComponentChildren } from "preact";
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

interface FileProps {
  title: string;
  accept?: string;
  onChoose: (files: File[]) => Promise<unknown>;
  children: ComponentChildren;
}

export function FileButton({ title, accept, onChoose, children }: FileProps) {
  const studio = useStudio();
  return (
    <label class="button" title={title}>
      {children}
      <input
        type="file"
        accept={accept}
        multiple
        onChange={({ currentTarget }) => {
          studio.attempt(onChoose([...(currentTarget.files ?? [])]));
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

/** `share` is from 0 to 1. */
export function Bar({ share }: { share: number }) {
  return (
    <span class="bar">
      <i style={{ width: `${share * 100}%` }} />
    </span>
  );
}
