// Turning a part of the chosen agent's past into a brain test.
import { FileButton } from "../controls";
import { brainsAmong, download, readFiles } from "../files";
import { useStudio } from "../session/context";
import { Link } from "../session/link";
import type { Studio } from "../session/studio";
import { showInText } from "../text/TextView";
import { seconds } from "../words";
import { playground } from "../workspace";

export interface TimeRange {
  from: number;
  to: number;
}

const argsOf = ({ watch }: Studio, { from, to }: TimeRange) => [
  watch.id.value ?? "",
  Math.round(from),
  Math.round(to),
];

/** It goes to the end of the brain's file as a draft, or is downloaded if there is no such file. */
async function makeTest(studio: Studio, range: TimeRange): Promise<void> {
  const tree = studio.liveTree.value;
  const { text, note } = await studio.link.ask("test", [...argsOf(studio, range), tree?.id ?? 0]);
  const document = studio.project.documents.value[tree?.file ?? -1];
  if (!document) {
    download(`${tree?.name}_test.txt`, text);
    return studio.say(`Paste the test into the brain's file. ${note}`);
  }
  const old = document.text.value;
  const gap = old.endsWith("\n") ? "\n" : "\n\n";
  document.change({ from: old.length, insert: gap + text });
  const line = document.state.value.doc.lineAt(old.length + gap.length).number;
  showInText(studio, { file: document.path, line, column: 1 });
  studio.say(`The test is at the end of ${document.name}. Save to keep it. ${note}`);
}

/** A recording holds no brain that can be run, so the designer gives the files. */
async function makeTestOfRecording(
  studio: Studio,
  range: TimeRange,
  chosen: File[],
): Promise<void> {
  const brains = brainsAmong(await readFiles(chosen));
  const name = brains[0]?.name;
  if (name === undefined) throw new Error("Choose the recorded .brain file, with its imports.");
  const link = new Link((await playground()).openFiles(brains, false));
  await link.ask("open", [], studio.recording);
  const { text, note } = await link.ask("test", argsOf(studio, range));
  const file = name.replace(/\.brain$/i, "_test.brain");
  download(file, `import ${JSON.stringify(name)}\n\n${text}`);
  studio.say(`Put ${file} beside ${name}. ${note}`);
}

export function MakeTest({ range }: { range: TimeRange }) {
  const studio = useStudio();
  const title = `Write a brain test of ${seconds(range.from)} to ${seconds(range.to)}. Shift+drag picks another time range.`;
  return studio.tracks ? (
    <FileButton
      title={title}
      accept=".brain"
      onChoose={(files) => makeTestOfRecording(studio, range, files)}
    >
      Make test…
    </FileButton>
  ) : (
    <button title={title} onClick={() => studio.attempt(makeTest(studio, range))}>
      Make test
    </button>
  );
}
