// A modal dialog, and the form of one that makes an edit.
import { useSignal, type Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** For a dialog that makes one change and closes: pressing again meanwhile does nothing. */
export function useSubmit(onDone: () => void): {
  problem: Signal<string>;
  submit: (work: () => Promise<unknown>) => void;
} {
  const problem = useSignal("");
  const isTaken = useRef(false);
  function submit(work: () => Promise<unknown>) {
    if (isTaken.current) return;
    isTaken.current = true;
    work().then(onDone, (error: Error) => {
      isTaken.current = false;
      problem.value = error.message;
    });
  }
  return { problem, submit };
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const [dialog, opener] = [ref.current, document.activeElement];
    dialog?.showModal();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={ref} aria-label={title} onCancel={onClose}>
      <h2>{title}</h2>
      {children}
      <button class="plain close" aria-label="Close" onClick={onClose}>
        ✕
      </button>
    </dialog>
  );
}

interface FormProps {
  /** From `useSubmit`. */
  problem: Signal<string>;
  onSubmit: () => void;
  children: ComponentChildren;
}

export function DialogForm({ problem, onSubmit, children }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
      <p class="error" role="alert">
        {problem}
      </p>
    </form>
  );
}
