// Pausing at the chosen node, and forcing its result.
import { useSignal } from "@preact/signals";
import {
  BREAK_WORDS,
  breakpointsAt,
  hasBreakpoint,
  setBreakpoint,
  type Wanted,
} from "../session/breakpoints";
import { useStudio } from "../session/context";
import { ANY_AGENT, type BreakOn } from "../session/protocol";
import { TextField, usePending } from "./fields";

interface Subject {
  nodeKey: string;
  agent: string;
}

function Box({ point, condition }: { point: Wanted; condition: () => string }) {
  const studio = useStudio();
  const { shown, change } = usePending(hasBreakpoint(studio, point), (isOn) =>
    setBreakpoint(studio, point, isOn, condition()),
  );
  const who = point.agent === ANY_AGENT ? "any" : "this";
  return (
    <input
      type="checkbox"
      aria-label={`Pause when it ${BREAK_WORDS[point.when]}, for ${who} agent`}
      checked={shown}
      onChange={() => change((isOn) => !isOn)}
    />
  );
}

function Table({ nodeKey: key, agent }: Subject) {
  const studio = useStudio();
  const own = breakpointsAt(studio, key);
  const waiting = useSignal("");
  const condition = () => breakpointsAt(studio, key)[0]?.condition ?? waiting.value;
  async function setCondition(text: string) {
    const points = breakpointsAt(studio, key);
    if (points.length === 0) waiting.value = text;
    await Promise.all(points.map((point) => setBreakpoint(studio, point, true, text)));
    waiting.value = text;
  }
  return (
    <>
      <table class="breaks">
        <thead>
          <tr>
            <td>Pause when it</td>
            <th>this agent</th>
            <th>any</th>
          </tr>
        </thead>
        <tbody>
          {(Object.keys(BREAK_WORDS) as BreakOn[]).map((when) => (
            <tr>
              <th scope="row">{BREAK_WORDS[when]}</th>
              {[agent, ANY_AGENT].map((who) => (
                <td>
                  <Box point={{ key, when, agent: who }} condition={condition} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <TextField
        label="Only if"
        placeholder="Only if, such as health < 3"
        value={own[0]?.condition ?? waiting.value}
        onCommit={setCondition}
      />
    </>
  );
}

export function Breakpoints({ nodeKey, agent }: Partial<Subject> & { agent: string }) {
  const studio = useStudio();
  const all = studio.world.value?.breakpoints ?? [];
  const clear = () => Promise.all(all.map((point) => setBreakpoint(studio, point, false)));
  if (!nodeKey && all.length === 0) return null;
  return (
    <section>
      <h2>
        Breakpoints{" "}
        {all.length > 0 && (
          <button class="plain link push" onClick={() => studio.attempt(clear())}>
            Clear all ({all.length})
          </button>
        )}
      </h2>
      {nodeKey && <Table key={nodeKey} nodeKey={nodeKey} agent={agent} />}
    </section>
  );
}

export function Force({ nodeKey, agent }: Subject) {
  const studio = useStudio();
  const forced = studio.world.value?.forces.find(
    (force) => force.key === nodeKey && force.agent === agent,
  );
  return (
    <section>
      <h2>
        Force
        <span class="joined push">
          {["none", "success", "failure"].map((result) => (
            <button
              aria-label={`Force ${result}`}
              aria-pressed={result === (forced?.result ?? "none")}
              onClick={() => studio.attempt(studio.command("force", [agent, nodeKey, result]))}
            >
              {result}
            </button>
          ))}
        </span>
      </h2>
    </section>
  );
}
