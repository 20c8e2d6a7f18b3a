// Everyone who runs the chosen agent's tree. The game is asked a page at a time.
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Bar } from "../controls";
import type { Link } from "../session/link";
import { useRepeat, useStudio } from "../session/context";
import type { Replies, Tally, Wakeful } from "../session/protocol";
import { counted } from "../words";
import { Thrashing } from "./Thrashing";

const STOPPED = "stopped";
const MAX_ROWS = 300;

interface Census {
  agents: number;
  /** By key, and those that the game has stopped. */
  running: Map<string, Tally>;
}

const percent = (share: number) =>
  `${share > 0 && share < 0.005 ? "<1" : Math.round(share * 100)}%`;

async function takeCensus(link: Link, tree: number, isCurrent: () => boolean) {
  const census: Census = { agents: 0, running: new Map() };
  for (let next: number | undefined = 0; next !== undefined && isCurrent();) {
    const page: Replies["crowd"] = await link.ask("crowd", [tree, next]);
    census.agents += page.agents;
    for (const { key, agents, example } of [...page.running, { ...page.stopped, key: STOPPED }]) {
      if (agents === 0) continue;
      census.running.set(key, { example, agents: agents + (census.running.get(key)?.agents ?? 0) });
    }
    next = page.next;
  }
  return census;
}

function Branches({ tree }: { tree: number }) {
  const studio = useStudio();
  const census = useSignal<Census>({ agents: 0, running: new Map() });
  const spent = useRef({
    began: studio.world.peek()?.now ?? 0,
    total: 0,
    byKey: new Map<string, number>(),
  }).current;
  useRepeat(
    500,
    async (isCurrent) => {
      const taken = await takeCensus(studio.link, tree, isCurrent);
      const elapsed = (studio.world.peek()?.now ?? 0) - spent.began - spent.total;
      spent.total += elapsed;
      for (const [key, { agents }] of taken.running)
        spent.byKey.set(key, (spent.byKey.get(key) ?? 0) + (elapsed * agents) / taken.agents);
      census.value = taken;
    },
    [],
  );

  const { agents, running } = census.value;
  const { all } = studio.watch.latestTree.value;
  const rows = [
    ...all
      .filter(({ id, above }) => above && (all.length <= MAX_ROWS || spent.byKey.has(id)))
      .slice(0, MAX_ROWS),
    { id: STOPPED, depth: 1, title: "Stopped by the game", detail: "" },
  ];
  return (
    <section>
      <h2>
        Where they are{" "}
        <span class="faint">
          {counted(agents, "agent")} of {studio.liveTree.value?.name}
        </span>
      </h2>
      <table aria-label="Branches">
        <thead>
          <tr>
            <th>Branch</th>
            <th colSpan={2}>Agents in it now</th>
            <th colSpan={2}>Share of the last {Math.round(spent.total / 1e6)} s</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id: key, depth, title, detail }) => {
            const here = running.get(key);
            const share = (spent.byKey.get(key) ?? 0) / (spent.total || 1);
            return (
              <tr key={key}>
                <th scope="row" style={{ paddingLeft: `${Math.min(depth - 1, 12) * 14}px` }}>
                  <button
                    class="plain"
                    disabled={!here}
                    title="Show one of them"
                    onClick={() => studio.showInTree(here?.example ?? "", key)}
                  >
                    <b>{title}</b> <span class="faint">{detail}</span>
                  </button>
                </th>
                <td class="number">{(here?.agents ?? 0).toLocaleString("en")}</td>
                <td>
                  <Bar share={(here?.agents ?? 0) / (agents || 1)} />
                </td>
                <td class="number">{percent(share)}</td>
                <td>
                  <Bar share={share} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}

function Cost() {
  const studio = useStudio();
  const wakeful = useSignal<Wakeful[]>([]);
  const world = studio.world.value;
  useRepeat(3000, async () => (wakeful.value = (await studio.link.ask("wakeful")).wakeful), []);
  return (
    <section>
      <h2>
        What keeps them awake{" "}
        <span class="faint">
          the latest step visited {world?.visited.toLocaleString("en")} of{" "}
          {world?.agents.toLocaleString("en")}
        </span>
      </h2>
      <table aria-label="What keeps them awake">
        <tbody>
          {wakeful.value.slice(0, 8).map(({ tree, text, reason, period, agents }) => (
            <tr>
              <th scope="row" title={text}>
                <span class="chip">{world?.trees.find(({ id }) => id === tree)?.name}</span>{" "}
                <code>{text}</code>
              </th>
              <td class="number">{agents.toLocaleString("en")}</td>
              <td class="reason">
                {period ? `every ${period / 1000} ms` : "every step"}: {reason}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function Crowd() {
  const { agent, latest } = useStudio().watch;
  const tree = agent.value?.tree;
  return (
    <div class="crowd">
      <Thrashing />
      {tree !== undefined && <Branches key={`${tree} ${latest.value.shape}`} tree={tree} />}
      <Cost />
    </div>
  );
}
