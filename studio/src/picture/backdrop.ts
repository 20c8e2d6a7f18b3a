// The canvas behind the tree: its edges, and its nodes when they are too small to read.
import { freshContext } from "../dom";
import type { Status } from "../session/protocol";
import { LEGIBLE_ZOOM, type Camera } from "./camera";
import { overlap, type Placed } from "./layout";
import { GLYPHS, statusOf } from "./tree";

export function paintBackdrop(
  canvas: HTMLCanvasElement | null,
  camera: Camera,
  nodes: Iterable<Placed>,
  statuses: Record<string, Status>,
) {
  const context = freshContext(canvas, camera.size.value);
  if (!canvas || !context) return;
  const style = getComputedStyle(canvas);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  const { x, y, zoom } = camera.pose.value;
  const seen = camera.window();
  const edges = { idle: new Path2D(), running: new Path2D() };
  const small: Placed[] = [];
  const clamp = (down: number) => Math.min(Math.max(down, seen.y - 10), seen.y + seen.height + 10);

  for (const node of nodes) {
    if (zoom < LEGIBLE_ZOOM && overlap(node, seen)) small.push(node);
    const { above } = node;
    if (!above) continue;
    const [from, to, bend] = [
      clamp(above.y + above.height / 2),
      clamp(node.y + node.height / 2),
      node.x - 11,
    ];
    // A parent is level with the middle of its children, so the first and last draw the trunk.
    if (node.branch === above.branch.children[0] || node.branch === above.branch.children.at(-1)) {
      edges.idle.moveTo(above.x + above.width, from);
      edges.idle.lineTo(bend, from);
      edges.idle.lineTo(bend, to);
    }
    if (node.y + node.height > seen.y && node.y < seen.y + seen.height) {
      edges.idle.moveTo(bend, to);
      edges.idle.lineTo(node.x, to);
    }
    if (statusOf(statuses, node.branch) === "running") {
      edges.running.moveTo(above.x + above.width, from);
      edges.running.lineTo(bend, from);
      edges.running.lineTo(bend, to);
      edges.running.lineTo(node.x, to);
    }
  }

  context.save();
  context.transform(zoom, 0, 0, zoom, x, y);
  context.lineJoin = "round";
  for (const [path, name, width] of [
    [edges.idle, "edge", 1],
    [edges.running, "running", 3],
  ] as const) {
    context.strokeStyle = colour(name);
    context.lineWidth = width / Math.min(zoom, 1);
    context.stroke(path);
  }
  context.restore();

  context.textBaseline = "middle";
  context.textAlign = "right";
  for (const status of ["ready", "failure", "success", "running"] as const) {
    context.fillStyle = colour(status === "ready" ? "edge" : status);
    context.font = `${status === "running" ? 12 : 9}px sans-serif`;
    for (const node of small) {
      if (statusOf(statuses, node.branch) !== status) continue;
      const [left, top, height] = [
        x + node.x * zoom,
        y + node.y * zoom,
        Math.max(node.height * zoom, 1),
      ];
      context.fillRect(left, top, node.width * zoom, height);
      if (status === "running" || (status !== "ready" && height > 5))
        context.fillText(GLYPHS[status], left - 1, top + height / 2);
    }
  }
}
