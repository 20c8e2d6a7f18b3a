// Everything that is wrong now. Each is listed for as long as its cause lasts.
import type { Diagnostic, Replies } from "../session/protocol";
import type { Document } from "./document";
import type { Project } from "./project";
import { unreadableAt } from "./saving";

/** `line` is 0 if it has no place in the file, and `file` is empty if it is of none. */
export type Problem = Diagnostic;

const problem = (severity: Problem["severity"], file: string, message: string, hint = "") => ({
  severity,
  file,
  line: 0,
  column: 0,
  length: 0,
  message,
  hint,
});

function ofFile(document: Document): Problem[] {
  const { path, isMissing, problem: cause } = document.info.value;
  if (isMissing)
    return [problem("warning", path, cause, "to write it again, save while it is on show")];
  if (cause) return [problem("error", path, `cannot be read: ${cause}`)];
  const at = unreadableAt(document);
  if (at < 0) return [];
  const { number, from, text } = document.state.value.doc.lineAt(at);
  const hint = "replace each \uFFFD here, or save the file as UTF-8 in the program that wrote it";
  return [
    {
      ...problem("error", path, "the file is not UTF-8", hint),
      line: number,
      column: [...text.slice(0, at - from)].length + 1,
      length: 1,
    },
  ];
}

function ofCompiler({ compiler }: Project): Problem[] {
  const checks = compiler.checks.value;
  const programs = checks.filter(({ document }) => document.info.value.hasProgram);
  return checks.flatMap(({ document, reply: { diagnostics, refusal } }) => {
    // A file that is only imported may rely on what its importer declares.
    const isImported =
      !document.info.value.hasProgram &&
      programs.some(({ reply }) => reply.reads.includes(document.index));
    return [
      ...diagnostics.filter(({ severity }) => !isImported || severity !== "error"),
      ...(refusal ? [problem("error", document.path, `the game would refuse it: ${refusal}`)] : []),
    ];
  });
}

function ofWorld({ stepError, postsLost, breakpoints }: Replies["world"]): Problem[] {
  return [
    ...(stepError ? [problem("error", "", stepError)] : []),
    ...(postsLost > 0 ? [problem("warning", "", `posts that found no room: ${postsLost}`)] : []),
    ...breakpoints
      .filter((point) => point.problem)
      .map((point) => problem("error", "", `the breakpoint on ${point.title}: ${point.problem}`)),
  ];
}

export function listProblems(project: Project, world?: Replies["world"]): Problem[] {
  const compiled = ofCompiler(project);
  const refusal = project.changed.value.length > 0 ? project.saving.refusal.value : "";
  const isNew = refusal !== "" && !compiled.some(({ message }) => message.endsWith(refusal));
  const all = [
    ...project.documents.value.flatMap(ofFile),
    ...compiled,
    ...(isNew ? [problem("error", "", `the save failed: ${refusal}`)] : []),
    ...project.host.storage.failed.value.map((path) =>
      problem("error", path, "the browser has no room to keep it", "download it before you leave"),
    ),
    ...(world ? ofWorld(world) : []),
  ];
  return [...new Map(all.map((one) => [JSON.stringify(one), one])).values()].sort(
    (a, b) => Number(b.severity === "error") - Number(a.severity === "error"),
  );
}
