// Scores and variables over time, a lane for each.
import { groupBy } from "../groupBy";
import type { Branch, Tree } from "../picture/tree";
import type { Point } from "../session/protocol";
import type { Past } from "../session/watch";

export interface Series {
  id: string;
  name: string;
  /** The node that it is the score of. */
  branch?: Branch;
  points: (Point & { text?: string })[];
  low: number;
  high: number;
}

export const shortened = (value: number): string =>
  String(Math.abs(value) < 1000 ? +value.toPrecision(3) : Math.round(value));

const rangeOf = (points: Point[]) => ({
  low: points.reduce((low, { value }) => Math.min(low, value), 0),
  high: points.reduce((high, { value }) => Math.max(high, value), 0),
});

/** Scores share one scale, since they compete. A variable is plotted once it has changed. */
export function seriesOf({ scores, values }: Past, tree: Tree): Series[] {
  const byKey = groupBy(scores, ({ key }) => key);
  const range = rangeOf(scores);
  return [
    ...tree.all.flatMap((branch) => {
      const points = byKey.get(branch.id);
      const name = `${branch.label || branch.children[0]?.title} score`;
      return points ? [{ id: branch.id, name, branch, points, ...range }] : [];
    }),
    ...[...groupBy(values, ({ name }) => name)]
      .filter(([, points]) => points.some(({ value }) => value !== points[0]?.value))
      .map(([name, points]) => ({ id: name, name, points, ...rangeOf(points) })),
  ];
}

/** Floats are shortened to fit the lane. Their whole part, like any other value, stays exact. */
export function valueAt({ points }: Series, time: number): string {
  const point = points.findLast(({ at }) => at <= time);
  if (!point) return "";
  if (point.text !== undefined && !point.text.includes(".")) return point.text;
  return shortened(point.value);
}

interface PlotProps {
  series: Series;
  until: number;
  percent: (time: number) => number;
}

/** In steps, since a value is known only where the brain read or wrote it. */
export function Plot({ series: { points, low, high, branch }, until, percent }: PlotProps) {
  const down = (value: number) => (18 - (16 * (value - low)) / (high - low || 1)).toFixed(1);
  const across = (time: number) => percent(time).toFixed(2);
  const first = Math.max(
    points.findLastIndex(({ at }) => percent(at) <= 0),
    0,
  );
  const line = points
    .slice(first)
    .map(({ at, value }, index) => `${index ? `H${across(at)}V` : `M${across(at)} `}${down(value)}`)
    .join("");
  return (
    <svg
      class="plot"
      data-score={branch !== undefined}
      viewBox="0 0 100 20"
      preserveAspectRatio="none"
    >
      <path d={`${line}H${across(until)}`} />
    </svg>
  );
}
