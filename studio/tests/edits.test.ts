// Text edits, on outlines from the real parser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { EditorState } from "@codemirror/state";
import type { Item } from "../src/session/protocol";
import { Source, snippetOf, type Change, type Place } from "../src/text/edits";
import { inStringOffsets } from "../src/text/offsets";
import { textSession } from "./harness";

const session = textSession();
const read = async (text: string) =>
  new Source(text, inStringOffsets(text, (await (await session).ask("outline", [], text)).items));
const apply = (doc: string, changes: Change[]) =>
  EditorState.create({ doc }).update({ changes }).newDoc.toString();

type Edit = (source: Source, at: (keyword: string) => Item) => Change[];

const CASES: [name: string, before: string, edit: Edit, after: string][] = [
  [
    "removing takes the node's own comments, and no others",
    "tree t {\n  # apart\n\n  # above\n  a  # beside\n  # next\n  b\n}",
    (s, at) => s.remove(at("a")),
    "tree t {\n  # apart\n\n  # next\n  b\n}",
  ],
  [
    "removing takes the line",
    "tree t {\n\ta\n\tb\n}",
    (s, at) => s.remove(at("b")),
    "tree t {\n\ta\n}",
  ],
  [
    "removing takes one semicolon",
    "tree t { a; b; c }",
    (s, at) => [...s.remove(at("a")), ...s.remove(at("c"))],
    "tree t { b }",
  ],
  [
    "the last child leaves idle",
    "tree t { loop { a } }",
    (s, at) => s.remove(at("a")),
    "tree t { loop { idle } }",
  ],
  [
    "in a handler it leaves success",
    "graph g { state s { enter { a } } }",
    (s, at) => s.remove(at("a")),
    "graph g { state s { enter { success } } }",
  ],
  [
    "adding inside replaces idle",
    "tree t {\n\tloop { idle }\n}",
    (s, at) => s.insert(at("loop"), "inside", snippetOf("a")),
    "tree t {\n\tloop {\n\t\ta\n\t}\n}",
  ],
  [
    "adding inside an if stays out of its else",
    "tree t { if(x) { a } else { b } }",
    (s, at) => s.insert(at("if"), "inside", snippetOf("c")),
    "tree t { if(x) { a; c } else { b } }",
  ],
  [
    "a moved branch takes its comments and a new indent",
    "tree t {\n  # why\n  loop {\n    a # é🦊\n  }\n  race {\n    b\n  }\n}",
    (s, at) => s.move(at("loop"), at("b"), "before"),
    "tree t {\n  race {\n    # why\n    loop {\n      a # é🦊\n    }\n    b\n  }\n}",
  ],
  [
    "wrapping indents",
    "tree t {\n  race {\n    a\n  }\n}",
    (s, at) => s.wrap(at("race"), "loop"),
    "tree t {\n  loop {\n    race {\n      a\n    }\n  }\n}",
  ],
];

for (const [name, before, edit, after] of CASES) {
  test(name, async () => {
    const source = await read(before);
    assert.equal(
      apply(
        before,
        edit(source, (word) => source.items.find(({ keyword }) => keyword === word) as Item),
      ),
      after,
    );
  });
}

const UNTIDY = `# 🦊
tree t {
  a; b # one
  # two
  if(x) { c } else { d; e }
  sequence { f
    g # three
    loop { h }; i }
  while(y and  # four
        z) "label" {

    j;
  } # five
  k }
`;

test("every move of every node puts it there, parses, and loses no node or comment", async () => {
  const comments = (text: string) => text.match(/#.*/g)?.sort();
  const nodes = (source: Source) =>
    source.items
      .filter(({ isNode, keyword }) => isNode && keyword !== "idle")
      .map((item) => source.head(item).replace(/\s+/g, " "))
      .sort();
  for (const text of [
    UNTIDY,
    readFileSync("../examples/meadow/brains/rabbit.brain", "utf8").replace(/^test .*/ms, ""),
  ]) {
    const source = await read(text);
    const movable = source.items.filter(({ isNode, keyword }) => isNode && keyword !== "else");
    for (const [item, target] of movable.flatMap((item) =>
      movable.map((target) => [item, target] as const),
    )) {
      if (target.start >= item.start && target.end <= item.end) continue;
      for (const place of ["before", "after", ...(target.open ? ["inside"] : [])] as Place[]) {
        const moved = await read(apply(text, source.move(item, target, place)));
        await (
          await session
        )
          .ask("format", [], moved.text)
          .catch((error: Error) => assert.fail(`${error.message}\n${moved.text}`));
        assert.deepEqual(
          [comments(moved.text), nodes(moved)],
          [comments(text), nodes(source)],
          moved.text,
        );
        if (text !== UNTIDY) continue;
        const [now, there] = [item, target].map(({ keyword }) =>
          moved.items.find((other) => other.keyword === keyword),
        );
        const siblings = moved.childrenOf(
          place === "inside" ? there : moved.items[there?.parent ?? 0],
        );
        assert.equal(
          siblings.at(
            place === "inside"
              ? -1
              : siblings.indexOf(there as Item) + (place === "after" ? 1 : -1),
          ),
          now,
          moved.text,
        );
      }
    }
  }
});
