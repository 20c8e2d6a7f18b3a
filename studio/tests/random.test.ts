// Thousands of the picture's edits, undos and saves, made faster than they are answered.
import assert from "node:assert/strict";
import { test } from "node:test";
import { add, move, nudge, wrap } from "../src/picture/gestures";
import * as states from "../src/picture/stateGestures";
import type { DraftNode } from "../src/project/drawing";
import { edit, type Gesture } from "../src/project/editing";
import { Project } from "../src/project/project";
import { DraftStorage } from "../src/project/storage";
import { Link, utf8 } from "../src/session/link";
import { startPlayground } from "./harness";

const SEEDS = Number(process.env.BRAMBLE_SEEDS ?? 16);
const ACTIONS = 200;

const FILES = {
  "main.brain": `\uFEFF# c1 🦊
import "part.brain"

tree main {
  always on(hit) { log("# no comment") }  # c2
  # c3
  priority {
    # c4
    while(sees and  # c5
          not sees) "é" { go(1); go(1) }  # c6

    # c7

    if(sees) { go(2) } else { go(3); part }
    sequence { go(4)
      go(5)  # c8
      loop { part }; go(6) }
    door
  }  # c9
}
# c10`.replaceAll("\n", "\r\n"),
  "part.brain": `event hit; condition sees; task go(n: int)  # c11
tree part {
\tgo(7)  # c12
\trace { go(8); wait(1s) }
}
graph door {
\ton(hit) -> shut  # c13
\t# c14
\tstate shut { after(1s) { log("x") } -> open; when(sees) -> ajar }
\tstate open {
\t\tstate ajar { run { go(9) } }  # c15
\t\tstate wide
\t}
}
`,
};

function randomFrom(seed: number) {
  let state = seed * 2654435761;
  const below = (count: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: <T>(things: readonly T[]) => things[below(things.length)] as T };
}

async function openProject() {
  const files = Object.entries(FILES).map(([name, text]) => ({ name, bytes: utf8(text) }));
  const link = new Link((await startPlayground()).openFiles(files));
  const kept = new Map<string, string>();
  const storage = new DraftStorage(
    {
      getItem: (key) => kept.get(key) ?? null,
      setItem: (key, value) => void kept.set(key, value),
      removeItem: (key) => void kept.delete(key),
    },
    "test",
  );
  const project = new Project({ link, storage, say: () => undefined, extensionsFor: () => [] });
  await project.load(true);
  project.setSubject(0, "main");
  await project.draw();
  return project;
}

