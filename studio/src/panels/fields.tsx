// Controls for values that the game or the compiler may refuse.
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useStudio } from "../session/context";
import type { Typed } from "../session/protocol";

/** It ends once the value on show is the new one, and fails if that was refused. */
export type Commit<T> = (value: T) => Promise<unknown>;

interface TextProps {
  id?: string;
  label: string;
  value: string;
  placeholder?: string;
  /** It edits the brain's text, so saving takes what is being typed. */
  isSource?: boolean;
  onCommit: Commit<string>;
}

/**
 * Follows `value`, except while it is being typed in. Enter or leaving commits, to whatever it was
 * about when the typing began; Escape gives up. Text that is refused stays, with the reason.
 */
export function TextField({
  id,
  label,
  value,
  placeholder,
  isSource = false,
  onCommit,
}: TextProps) {
  const studio = useStudio();
  const typed = useSignal<{ text: string; onCommit: Commit<string> } | undefined>(undefined);
  const problem = useSignal("");
  const field = useMemo(() => {
    let sent: { text: string; work: Promise<unknown> } | undefined;
    let isMounted = true;
    const self = {
      isSource,
      close() {
        [typed.value, problem.value, sent] = [undefined, "", undefined];
        studio.openFields.delete(self);
      },
      commit(): Promise<unknown> {
        if (!typed.value) return Promise.resolve();
        const { text, onCommit } = typed.value;
        if (sent?.text === text) return sent.work;
        const work = onCommit(text).then(
          () => typed.value?.text === text && self.close(),
          (error: Error) => {
            sent = undefined;
            if (isMounted) problem.value = error.message;
            else studio.say(`\`${text}\` was not taken. ${error.message}`, true);
            throw error;
          },
        );
        sent = { text, work };
        return work;
      },
      unmount() {
        isMounted = false;
        self
          .commit()
          .finally(() => self.close())
          .catch(() => undefined);
      },
    };
    return self;
  }, []);
  useEffect(() => () => field.unmount(), []);

  // The field itself shows a failure.
  const commit = () => void field.commit().catch(() => undefined);
  const text = typed.value?.text ?? value;
  const props = {
    id,
    placeholder,
    class: "code",
    "aria-label": label,
    "aria-invalid": problem.value !== "",
    spellcheck: false,
    value: text,
    onBlur: commit,
    onInput({ currentTarget }: { currentTarget: { value: string } }) {
      typed.value = { onCommit, ...typed.value, text: currentTarget.value };
      studio.openFields.add(field);
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.key === "Escape") field.close();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      commit();
    },
  };
  return (
    <span class="text-field">
      {isSource ? (
        <textarea
          {...props}
          rows={text
            .split("\n")
            .reduce((rows, line) => rows + Math.ceil((line.length + 1) / 32), 0)}
        />
      ) : (
        <input {...props} />
      )}
      {problem.value && <small class="error">{problem}</small>}
    </span>
  );
}

/** Shows the value that was last asked for until the game answers, so that two clicks cancel out. */
export function usePending<T>(value: T, onCommit: Commit<T>) {
  const studio = useStudio();
  const pending = useSignal<{ value: T } | undefined>(undefined);
  const latest = useRef(value);
  latest.current = value;
  return {
    shown: pending.value ? pending.value.value : value,
    change: (next: (old: T) => T): void => {
      const own = { value: next(pending.value ? pending.value.value : latest.current) };
      pending.value = own;
      studio.attempt(
        onCommit(own.value)
          .then(() => (latest.current = own.value))
          .finally(() => pending.value === own && (pending.value = undefined)),
      );
    },
  };
}

interface ValueProps {
  of: Typed;
  value: string;
  onCommit: Commit<string>;
}

/** The control that suits a type. Values are text, as the protocol has them. */
export function ValueField({ of, value, onCommit }: ValueProps) {
  const { shown, change } = usePending(value, onCommit);
  if (of.members) {
    return (
      <select
        aria-label={of.name}
        value={shown}
        onChange={({ currentTarget }) => change(() => currentTarget.value)}
      >
        {of.members.map((member) => (
          <option value={member}>{member}</option>
        ))}
      </select>
    );
  }
  if (of.type !== "bool") return <TextField label={of.name} value={value} onCommit={onCommit} />;
  return (
    <button
      class="switch"
      role="switch"
      aria-label={of.name}
      aria-checked={shown === "true"}
      onClick={() => change((old) => String(old !== "true"))}
    >
      {shown}
    </button>
  );
}
