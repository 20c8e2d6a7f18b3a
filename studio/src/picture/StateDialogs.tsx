// The dialogs that add a state and a transition.
import { useSignal } from "@preact/signals";
import { Dialog, DialogForm, useSubmit } from "../Dialog";
import { useStudio } from "../session/context";
import { targetsFrom } from "./graphs";
import { addState, addTransition } from "./stateGestures";
import { isState, type Branch } from "./tree";

const OTHER_TRIGGERS = ["after(1s)", "when(true)", "on_success", "on_failure"];

/** `near` is a state or a graph. */
export function NewState({ near, onClose }: { near: Branch; onClose: () => void }) {
  const studio = useStudio();
  const name = useSignal("");
  const { problem, submit } = useSubmit(onClose);
  const put = (owner: Branch) => submit(() => studio.edit(addState(owner.id, name.value), true));
  return (
    <Dialog title="Add a state" onClose={onClose}>
      <DialogForm problem={problem} onSubmit={() => put((isState(near) && near.above) || near)}>
        <input
          class="code wide"
          aria-label="Name"
          placeholder="Its name, and any tags: resting(busy)"
          required
          autofocus
          onInput={(event) => (name.value = event.currentTarget.value)}
        />
        <div class="toolbar bare">
          <button>{isState(near) ? `Add beside ${near.name}` : "Add"}</button>
          {isState(near) && (
            <button type="button" disabled={name.value === ""} onClick={() => put(near)}>
              Add inside {near.name}
            </button>
          )}
        </div>
      </DialogForm>
    </Dialog>
  );
}

interface TransitionProps {
  from: Branch;
  to?: string;
  onClose: () => void;
}

export function NewTransition({ from, to, onClose }: TransitionProps) {
  const studio = useStudio();
  const targets = targetsFrom(from);
  const triggers = (studio.project.compiler.drawing.value?.declarations ?? [])
    .filter(({ kind }) => kind === "event" || kind === "request")
    .map(({ name }) => `on(${name})`);
  const trigger = useSignal("");
  const target = useSignal(to ?? targets.find((name) => name !== from.name) ?? "");
  const { problem, submit } = useSubmit(onClose);
  const put = (text: string) =>
    submit(() => studio.edit(addTransition(from.id, text, target.value), true));
  return (
    <Dialog
      title={`Add a transition from ${isState(from) ? from.name : "any state"}`}
      onClose={onClose}
    >
      <DialogForm problem={problem} onSubmit={() => put(trigger.value)}>
        <div class="toolbar bare">
          <input
            class="code grow"
            aria-label="Trigger"
            placeholder="Type a trigger, or pick one below"
            required
            autofocus
            onInput={(event) => (trigger.value = event.currentTarget.value)}
          />
          →
          <select
            aria-label="Target"
            value={target.value}
            onChange={(event) => (target.value = event.currentTarget.value)}
          >
            {targets.map((name) => (
              <option value={name}>{name}</option>
            ))}
          </select>
          <button>Add</button>
        </div>
        <div class="toolbar bare">
          {[...triggers, ...OTHER_TRIGGERS].map((text) => (
            <button type="button" class="code" onClick={() => put(text)}>
              {text}
            </button>
          ))}
        </div>
      </DialogForm>
    </Dialog>
  );
}
