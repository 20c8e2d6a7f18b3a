// How each kind of thing looks. A sprite is kept as a bitmap for the present scale.
import { COLONY_PAINTERS } from "./colonySprites";
import { INK, type Looks, type Painter, Pen, WOOD, person } from "./pen";
import { SPENT, type Thing } from "./scene";

const LEAVES: Record<string, [string, string]> = {
  summer: ["#2f7a3d", "#45984f"],
  autumn: ["#b8602a", "#dd8f3a"],
  winter: ["#4d7566", "#f2f7fa"],
  spring: ["#4a9d4c", "#f3bcd3"],
};

function sentry(pen: Pen, coat: string, { look }: Looks) {
  person(pen, coat, "#9aa5b1")
    .line(WOOD, 0.07, "M.45 0V-1.6")
    .shape("#d7dee6", "M.45 -1.95L.57 -1.55H.33Z");
  if (look === "alert") pen.line("#e0322b", 0.14, "M0 -2.25V-1.95M0 -1.75V-1.74");
}

const PAINTERS: Record<string, Painter> = {
  ...COLONY_PAINTERS,
  oak: (pen, looks) => PAINTERS.tree?.(pen, looks),
  campfire: (pen, looks) => PAINTERS.fire?.(pen, looks),
  stove: (pen, looks) => PAINTERS.pot?.(pen, looks),
  rabbit: (pen) =>
    pen
      .shadow(0.5)
      .oval("#fff", -0.5, -0.36, 0.15)
      .oval("#efe4d6", -0.08, -0.32, 0.44, 0.33)
      .oval("#dccbb8", 0.16, -1, 0.09, 0.32, -0.3)
      .oval("#efe4d6", 0.33, -1.02, 0.1, 0.33, 0.05)
      .oval("#eea9b0", 0.33, -1.02, 0.045, 0.22, 0.05)
      .oval("#efe4d6", 0.34, -0.58, 0.27, 0.23)
      .oval(INK, 0.43, -0.62, 0.045)
      .oval("#e58a95", 0.6, -0.55, 0.04),
  player: (pen) =>
    person(pen, "#d8433b", "#3a2a22")
      .box("#f0c24b", -0.42, -1.48, 0.88, 0.1)
      .box("#f0c24b", -0.24, -1.72, 0.5, 0.3, 0.12),
  villager: (pen) => person(pen, "#8a63c9", "#a85b2a"),
  guard: (pen, looks) => sentry(pen, "#3569b5", looks),
  rookie: (pen, looks) => sentry(pen, "#4fa9b8", looks),
  pig: (pen) =>
    pen
      .shadow(0.62)
      .line("#dd8793", 0.17, "M-.33 -.3V0M.28 -.3V0")
      .line("#dd8793", 0.07, "M-.6 -.6q-.25 -.1 -.12 -.26")
      .oval("#f5aab2", 0, -0.55, 0.64, 0.45)
      .shape("#dd8793", "M.2 -.88L.36 -1.15L.5 -.8Z")
      .oval("#e78d9a", 0.66, -0.52, 0.13, 0.16)
      .oval(INK, 0.42, -0.66, 0.05),
  spider: (pen) =>
    pen
      .shadow(0.55)
      .line(
        INK,
        0.07,
        "M0 -.35L-.5 -.65L-.75 0M0 -.35L-.3 -.5L-.42 0M0 -.35L.5 -.65L.75 0M0 -.35L.3 -.5L.42 0",
      )
      .oval(INK, -0.05, -0.42, 0.38, 0.32)
      .oval("#ff5a4d", 0.1, -0.45, 0.06)
      .oval("#ff5a4d", 0.25, -0.45, 0.05),
  hound: (pen) =>
    pen
      .shadow(0.6)
      .line("#3f3a45", 0.14, "M-.35 -.4L-.42 0M.28 -.4L.34 0M-.5 -.6L-.8 -.85")
      .oval("#514a58", -0.05, -0.52, 0.55, 0.27)
      .shape("#514a58", "M.25 -.55L.3 -1.2L.48 -.95L.92 -.72L.85 -.55Z")
      .oval("#ffd24d", 0.54, -0.8, 0.05),
  ghost: (pen) =>
    pen
      .shape("#f4f8ffd0", "M-.45 -.2V-1A.45 .45 0 0 1 .45 -1V-.2L.22 -.38L0 -.2L-.22 -.38Z")
      .oval(INK, 0, -1, 0.06, 0.1)
      .oval(INK, 0.24, -1, 0.06, 0.1),
  burrow: (pen) => pen.oval("#a37c50", 0, -0.05, 0.8, 0.45).oval("#3b2819", 0, -0.02, 0.48, 0.26),
  den: (pen) =>
    pen
      .shadow(0.9)
      .shape("#d9d6df", "M-.85 0Q-.7 -1.3 0 -1.3T.85 0Z")
      .line("#a8a3b3", 0.05, "M-.7 -.5Q0 -.8 .7 -.5M-.5 -.95Q0 -1.1 .5 -.95")
      .oval(INK, 0, -0.2, 0.28, 0.22),
  grave: (pen) =>
    pen
      .shadow(0.5)
      .shape("#8d939e", "M-.36 0V-.7A.36 .36 0 0 1 .36 -.7V0Z")
      .line("#5f6570", 0.07, "M0 -.82V-.35M-.16 -.66H.16"),
  bush(pen, { look, season }) {
    const [dark] = LEAVES[season] ?? [];
    if (look === "twigs")
      return pen.shadow(0.5).line(WOOD, 0.08, "M0 0V-.75M0 -.15L-.42 -.6M0 -.2L.42 -.66");
    pen
      .shadow(0.65)
      .oval(dark ?? "", -0.32, -0.32, 0.38)
      .oval(dark ?? "", 0.32, -0.32, 0.38)
      .oval(dark ?? "", 0, -0.6, 0.42);
    if (look === "berries")
      for (const [x, y] of [
        [-0.36, -0.35],
        [0, -0.7],
        [0.34, -0.4],
        [0.02, -0.28],
      ] as const)
        pen.oval("#e23a6b", x, y, 0.1);
  },
  carrot: (pen, { isSpent }) =>
    isSpent
      ? pen.oval("#6b4c2e66", 0, 0, 0.18, 0.08)
      : pen
          .line("#2c7a33", 0.09, "M0 -.3V-.65M0 -.3L-.2 -.58M0 -.3L.2 -.58")
          .shape("#f2801f", "M-.16 -.32H.16L0 .12Z"),
  tree(pen, { isSpent, season }) {
    const [dark = "", light = ""] = LEAVES[season] ?? [];
    if (isSpent)
      return pen
        .shadow(0.4)
        .box(WOOD, -0.24, -0.32, 0.48, 0.36)
        .oval("#d9b583", 0, -0.32, 0.24, 0.1);
    pen
      .shadow(0.9)
      .box(WOOD, -0.16, -1, 0.32, 1.05)
      .oval(dark, -0.5, -1.3, 0.6)
      .oval(dark, 0.5, -1.3, 0.6)
      .oval(dark, 0, -1.85, 0.72);
    pen.oval(light, -0.2, -2.05, 0.38, 0.3).oval(light, 0.52, -1.45, 0.26, 0.2);
  },
  trap: (pen, { isSpent }) =>
    isSpent
      ? pen
          .shadow(0.6)
          .box("#c69a5b", -0.55, -0.62, 1.1, 0.66)
          .line(WOOD, 0.06, "M-.28 -.6V0M0 -.6V0M.28 -.6V0")
      : pen
          .shadow(0.6)
          .shape("#f2801f", "M-.15 -.15L.3 -.05L-.15 .05Z")
          .line(WOOD, 0.07, "M.42 0V-.55")
          .shape("#c69a5b", "M-.6 0L.5 -.55L.28 -1L-.82 -.45Z"),
  fire: (pen) => pen.line(WOOD, 0.16, "M-.45 .05L.45 -.12M-.45 -.12L.45 .05"),
  flame: (pen) =>
    pen
      .shape("#f2622a", "M0 -1.4Q.7 -.6 .4 -.2Q0 .12 -.4 -.2Q-.6 -.55 -.25 -.85Q-.1 -1 0 -1.4")
      .shape("#ffd04d", "M.03 -.8Q.4 -.3 .15 -.12Q-.35 0 .03 -.8"),
  pot: (pen) =>
    pen.shadow(0.55).oval("#3d3a44", 0, -0.35, 0.5, 0.4).oval("#e0a046", 0, -0.6, 0.38, 0.13),
  bed: (pen) =>
    pen
      .box(WOOD, -0.75, -0.55, 1.5, 0.62)
      .box("#fff", -0.68, -0.6, 0.42, 0.42)
      .box("#5c86c9", -0.26, -0.6, 0.96, 0.48),
  privy: (pen) =>
    pen
      .shadow(0.55)
      .box("#9a6f45", -0.42, -1.3, 0.84, 1.32)
      .shape("#5e3f28", "M-.58 -1.25L0 -1.7L.58 -1.25Z")
      .oval(INK, 0, -0.92, 0.09),
  wall: (pen, { isSpent }) =>
    isSpent
      ? pen.oval("#9c9488", -0.2, 0.1, 0.22, 0.13).oval("#b5ada0", 0.2, -0.1, 0.18, 0.12)
      : pen
          .box("#8d8478", -0.51, -0.5, 1.02, 1, 0)
          .box("#bdb4a5", -0.51, -0.85, 1.02, 0.95, 0)
          .line("#8d8478", 0.04, "M-.5 -.38H.5M0 -.85V-.38"),
  rock: (pen) =>
    pen
      .shadow(0.6)
      .shape("#878d96", "M-.55 .2L-.45 -.4L0 -.68L.45 -.4L.58 .2Z")
      .shape("#a9afb7", "M-.45 -.4L0 -.68L.45 -.4L0 -.2Z"),
  water: (pen, { season }) =>
    pen.box(season === "winter" ? "#b5dcef" : "#58a8d8", -0.62, -0.62, 1.24, 1.24, 0.3),
};

