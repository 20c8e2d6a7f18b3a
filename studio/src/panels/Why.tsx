// Why the chosen node did or did not run.
import { Bar } from "../controls";
import { GLYPHS, statusOf } from "../picture/tree";
import { useStudio } from "../session/context";
import type { Reason } from "../session/protocol";
import { seconds } from "../words";

function Row({
  reason: { kind, key, status, score, text },
  best,
}: {
  reason: Reason;
  best: number;
}) {
  const studio = useStudio();
  const branch = studio.watch.shownTree.value.byKey.get(key);
  const isChoice = kind === "choice";
  return (
    <li class={kind} data-status={status} aria-current={key === studio.node.value?.key}>
      <button
        class="plain"
        title={branch?.text}
        disabled={!studio.tree.value.byKey.has(key)}
        onClick={() => studio.selectKey(key)}
      >
        {!isChoice && <span class="glyph">{GLYPHS[status]}</span>}
        <span>
          <b>{branch?.title}</b> {!branch?.label && <span class="faint">{branch?.detail}</span>}
          {!isChoice && <small>{text}</small>}
          {score !== undefined && <Bar share={Math.max(score, 0) / best} />}
        </span>
      </button>
    </li>
  );
}

export function Why() {
  const studio = useStudio();
  const { frame, why, statuses } = studio.watch;
  const node = studio.node.value;
  const isUnknown = node !== undefined && node.key === undefined;
  const { reasons = [], leftOut = 0 } =
    (!isUnknown && why.value?.key === node?.key && why.value) || {};
  const textOf = (wanted: Reason["kind"]) => reasons.find(({ kind }) => kind === wanted)?.text;
  const rows = reasons.filter(({ kind }) => kind === "choice" || kind === "branch");
  const best = Math.max(...rows.map(({ score = 0 }) => score), Number.MIN_VALUE);
  const status = node && statusOf(statuses.value, node);
  const isNow = studio.at.value === undefined && !studio.tracks;
  return (
    <section class="why">
      <h2>
        Why{" "}
        <span class="faint push">
          {frame.value && (isNow ? "now" : `at ${seconds(frame.value.at)}`)}
        </span>
      </h2>
      {node && status && (
        <p class="subject" data-status={status}>
          <span class="glyph">{GLYPHS[status]}</span> <b>{node.title}</b>{" "}
          <span class="faint">{isUnknown ? "not in the game" : status}</span>
        </p>
      )}
      <div class="reasons" data-testid="why">
        <p class="answer">
          {isUnknown ? "The game will have this node once you save." : textOf("answer")}
        </p>
        {textOf("note") && <p class="faint note">{textOf("note")}</p>}
        <ul aria-label="Branches that had a say">
          {rows.map((reason) => (
            <Row key={`${reason.kind} ${reason.key}`} reason={reason} best={best} />
          ))}
        </ul>
        {leftOut > 0 && <p class="faint">And {leftOut} more.</p>}
      </div>
    </section>
  );
}
