// An agent's variables and locals, and the events that can be posted to it.
import { useSignal } from "@preact/signals";
import { exampleOf } from "../picture/Palette";
import { useStudio } from "../session/context";
import type { Declaration, Replies } from "../session/protocol";
import { ValueField } from "./fields";

function EventForm({ event, agent }: { event: Declaration; agent: string }) {
  const studio = useStudio();
  const data = useSignal(
    event.params.map((field) => (field.type === "string" ? "" : exampleOf(field))),
  );
  const post = async () => {
    const lines = data.value.map((value) => `${value}\n`).join("");
    await studio.link.ask("post", [agent, event.name], lines);
    studio.say(`Posted ${event.name}.`);
  };
  return (
    <>
      <div>
        <code>{event.name}</code>
        <button aria-label={`Post ${event.name}`} onClick={() => studio.attempt(post())}>
          Post
        </button>
      </div>
      {event.params.map((field, index) => (
        <div>
          <code class="faint">.{field.name}</code>
          <ValueField
            of={field}
            value={data.value[index] ?? ""}
            onCommit={(text) => Promise.resolve((data.value = data.value.with(index, text)))}
          />
        </div>
      ))}
    </>
  );
}

export function Variables({ id, agent }: { id: string; agent: Replies["agent"] }) {
  const studio = useStudio();
  const { declarations, locals } = agent;
  const variables = declarations
    .filter(({ kind }) => kind === "var")
    .sort((a, b) => Number(b.scope === "agent") - Number(a.scope === "agent"));
  const events = declarations.filter(({ kind }) => kind === "event");
  return (
    <>
      {variables.length + locals.length > 0 && (
        <section class="fields">
          <h2>
            Variables{" "}
            {studio.at.value !== undefined && <span class="faint push">as they are now</span>}
          </h2>
          {variables.map((variable) => (
            <div key={variable.name}>
              <span>
                <code>{variable.name}</code>{" "}
                {variable.scope !== "agent" && <span class="chip">{variable.scope}</span>}
              </span>
              <ValueField
                of={variable}
                value={variable.value ?? ""}
                onCommit={(text) => studio.command("set", [id, variable.name], text)}
              />
            </div>
          ))}
          {locals.map((local) => (
            <div key={`${local.key} ${local.name}`}>
              <span>
                <code>{local.name}</code> <span class="chip">in {local.owner}</span>
              </span>
              {local.value === undefined ? (
                <span class="faint">not running</span>
              ) : (
                <ValueField
                  of={local}
                  value={local.value}
                  onCommit={(text) => studio.command("local", [id, local.key, local.name], text)}
                />
              )}
            </div>
          ))}
        </section>
      )}
      {events.length > 0 && (
        <section class="fields">
          <h2>Events</h2>
          {events.map((event) => (
            <EventForm key={JSON.stringify(event)} event={event} agent={id} />
          ))}
        </section>
      )}
    </>
  );
}
