// The dialog that adds a node.
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Dialog, DialogForm, useSubmit } from "../Dialog";
import type { Declaration, Typed } from "../session/protocol";
import { useStudio } from "../session/context";
import { opensAlways, withPlaceholder, type Place } from "../text/edits";
import { add, wrap } from "./gestures";
import type { Branch } from "./tree";

const NODE_KINDS = [
  "task",
  "action",
  "condition",
  "request",
  "tree",
  "graph",
  "composite",
  "decorator",
  "leaf",
];
const EXAMPLES: Record<string, string> = {
  bool: "true",
  string: '""',
  vec3: "vec3(0, 0, 0)",
  entity: "none",
  duration: "1s",
};

export const exampleOf = ({ type, members }: Typed) => members?.[0] ?? EXAMPLES[type] ?? "1";

function entryFor({ name, kind, params }: Declaration) {
  const args = params
    .filter((param) => !param.isOptional)
    .map((param) => `${param.name}: ${exampleOf(param)}`);
  const doc = params.map((param) => `${param.name}: ${param.type}`).join(", ");
  return { name, kind, doc, example: args.length > 0 ? `${name}(${args.join(", ")})` : name };
}

export function Palette({ beside, onClose }: { beside: Branch; onClose: () => void }) {
  const studio = useStudio();
  const drawn = studio.project.compiler.drawing.value;
  const text = useSignal("");
  const { problem, submit } = useSubmit(onClose);
  const input = useRef<HTMLInputElement>(null);
  const own = (drawn?.declarations ?? [])
    .filter(({ name }) => name !== drawn?.subject.name)
    .map(entryFor);
  const builtins = studio.project.builtins.map((builtin) => ({
    ...builtin,
    example: builtin.example.replace(/ \{.*/, ""),
  }));
  const entries = [...own.reverse(), ...builtins].filter(
    ({ kind, example }) => NODE_KINDS.includes(kind) || opensAlways(example),
  );
  const word = /^[^\s(]*/.exec(text.value)?.[0] ?? "";
  const takesChildren = entries.some(
    ({ name, kind }) => name === word && (kind === "composite" || kind === "decorator"),
  );
  const item = beside.span?.item;

  function put(place: Place | "around") {
    const node =
      (takesChildren || opensAlways(text.value)) && !text.value.trimEnd().endsWith("}")
        ? withPlaceholder(text.value)
        : text.value;
    const gesture = place === "around" ? wrap(beside.id, text.value) : add(beside.id, place, node);
    submit(() => studio.edit(gesture, true));
  }

  const button = (place: Place | "around", isPossible = true) => (
    <button type="button" disabled={!isPossible || word === ""} onClick={() => put(place)}>
      {place}
    </button>
  );
  return (
    <Dialog title="Add a node" onClose={onClose}>
      <DialogForm problem={problem} onSubmit={() => word !== "" && put("after")}>
        <input
          ref={input}
          class="code wide"
          aria-label="New node"
          placeholder="Type a node, or pick one below"
          value={text}
          autofocus
          onInput={(event) => {
            text.value = event.currentTarget.value;
            problem.value = "";
          }}
        />
        <div class="toolbar bare">
          Put it {button("before")} {button("after")}{" "}
          {button("inside", !item || item.open !== undefined || item.keyword === "state")}{" "}
          {button("around", takesChildren)} <b>{beside.title}</b>
        </div>
      </DialogForm>
      <ul class="palette" aria-label="Palette">
        {entries
          .filter(({ name }) => name.includes(word))
          .map(({ name, kind, doc, example }) => (
            <li>
              <button
                class="plain"
                onClick={() => {
                  text.value = example;
                  input.current?.focus();
                }}
              >
                <b>{name}</b> <span class="chip">{kind}</span> <span class="faint">{doc}</span>
              </button>
            </li>
          ))}
      </ul>
    </Dialog>
  );
}
