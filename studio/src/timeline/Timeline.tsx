// The chosen agent's past, as lanes and a log.
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { followDrag } from "../dom";
import { download, fromBase64 } from "../files";
import { groupBy } from "../groupBy";
import { GLYPHS, fullTitle } from "../picture/tree";
import { useStudio } from "../session/context";
import type { Mark } from "../session/protocol";
import { seconds } from "../words";
import { MakeTest, type TimeRange } from "./MakeTest";
import { Plot, seriesOf, shortened, valueAt } from "./plots";

const SPANS = { "1 s": 1e6, "5 s": 5e6, "20 s": 20e6, "1 min": 60e6, all: Infinity };
const TICKS = [0.1e6, 0.5e6, 1e6, 2e6, 5e6, 10e6, 30e6];
const LOG_LINES = 40;
const MAX_LANES = 60;
const MARK_GLYPHS: Record<Mark["kind"], string> = {
  event: "◆",
  write: "✎",
  node: "·",
  stop: "■",
  start: "▶\uFE0E",
  pause: "‖",
  resume: "▷",
  remove: "✕",
};

export function Timeline() {
  const studio = useStudio();
  const span = useSignal(studio.tracks ? Infinity : SPANS["20 s"]);
  const picked = useSignal<(TimeRange & { id?: string }) | undefined>(undefined);
  const lastStart = useRef(0);
  const { watch } = studio;
  const [frame, past, tree] = [watch.frame.value, watch.past.value, watch.latestTree.value];
  const { runs, marks } = past;
  if (!frame) return <section class="panel timeline" />;

  const now = Math.min(Math.max(studio.at.value ?? frame.to, frame.from), frame.to);
  const width = Math.max(Number.isFinite(span.value) ? span.value : frame.to - frame.from, 1);
  // The lanes stay still while the cursor is within them.
  const isInSight = now >= lastStart.current && now <= lastStart.current + width;
  const wanted =
    studio.at.value === undefined ? now : isInSight ? lastStart.current : now - width / 2;
  const start = Math.max(frame.from, Math.min(frame.to - width, wanted));
  lastStart.current = start;
  const percent = (time: number) => (100 * (Math.max(time, start) - start)) / width;

  const tick = TICKS.find((length) => width / length <= 8) ?? Math.ceil(width / 8 / 60e6) * 60e6;
  const ticks = Array.from(
    { length: Math.floor(width / tick) + 1 },
    (_, count) => (Math.ceil(start / tick) + count) * tick,
  );

  const lanes = groupBy(
    runs.filter(({ from, to }) => to >= start && from <= start + width),
    ({ key }) => key,
  );
  const laneNodes = tree.all
    .filter(
      ({ id, kind, children }) => lanes.has(id) && (children.length === 0 || kind === "state"),
    )
    .slice(0, MAX_LANES);
  const plotted = seriesOf(past, tree).slice(0, MAX_LANES);
  const range = picked.value?.id === watch.id.value ? picked.value : undefined;
  const visibleMarks = marks.filter(
    ({ kind, at }) => kind !== "node" && at >= start && at <= start + width,
  );

  function scrubFrom(press: PointerEvent) {
    const { left, width: across } = (press.currentTarget as HTMLElement).getBoundingClientRect();
    const timeOf = ({ clientX }: PointerEvent) =>
      start + (width * Math.min(Math.max(clientX - left, 0), across)) / across;
    function to(event: PointerEvent) {
      const ends = [timeOf(press), timeOf(event)];
      const own = { from: Math.min(...ends), to: Math.max(...ends), id: watch.id.value };
      picked.value = press.shiftKey && own.to > own.from ? own : undefined;
      studio.scrub(timeOf(event));
    }
    to(press);
    followDrag(press, to);
  }

  const earlier = marks.findLast(({ at }) => at < now);
  const later = marks.find(({ at }) => at > now);
  const save = async () => {
    const { recording } = await studio.link.ask("export", [watch.id.value ?? ""]);
    download(`${frame.name}.rec`, fromBase64(recording));
  };
  return (
    <section class="panel timeline" aria-label="Timeline">
      <div class="toolbar">
        <h2>Timeline</h2>
        <span class="joined">
          <button
            aria-label="Previous change"
            title="Previous change"
            disabled={!earlier}
            onClick={() => studio.scrub(earlier?.at)}
          >
            ‹
          </button>
          <button
            aria-label="Next change"
            title="Next change"
            disabled={!later}
            onClick={() => studio.scrub(later?.at)}
          >
            ›
          </button>
        </span>
        <input
          type="range"
          aria-label="Moment"
          aria-valuetext={seconds(now)}
          min={frame.from}
          max={frame.to}
          step="any"
          value={now}
          onInput={(event) => studio.scrub(event.currentTarget.valueAsNumber)}
        />
        <output class="clock">{seconds(now)}</output>
        <button disabled={studio.at.value === undefined} onClick={() => studio.scrub(undefined)}>
          Latest
        </button>
        <select
          aria-label="Time on show"
          value={span.value}
          onChange={(event) => (span.value = Number(event.currentTarget.value))}
        >
          {Object.entries(SPANS).map(([name, length]) => (
            <option value={length}>{name}</option>
          ))}
        </select>
        <MakeTest range={range ?? { from: start, to: now }} />
        {!studio.tracks && <button onClick={() => studio.attempt(save())}>Save recording</button>}
      </div>
      <div class="lanes">
        <div class="names">
          <span />
          <span class="faint">
            {MARK_GLYPHS.event} events, {MARK_GLYPHS.write} writes
          </span>
          {laneNodes.map((branch) => (
            <button
              key={branch.id}
              class="plain"
              title={branch.text}
              onClick={() => studio.selectKey(branch.key)}
            >
              {fullTitle(branch)}
            </button>
          ))}
          {plotted.map((series) => (
            <button
              key={series.id}
              class="plain series"
              title={`From ${shortened(series.low)} to ${shortened(series.high)}`}
              onClick={() => series.branch && studio.selectKey(series.branch.key)}
            >
              <span>{series.name}</span> <code>{valueAt(series, now)}</code>
            </button>
          ))}
        </div>
        <div class="tracks" aria-hidden="true" onPointerDown={scrubFrom}>
          <div>
            {ticks.map((at) => (
              <small style={{ left: `${percent(at)}%` }}>{+(at / 1e6).toFixed(1)} s</small>
            ))}
          </div>
          <div>
            {visibleMarks.map(({ at, kind, text }) => (
              <i title={text} style={{ left: `${percent(at)}%` }}>
                {MARK_GLYPHS[kind]}
              </i>
            ))}
          </div>
          {laneNodes.map(({ id: key, kind }) => (
            <div key={key}>
              {lanes.get(key)?.map(({ from, to, end }) => {
                // Being left is how a state ends.
                const isLeft = kind === "state" && end !== "running";
                return (
                  <span
                    data-status={isLeft ? "ready" : end}
                    title={`${seconds(from)} to ${seconds(to)}: ${isLeft ? "left" : end}`}
                    style={{ left: `${percent(from)}%`, width: `${percent(to) - percent(from)}%` }}
                  >
                    {isLeft || GLYPHS[end]}
                  </span>
                );
              })}
            </div>
          ))}
          {plotted.map((series) => (
            <div key={series.id}>
              <Plot series={series} until={frame.to} percent={percent} />
            </div>
          ))}
          {range && (
            <mark
              style={{
                left: `${percent(range.from)}%`,
                width: `${percent(range.to) - percent(range.from)}%`,
              }}
            />
          )}
          <b data-testid="cursor" style={{ left: `clamp(2px, ${percent(now)}%, 100%)` }} />
        </div>
      </div>
      <ol class="log" aria-label="What happened">
        {marks
          .filter(({ at }) => at <= now)
          .slice(-LOG_LINES)
          .reverse()
          .map(({ at, text }) => (
            <li>
              <button class="plain" title={text} onClick={() => studio.scrub(at)}>
                <span class="clock faint">{seconds(at)}</span>
                <span>{text}</span>
              </button>
            </li>
          ))}
      </ol>
    </section>
  );
}
