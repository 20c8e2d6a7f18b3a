// Paints a demo's scene on a canvas.
import type { Box } from "../picture/layout";
import { BURNING, HIDDEN, MOVING, RUNNING, SPENT, SPOOKED, type Scene, type Thing } from "./scene";
import { SPRITE, spriteOf } from "./sprites";

const GROUND: Record<string, [grass: string, tuft: string, flower: string]> = {
  summer: ["#8fc56b", "#79b257", "#fff6c9"],
  autumn: ["#bdb765", "#a59c4c", "#d9772f"],
  winter: ["#e6eef3", "#ccdae3", "#ffffff"],
  spring: ["#9bd47a", "#80c060", "#f8b9d6"],
};
const SHADE: Record<string, string> = { dusk: "#f0b9a0", night: "#7886cf" };
const FLAT = ["floor", "water", "burrow", "stockpile", "blueprint"];
const FLAME = { kind: "flame", look: "", flags: 0 };

/** The same number from 0 to 1 for the same square, so that the grass stays put. */
function scatter(x: number, z: number) {
  const mixed = Math.imul(Math.imul(x, 374761393) + Math.imul(z, 668265263), 1274126177);
  return (Math.imul(mixed ^ (mixed >>> 15), 2246822519) >>> 0) / 2 ** 32;
}

function paintGround(context: CanvasRenderingContext2D, scene: Scene, view: Box) {
  const [grass = "", tuft = "", flower = ""] = GROUND[scene.season] ?? [];
  context.fillStyle = tuft;
  context.fillRect(view.x, view.y, view.width, view.height);
  context.fillStyle = grass;
  context.fillRect(0, 0, scene.width, scene.depth);
  for (
    let z = Math.max(Math.floor(view.y), 0);
    z < Math.min(view.y + view.height, scene.depth);
    z++
  ) {
    for (
      let x = Math.max(Math.floor(view.x), 0);
      x < Math.min(view.x + view.width, scene.width);
      x++
    ) {
      const draw = scatter(x, z);
      if (draw > 0.2) continue;
      const [left, top] = [x + ((draw * 97) % 0.7), z + ((draw * 631) % 0.7)];
      context.fillStyle = draw < 0.035 ? flower : tuft;
      if (draw < 0.035) context.fillRect(left, top, 0.16, 0.16);
      else
        for (const blade of [0, 1, 2])
          context.fillRect(
            left + blade * 0.12,
            top - (blade % 2) * 0.1,
            0.07,
            0.2 + (blade % 2) * 0.1,
          );
    }
  }
}

function paintBubble(
  context: CanvasRenderingContext2D,
  text: string,
  x: number,
  y: number,
  across: number,
) {
  const width = Math.min(context.measureText(text).width, 220) + 12;
  const left = Math.min(Math.max(x - width / 2, 2), across - width - 2);
  context.fillStyle = "#fffe";
  context.beginPath();
  context.roundRect(left, y - 18, width, 18, 8);
  context.fill();
  context.fillStyle = "#2b2233";
  context.fillText(text, left + 6, y - 5, 220);
}

/** `view` is in world units, and `scale` is pixels to a unit. */
export function paintScene(
  context: CanvasRenderingContext2D,
  scene: Scene,
  view: Box,
  scale: number,
  time: number,
) {
  const stamp = (sprite: Parameters<typeof spriteOf>[0], x: number, z: number) => {
    const bitmap = spriteOf(sprite, scene.season, scale * devicePixelRatio);
    const unit = scale * devicePixelRatio;
    context.drawImage(
      bitmap,
      x + SPRITE.left,
      z + SPRITE.top,
      bitmap.width / unit,
      bitmap.height / unit,
    );
  };
  const isAlight = ({ kind, flags }: Thing) =>
    flags & BURNING || (kind === "fire" && !(flags & SPENT));
  context.save();
  context.transform(scale, 0, 0, scale, -view.x * scale, -view.y * scale);
  paintGround(context, scene, view);

  const depthOf = ({ kind, z }: Thing) =>
    FLAT.includes(kind) ? FLAT.indexOf(kind) - FLAT.length : z;
  for (const thing of scene.things.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const pace = thing.flags & RUNNING ? 14 : 8;
    const hop =
      thing.flags & MOVING
        ? Math.abs(Math.sin(time * pace + thing.id)) * (thing.kind === "rabbit" ? 0.3 : 0.08)
        : 0;
    const shiver = thing.flags & SPOOKED ? Math.sin(time * 60) * 0.08 : 0;
    stamp(thing, thing.x + shiver, thing.z - hop);
  }
  const shade = SHADE[scene.phase];
  if (shade) {
    Object.assign(context, { fillStyle: shade, globalCompositeOperation: "multiply" });
    context.fillRect(view.x, view.y, view.width, view.height);
    context.globalCompositeOperation = "source-over";
  }
  for (const { x, z, id } of scene.things.filter(isAlight)) {
    const glow = context.createRadialGradient(x, z, 0, x, z, 3.5);
    glow.addColorStop(0, shade ? "#ffc45c99" : "#ffc45c55");
    glow.addColorStop(1, "#ffc45c00");
    context.fillStyle = glow;
    context.fillRect(x - 3.5, z - 3.5, 7, 7);
    stamp({ ...FLAME, facesLeft: Math.floor(time * 7 + id) % 2 === 0 }, x, z);
  }
  if (scene.chosen) {
    context.setLineDash(scene.chosen.flags & HIDDEN ? [0.25, 0.2] : []);
    for (const [colour, width] of [
      ["#fff", 4],
      ["#6d3fc4", 2],
    ] as const) {
      Object.assign(context, { strokeStyle: colour, lineWidth: width / scale });
      context.beginPath();
      context.arc(scene.chosen.x, scene.chosen.z - 0.5, 1.15, 0, 2 * Math.PI);
      context.stroke();
    }
  }
  context.restore();

  context.font = `11px ${getComputedStyle(context.canvas).fontFamily}`;
  for (const { x, z, speech } of scene.things) {
    const [left, top] = [(x - view.x) * scale, (z - 1.7 - view.y) * scale];
    if (speech && left > 0 && left < view.width * scale)
      paintBubble(context, speech, left, top, view.width * scale);
  }
}