const unknownKind = (pen: Pen) =>
  pen.shadow(0.45).oval("#b0703c", 0, -0.4, 0.45).oval(INK, 0.2, -0.5, 0.06);

/** A sprite's bitmap covers this box, in world units. */
export const SPRITE = { left: -1.25, top: -2.75, width: 2.5, height: 3.5 };

const bitmaps = new Map<string, HTMLCanvasElement>();
let bitmapScale = 0;

export function spriteOf(
  { kind, look, flags, facesLeft }: Pick<Thing, "kind" | "look" | "flags" | "facesLeft">,
  season: string,
  scale: number,
) {
  if (scale !== bitmapScale) bitmaps.clear();
  bitmapScale = scale;
  const isSpent = (flags & SPENT) !== 0;
  const name = `${kind} ${look} ${isSpent} ${facesLeft} ${season}`;
  let bitmap = bitmaps.get(name);
  if (!bitmap) {
    bitmap = Object.assign(document.createElement("canvas"), {
      width: Math.ceil(SPRITE.width * scale),
      height: Math.ceil(SPRITE.height * scale),
    });
    const context = bitmap.getContext("2d") as CanvasRenderingContext2D;
    context.setTransform(
      facesLeft ? -scale : scale,
      0,
      0,
      scale,
      -SPRITE.left * scale,
      -SPRITE.top * scale,
    );
    (Object.hasOwn(PAINTERS, kind) ? PAINTERS[kind] : unknownKind)?.(new Pen(context), {
      isSpent,
      look,
      season,
    });
    bitmaps.set(name, bitmap);
  }
  return bitmap;
}