const commentsIn = (text: string): string[] => text.match(/# c\d+/g)?.sort() ?? [];
const nodesOf = ({ compiler }: Project) => compiler.drawing.value?.nodes ?? [];
const wordsById = (nodes: DraftNode[]) =>
  new Map(nodes.filter(({ span }) => span).map(({ id, text }) => [id, text]));

/** Those in the node's lines, and in the comment lines directly above them. */
function commentsOf({ span }: DraftNode) {
  const { text = "" } = span?.source ?? {};
  const { start = 0, end = 0 } = span?.item ?? {};
  const above = /(^[ \t]*#.*\n)*[ \t]*(?![^])/m.exec(text.slice(0, start))?.[0] ?? "";
  return commentsIn(above + text.slice(start, end) + /.*/.exec(text.slice(end))?.[0]);
}

function chooseGesture(random: ReturnType<typeof randomFrom>, nodes: DraftNode[]) {
  const { pick, below } = random;
  const written = nodes.filter(({ span }) => span);
  const allStates = nodes.filter(({ kind }) => kind === "state");
  const handlers = nodes.filter(({ target }) => target !== undefined);
  // Half of the time a node of a tree, since little else may go in a graph or leave it.
  const inTrees = written.filter(({ file }) => file === "main.brain");
  const among = pick([written, inTrees]);
  const [node, other] = [pick(among), pick(among)];
  const [state = node, next = node, handler = node] = [
    pick(allStates),
    pick(allStates),
    pick(handlers),
  ];
  const place = pick(["before", "after", "inside"] as const);
  const leaf = `go(${below(3)})`;
  return pick<[string, Gesture, DraftNode?]>([
    ["move", move(node.id, other.id, place)],
    ["nudge", nudge(node.id, pick(["up", "down", "out", "in"] as const))],
    ["nudge", nudge(node.id, pick(["up", "down"] as const))],
    ["add", add(node.id, place, pick([leaf, `loop { ${leaf} }`, "go(", "idle # mine"]))],
    ["wrap", wrap(node.id, pick(["invert", "timeout(1s)", "sequence"]))],
    ["delete", states.discard(node.id), node],
    ["rewrite", states.rewrite(pick(nodes.filter(({ name }) => name === "go"))?.id ?? "", leaf)],
    ["rewrite", states.rewrite(state.id, `state s${below(99)}`)],
    ["add state", states.addState(state.id, `s${below(99)}`)],
    ["nest", states.nestState(state.id, next.id)],
    ["add transition", states.addTransition(state.id, "after(2s)", next.name)],
    ["redirect", states.setTarget(handler.id, next.name)],
  ]);
}

test("random edits always compile, keep comments and ids, and undo to the original", async (t) => {
  const made = new Map<string, number>();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = randomFrom(seed);
    const project = await openProject();
    const { compiler, history, link } = project;
    const [original, originalIds] = [compiler.texts(), [...wordsById(nodesOf(project)).keys()]];
    let before = { texts: original, nodes: nodesOf(project) };

    // It waits in the same line as the edits, so it sees the result of each.
    const verify = (name: string, doomed?: DraftNode) =>
      project.edits.add(async () => {
        await project.draw();
        const now = { texts: compiler.texts(), nodes: nodesOf(project) };
        const story = `seed ${seed}, ${name}:\n${before.texts.join("\n")}\n---\n${now.texts.join("\n")}`;
        assert.equal(compiler.obstacle.value, "", story);
        if (now.texts.join() !== before.texts.join()) made.set(name, (made.get(name) ?? 0) + 1);
        if (name !== "undo" && name !== "redo") {
          const gone = before.nodes.find(({ id }) => id === doomed?.id);
          const led = gone?.kind === "state" ? before.nodes.filter(({ target }) => target) : [];
          const spare = [gone ?? [], led].flat().flatMap(commentsOf);
          const kept = (texts: string[]) =>
            commentsIn(texts.join("\n")).filter((comment) => !spare.includes(comment));
          assert.deepEqual(kept(now.texts), kept(before.texts), story);
          const old = wordsById(before.nodes);
          for (const [id, text] of name === "rewrite" ? [] : wordsById(now.nodes))
            assert.equal(old.get(id) ?? text, text, story);
        }
        before = now;
      });

    const burst: Promise<unknown>[] = [];
    for (let count = 0; count < ACTIONS; count++) {
      const roll = random.below(20);
      if (roll < 4) {
        const name = roll < 3 ? "undo" : "redo";
        burst.push(project[name](), verify(name));
      } else if (roll === 4) {
        made.set("save", (made.get("save") ?? 0) + 1);
        burst.push(project.saving.save());
      } else {
        const [name, gesture, doomed] = chooseGesture(random, nodesOf(project));
        // A refusal is a plain Error, and anything else is a fault.
        const work = edit(project, gesture).catch((error: Error) =>
          assert.equal(error.name, "Error", error.stack),
        );
        burst.push(work, verify(name, doomed));
      }
      if (random.below(4) === 0) await Promise.all(burst.splice(0));
    }
    await Promise.all(burst);

    const last = compiler.texts();
    let undone = 0;
    for (; history.canUndo.value; undone++) await project.undo();
    await Promise.all([project.saving.save(), project.draw()]);
    assert.deepEqual([...wordsById(nodesOf(project)).keys()], originalIds, `seed ${seed}`);
    for (const [index, text] of Object.values(FILES).entries())
      assert.equal((await link.ask("read", [index])).text, text, `seed ${seed}`);
    while (undone-- > 0) await project.redo();
    assert.deepEqual(compiler.texts(), last, `seed ${seed}`);
  }
  t.diagnostic(`made: ${[...made].join("; ")}`);
  assert.equal(made.size, 13);
  assert.ok([...made.values()].reduce((sum, count) => sum + count) > SEEDS * 100);
});
