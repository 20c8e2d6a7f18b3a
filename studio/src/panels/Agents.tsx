// The agent list. Only the rows on show are asked for, so its cost does not follow the crowd's size.
import { useComputed, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useSize } from "../dom";
import type { AgentRow, Replies } from "../session/protocol";
import { useRepeat, useStudio } from "../session/context";
import { update } from "../update";

const ROW = 26;
const MAX_MATCHES = 200;
const ROWS_MS = 200;
/** Finding the matches takes a walk through the whole world. */
const MATCHES_MS = 1500;
/** Browsers cut an element off at a height not far above this. */
const MAX_HEIGHT = 8e6;

export function Agents() {
  const studio = useStudio();
  const { ref, size } = useSize<HTMLDivElement>();
  const query = useSignal("");
  const scrolled = useSignal(0);
  const fetched = useSignal({ filter: "", first: 0, rows: [] as AgentRow[] });
  const population = useComputed(() => studio.world.value?.agents ?? 0).value;

  const filter = query.value.trim();
  const found = fetched.value.filter === filter ? fetched.value.rows : [];
  const listed =
    studio.tracks?.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())) ??
    (filter ? found : undefined);
  const total = listed?.length ?? population;
  const room = size.value.height;
  const height = Math.min(total * ROW, MAX_HEIGHT);
  const scrollScale = height > room ? (total * ROW - room) / (height - room) : 1;
  const offset = scrolled.value * scrollScale;
  const first = Math.floor(offset / ROW);
  const count = Math.min(Math.ceil(room / ROW) + 2, MAX_MATCHES);

  useRepeat(
    filter ? MATCHES_MS : 2 * ROWS_MS,
    async (isCurrent) => {
      if (studio.tracks) return;
      const rows: AgentRow[] = [];
      const wanted = filter ? MAX_MATCHES : count;
      for (
        let next: number | undefined = filter ? 0 : first;
        next !== undefined && rows.length < wanted && isCurrent();
      ) {
        const page: Replies["agents"] = await studio.link.ask(
          "agents",
          [next, wanted - rows.length],
          filter,
        );
        rows.push(...page.agents);
        next = page.next;
      }
      if (isCurrent()) update(fetched, { filter, first: filter ? 0 : first, rows });
    },
    [filter, filter ? 0 : first, count],
  );

  const start = listed ? first : fetched.value.first;
  const rows = listed?.slice(first, first + count) ?? found;

  const shownIds = filter && !studio.tracks ? rows.map(({ id }) => id) : [];
  useRepeat(
    ROWS_MS,
    async (isCurrent) => {
      if (shownIds.length === 0) return;
      const { agents } = await studio.link.ask("rows", shownIds);
      const fresh = (row: AgentRow) => agents.find(({ id }) => id === row.id) ?? row;
      if (isCurrent()) update(fetched, { ...fetched.peek(), rows: fetched.peek().rows.map(fresh) });
    },
    [shownIds.join()],
  );

  const chosen = studio.agentId.value;
  async function revealChosen(id: string) {
    const place = listed
      ? listed.findIndex((row) => row.id === id)
      : (await studio.link.ask("place", [id])).place;
    const top = place * ROW - (ref.current?.scrollTop ?? 0) * scrollScale;
    if (id === studio.agentId.peek() && place >= 0 && (top < 0 || top > room - ROW))
      ref.current?.scrollTo(0, (place * ROW - room / 3) / scrollScale);
  }
  useEffect(() => {
    // Notices reports a game that has ended.
    if (chosen !== undefined && room > 0) revealChosen(chosen).catch(() => undefined);
  }, [chosen, room > 0, filter === ""]);

  function onKey(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const place = rows.findIndex(({ id }) => id === studio.agentId.value) + step;
    const row = rows[Math.max(place, 0)];
    if (row) studio.choose(row.id);
    const top = (start + place) * ROW - offset;
    if (top < ROW || top > room - 2 * ROW) ref.current?.scrollBy(0, (step * ROW) / scrollScale);
  }

  return (
    <section class="panel agents">
      <div class="toolbar">
        <h2>Agents</h2>
        <span class="faint">
          {filter && total === MAX_MATCHES ? `first ${total}` : total.toLocaleString("en")}
        </span>
        <input
          class="push"
          type="search"
          aria-label="Find an agent"
          placeholder="Name or tree"
          value={query}
          onInput={(event) => {
            query.value = event.currentTarget.value;
            ref.current?.scrollTo(0, 0);
          }}
        />
      </div>
      <div
        ref={ref}
        class="rows"
        role="listbox"
        aria-label="Agents"
        tabIndex={0}
        aria-activedescendant={`agent-${studio.agentId.value}`}
        onScroll={(event) => (scrolled.value = event.currentTarget.scrollTop)}
        onKeyDown={onKey}
      >
        <div style={{ height: `${height}px` }}>
          {rows.map(({ id, name, doing }, place) => (
            <div
              key={id}
              id={`agent-${id}`}
              role="option"
              aria-selected={id === studio.agentId.value}
              onClick={() => studio.choose(id)}
              style={{
                top: `${(start + place) * ROW - offset + scrolled.value}px`,
                height: `${ROW}px`,
              }}
            >
              <span>{name}</span> <code class="faint">{doing === "" ? "–" : doing}</code>
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}
