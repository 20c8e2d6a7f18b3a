// The text editor's view.
import { setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { download } from "../files";
import type { Diagnostic } from "../session/protocol";
import type { Document } from "../project/document";
import { useStudio } from "../session/context";
import type { Studio } from "../session/studio";
import { UndoButtons } from "../controls";
import { offsetAt } from "./offsets";

export function showInText(
  studio: Studio,
  { file, line, column }: Pick<Diagnostic, "file" | "line" | "column">,
) {
  const document = studio.project.documents.value.find(({ path }) => path === file);
  if (!document)
    return studio.say(`${file} is not one of the files that the game gave to Studio.`, true);
  const state = document.state.value;
  document.dispatch(
    state.update({
      selection: { anchor: offsetAt(state.doc, line, column) },
      scrollIntoView: true,
    }),
  );
  studio.project.shownIndex.value = document.index;
  studio.view.value = "Text";
}

function Editor({ document }: { document: Document }) {
  const diagnostics = useStudio().problems.value;
  const parent = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const state = document.state.peek();
    const view = new EditorView({
      state,
      parent: parent.current ?? undefined,
      scrollTo: EditorView.scrollIntoView(state.selection.main.head, { y: "center" }),
      dispatchTransactions(transactions) {
        view.update(transactions);
        for (const transaction of transactions) document.accept(transaction);
      },
    });
    document.dispatchToView = (transaction) => view.dispatch(transaction);
    return () => {
      document.dispatchToView = undefined;
      view.destroy();
    };
  }, [document]);

  const own = diagnostics.filter(({ file, line }) => file === document.path && line > 0);
  useEffect(() => {
    const state = document.state.peek();
    const marks = own.map(({ line, column, length, severity, message, hint }) => ({
      from: offsetAt(state.doc, line, column),
      to: offsetAt(state.doc, line, column + length),
      severity,
      message: `${message}\n${hint}`.trim(),
    }));
    document.dispatch(state.update(setDiagnostics(state, marks)));
  }, [document, JSON.stringify(own)]);

  return <div class="editor" ref={parent} />;
}

export function TextView() {
  const studio = useStudio();
  const { documents, shown, shownIndex } = studio.project;
  const document = shown.value;
  if (!document) return <p class="empty">The game gave Studio no brain files.</p>;
  const format = async () => {
    const before = document.text.value;
    const { text } = await studio.link.ask("format", [], before);
    if (document.text.value === before) document.replace(text);
  };
  return (
    <div class="view">
      <div class="toolbar">
        <select
          aria-label="File"
          value={document.index}
          onChange={(event) => (shownIndex.value = Number(event.currentTarget.value))}
        >
          {documents.value.map(({ index, name, isChanged }) => (
            <option value={index}>{isChanged.value ? `${name} (changed)` : name}</option>
          ))}
        </select>
        <button onClick={() => studio.attempt(format())}>Format</button>
        <button onClick={() => download(document.name, document.forSaving())}>Download</button>
        <button
          title="Go back to the text that it had at the start"
          disabled={document.text.value === document.original}
          onClick={() => document.replace(document.original)}
        >
          Revert
        </button>
        <UndoButtons />
      </div>
      <Editor document={document} />
    </div>
  );
}
