// The TextMate grammar, in the engine that VS Code uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { OnigScanner, OnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";
import { textSession } from "./harness";

const PATH = "../editors/vscode/brain.tmLanguage.json";

const grammar = new Registry({
  onigLib: loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm")).then(() => ({
    createOnigScanner: (patterns: string[]) => new OnigScanner(patterns),
    createOnigString: (text: string) => new OnigString(text),
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(PATH, "utf8"), PATH)),
}).loadGrammar("source.brain");

async function scopeOf(line: string, word: string) {
  const at = line.indexOf(word);
  const token = (await grammar)
    ?.tokenizeLine(line, INITIAL)
    .tokens.find(({ endIndex }) => endIndex > at);
  return token?.scopes.at(-1) ?? "";
}

test("each kind of token has its scope", async () => {
  for (const [line, word, scope] of [
    ['while(not is_day) "a # b" { go } # note', "# b", "string"],
    ['while(not is_day) "a # b" { go } # note', "note", "comment"],
    ['log("say \\" wait")', "wait", "string"],
    ["wait(1.5s..250ms)", "250ms", "constant.numeric"],
    ["world var größe: int", "größe", "variable"],
    ["task flee(run: bool)", "flee", "entity.name"],
    ["flee(run: true)", "run", "variable.parameter"],
    ["run_away", "run", "source"],
    ["always on(hit) { cry }", "always", "keyword"],
    ["check(always)", "always", "source"],
    ["event noise(where: vec3) keep 2s merge", "merge", "keyword"],
  ] as const) {
    assert.ok((await scopeOf(line, word)).startsWith(scope), `${word} in ${line}`);
  }
});

test("every word that the compiler knows is coloured", async () => {
  const { builtins } = await (await textSession()).ask("builtins");
  assert.ok(builtins.length > 50);
  for (const { name, example } of builtins)
    assert.match(await scopeOf(example, name), /^(keyword|storage|support|constant)/, example);
});
