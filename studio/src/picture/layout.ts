// Trees grow to the right, so that siblings read downwards in written order.
import { hierarchy, tree as tidyTree } from "d3-hierarchy";
import type { Branch } from "./tree";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Placed extends Box {
  branch: Branch;
  above?: Placed;
}

const HEIGHT = 42;
const ROW = 50;
const GAP = 30;

let ruler: CanvasRenderingContext2D | null;
const widths = new Map<string, number>();

/** `style` is as picture.css has it. */
function widthOf(text: string, style: string): number {
  const known = widths.get(style + text);
  if (known !== undefined) return known;
  ruler ??= document.createElement("canvas").getContext("2d");
  if (ruler) ruler.font = `${style} ${getComputedStyle(document.body).fontFamily}`;
  const width = Math.ceil(ruler?.measureText(text).width ?? 0);
  widths.set(style + text, width);
  return width;
}

const widthFor = ({ title, detail, leadsTo }: Branch) =>
  Math.min(
    330,
    46 +
      Math.max(
        widthOf(title, "bold 14px"),
        widthOf(`${detail}${leadsTo ? ` → ${leadsTo.name}` : ""}`, "12px"),
        30,
      ),
  );

export function layOut(root: Branch | undefined, folded: ReadonlySet<string>) {
  const placed = new Map<string, Placed>();
  if (!root) return { placed, bounds: { x: 0, y: 0, width: 1, height: 1 } };
  const visible = hierarchy(root, (branch) => (folded.has(branch.id) ? [] : branch.children));
  const spaced = tidyTree<Branch>()
    .nodeSize([ROW, 1])
    .separation(() => 1)(visible);
  // A leaf with nothing to its right may reach into the next columns, and need not widen its own.
  const cells = (depth: number, y: number) =>
    [Math.floor, Math.ceil].map((round) => `${depth} ${round(y / ROW)}`);
  const taken = new Set(spaced.descendants().flatMap(({ x, depth }) => cells(depth, x)));
  const keepsToColumn = ({ x, depth, children }: typeof spaced) =>
    children !== undefined ||
    [1, 2, 3].some((ahead) => cells(depth + ahead, x).some((cell) => taken.has(cell)));
  const columns: number[] = [];
  spaced.each((node) => {
    columns[node.depth] = Math.max(
      columns[node.depth] ?? 0,
      keepsToColumn(node) ? widthFor(node.data) : 0,
    );
  });
  const starts = [0];
  columns.forEach((width, depth) => starts.push((starts[depth] ?? 0) + width + GAP));
  let [top, bottom, right] = [0, 0, 0];
  spaced.eachBefore((node) => {
    const { data, depth, x: y } = node;
    const width = keepsToColumn(node) ? (columns[depth] ?? 0) : widthFor(data);
    const x = starts[depth] ?? 0;
    placed.set(data.id, {
      branch: data,
      above: placed.get(data.above?.id ?? ""),
      x,
      y,
      width,
      height: HEIGHT,
    });
    [top, bottom, right] = [
      Math.min(top, y),
      Math.max(bottom, y + HEIGHT),
      Math.max(right, x + width),
    ];
  });
  return { placed, bounds: { x: 0, y: top, width: right, height: bottom - top } };
}

export const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const styleOf = ({ x, y, width, height }: Box) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});
