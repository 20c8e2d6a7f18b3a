// How the colony's own things look.
import { INK, type Painter, type Pen, WOOD, person } from "./pen";

const COATS = [
  "#8a63c9",
  "#3569b5",
  "#2e9c8a",
  "#e0a030",
  "#d9709f",
  "#5b8f3a",
  "#e8e2d4",
  "#4fa9d8",
];
const HAIRS = ["#a85b2a", "#3a2a22", "#e3c16a"];
const RAIDER = "#a3231f";

/** One that is carried is drawn at the height of the hands. */
const item =
  (paint: (pen: Pen, y: number) => unknown): Painter =>
  (pen, { look }) =>
    paint(pen, look === "carried" ? -0.6 : -0.25);

export const COLONY_PAINTERS: Record<string, Painter> = {
  colonist(pen, { look, isSpent }) {
    const number = look.charCodeAt(0) || 0;
    const [coat = "", hair = ""] = [COATS[number % COATS.length], HAIRS[number % HAIRS.length]];
    if (!isSpent) return person(pen, coat, hair);
    pen
      .box(coat, -0.2, -0.85, 0.8, 0.42, 0.2)
      .oval(hair, -0.45, -0.66, 0.27)
      .oval("#f3c9a2", -0.38, -0.66, 0.22);
  },
  brute: (pen) => person(pen, RAIDER, INK).line(WOOD, 0.2, "M.4 -.5L.7 -1.3"),
  archer: (pen) => person(pen, RAIDER, "#5a3a22").line(WOOD, 0.07, "M.45 -1.3Q.9 -.8 .45 -.3Z"),
  thief: (pen) => person(pen, "#4a3540", RAIDER).box(INK, -0.1, -1.3, 0.42, 0.13),
  berries: item((pen, y) =>
    pen
      .oval("#e23a6b", -0.1, y, 0.12)
      .oval("#e23a6b", 0.1, y, 0.12)
      .oval("#f05d88", 0, y - 0.15, 0.12),
  ),
  meal: item((pen, y) =>
    pen.oval("#fff", 0, y, 0.26, 0.15).oval("#e0a046", 0, y - 0.04, 0.18, 0.1),
  ),
  wood: item((pen, y) =>
    pen.box(WOOD, -0.35, y - 0.1, 0.7, 0.22).oval("#d9b583", 0.33, y + 0.01, 0.07, 0.11),
  ),
  floor: (pen) =>
    pen.box("#cfa876", -0.53, -0.53, 1.06, 1.06, 0).line("#bd9563", 0.03, "M-.5 0H.5M-.5 .48H.5"),
  stockpile: (pen) => pen.box("#a9814f", -0.44, -0.44, 0.88, 0.88),
  blueprint: (pen) =>
    pen
      .box("#5b9be066", -0.45, -0.45, 0.9, 0.9)
      .line("#fffa", 0.04, "M-.3 -.3L.3 .3M.3 -.3L-.3 .3"),
  door: (pen, { look }) =>
    look === "shut"
      ? pen.box(WOOD, -0.5, -0.85, 1, 1.3).oval("#e0a046", 0.28, -0.2, 0.06)
      : pen.box(WOOD, -0.5, -0.85, 0.16, 1.3),
  harp: (pen) =>
    pen
      .line("#fff8", 0.03, "M-.1 -.95V0M.08 -.9V-.25M.24 -.95V-.55")
      .line("#d9a22f", 0.1, "M-.3 .25V-1.05Q0 -.8 .42 -1L-.3 .25"),
  well: (pen) =>
    pen
      .box("#8d939e", -0.48, -0.3, 0.96, 0.7, 0.25)
      .oval("#3f7fb0", 0, -0.16, 0.34, 0.14)
      .line(WOOD, 0.08, "M-.42 -.2V-1M.42 -.2V-1")
      .shape("#5e3f28", "M-.65 -.95L0 -1.35L.65 -.95Z"),
  chessboard: (pen) =>
    pen
      .box(WOOD, -0.48, -0.5, 0.96, 0.9)
      .box("#f1e7d2", -0.36, -0.42, 0.72, 0.64, 0)
      .shape(INK, "M-.36 -.42h.36v.32h.36v.32h-.36v-.32h-.36Z"),
};
