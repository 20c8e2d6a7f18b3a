// The engine counts who is thrashing, and goes on counting while another view is on show.
import { useSignal } from "@preact/signals";
import { fullTitle } from "../picture/tree";
import { useRepeat, useStudio } from "../session/context";
import { unlessRefused } from "../session/link";
import type { Replies, Spot } from "../session/protocol";
import { counted } from "../words";

/** bench/studio.c asks at the same rate. */
const COUNT_MS = 1000;

export function Thrashing() {
  const studio = useStudio();
  const { link } = studio;
  const found = useSignal<Replies["thrashers"]>({ agents: 0, tasks: [], listed: [] });
  const causes = useSignal<Record<string, string | undefined>>({});
  useRepeat(COUNT_MS, async () => {
    found.value = await link.ask("thrashers");
    const latest = found.value.listed.map(async ({ agent }) => {
      const spells = (await unlessRefused(link.ask("thrash", [agent])))?.spells ?? [];
      return [agent, spells.sort((a, b) => b.to - a.to)[0]?.text] as const;
    });
    causes.value = Object.fromEntries(await Promise.all(latest));
  }, []);
  const { agents, tasks, listed } = found.value;
  const treeName = (tree: number) => studio.world.peek()?.trees.find(({ id }) => id === tree)?.name;
  function titleOf({ tree, key, title }: Spot) {
    const isShown = tree === studio.watch.agent.peek()?.tree;
    const branch = isShown ? studio.watch.latestTree.value.byKey.get(key) : undefined;
    return branch ? fullTitle(branch) : title;
  }
  return (
    <section class="thrashing">
      <h2>
        Who is thrashing{" "}
        <span class="faint" data-testid="thrashers">
          {agents > 0 ? counted(agents, "agent") : "no one"}
        </span>
      </h2>
      {tasks.map((task) => (
        <p>
          <span class="chip">{treeName(task.tree)}</span> <code>{titleOf(task)}</code> keeps being
          interrupted in {counted(task.agents, "agent")}
        </p>
      ))}
      <ul aria-label="Thrashing">
        {listed.map((one) => (
          <li key={one.agent}>
            <button class="plain link" onClick={() => studio.showInTree(one.agent, one.key)}>
              {one.name}
            </button>{" "}
            {causes.value[one.agent] ?? (
              <span class="faint">
                {one.title} was interrupted {one.count} times. Watching for the cause…
              </span>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
