// CodeMirror for brains. Errors, completion and hover come from the session's compiler; only the
// colours are decided here.
import { autocompletion, closeBrackets, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap } from "@codemirror/commands";
import {
  HighlightStyle,
  StreamLanguage,
  bracketMatching,
  indentOnInput,
  indentService,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { EditorState, Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  hoverTooltip,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { draftsOf } from "../project/compiler";
import type { Project } from "../project/project";
import { byteOffset, stringOffsets } from "./offsets";

const STYLE_OF_KIND: Record<string, string> = {
  keyword: "keyword",
  type: "typeName",
  value: "number",
};

function colouring(project: Project) {
  return StreamLanguage.define({
    languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[})\]]$/ },
    token(stream) {
      if (stream.match(/#.*/)) return "comment";
      if (stream.match(/"(\\.|[^"\\])*"?/)) return "string";
      if (stream.match(/\d+(\.\d+)?\w*/)) return "number";
      if (!stream.match(/[\p{L}_][\p{L}\p{N}_]*/u)) {
        stream.next();
        return null;
      }
      if (stream.peek() === ":") return "propertyName";
      const word = stream.current();
      const builtin = project.builtins.find(({ name }) => name === word);
      return builtin ? (STYLE_OF_KIND[builtin.kind] ?? "atom") : null;
    },
  });
}

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--success)" },
  { tag: tags.number, color: "var(--warning)" },
  { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: [tags.atom, tags.typeName], color: "var(--running)" },
  { tag: tags.propertyName, color: "var(--faint)" },
]);

function note(detail: string, doc: string) {
  const dom = document.createElement("div");
  dom.className = "hover-note";
  dom.append(Object.assign(document.createElement("code"), { textContent: detail }), doc);
  return dom;
}

/** A line follows the last one that has text: a step in after an opening bracket, and out before a closing one. */
const indenting = indentService.of((context, position) => {
  const line = context.lineAt(position, 1);
  let above = context.lineAt(position, -1);
  while (above.from > 0 && (above.from === line.from || above.text.trim() === ""))
    above = context.lineAt(above.from - 1, -1);
  const code = above.text.replace(/"(\\.|[^"\\])*"|#.*/g, "").trimEnd();
  const steps =
    Number(/[{([]$/.test(code)) - Number(/^\s*[})\]]/.test(context.textAfterPos(position)));
  return Math.max(context.lineIndent(above.from, -1) + steps * context.unit, 0);
});

export function editorExtensions(project: Project, file: number, text: string): Extension {
  function askAt<Verb extends "complete" | "describe">(
    verb: Verb,
    state: EditorState,
    offset: number,
  ) {
    const text = state.doc.toString();
    const { args, body } = draftsOf(project.compiler.texts().with(file, text));
    return project.link.ask(verb, [file, byteOffset(text, offset), ...args], body);
  }

  async function complete(context: CompletionContext) {
    if (!context.explicit && !context.matchBefore(/[\p{L}_.][\p{L}\p{N}_]*/u)) return null;
    const { start, options } = await askAt("complete", context.state, context.pos);
    return {
      from: stringOffsets(context.state.doc.toString())[start] ?? context.pos,
      options: options.map(({ label, kind, detail, doc }) => ({
        label,
        detail: kind,
        info: () => note(detail, doc),
      })),
      validFor: /^[\p{L}\p{N}_]*$/u,
    };
  }

  return [
    lineNumbers(),
    lintGutter(),
    indenting,
    indentOnInput(),
    indentUnit.of(/^\t/m.test(text) ? "\t" : "  "),
    highlightActiveLine(),
    bracketMatching(),
    closeBrackets(),
    colouring(project),
    syntaxHighlighting(colours),
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip(async (view, pos) => {
      const { detail, doc = "" } = await askAt("describe", view.state, pos);
      return detail === undefined
        ? null
        : { pos, above: true, create: () => ({ dom: note(detail, doc) }) };
    }),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    // The browser's own Undo and Redo, from its menus.
    EditorView.domEventHandlers({
      beforeinput({ inputType }) {
        const command = { historyUndo: project.undo, historyRedo: project.redo }[inputType];
        return command?.() !== undefined;
      },
    }),
    EditorView.contentAttributes.of({ "aria-label": "Brain text" }),
  ];
}
