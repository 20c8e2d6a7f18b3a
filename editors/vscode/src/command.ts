// Finding the `bramble` command, and the files to give it.
import { resolve } from "node:path";
import { commands, window, workspace, type Uri } from "vscode";

export function bramblePath(): string {
  const path = workspace.getConfiguration("bramble").get("path", "bramble");
  return /[\\/]/.test(path)
    ? resolve(workspace.workspaceFolders?.[0]?.uri.fsPath ?? "", path)
    : path;
}

export async function offerSetting(cause: string): Promise<void> {
  const message = `Cannot run ${bramblePath()}: ${cause}. Install Bramble, or say where it is.`;
  if (await window.showErrorMessage(message, "Set bramble.path"))
    await commands.executeCommand("workbench.action.openSettings", "bramble.path");
}

/** The command reads the disk, and a brain may import any other. */
export async function saveBrains(): Promise<void> {
  const drafts = workspace.textDocuments.filter(
    ({ languageId, isDirty, isUntitled }) => languageId === "brain" && isDirty && !isUntitled,
  );
  const saved = await Promise.all(drafts.map(async (document) => document.save()));
  if (saved.includes(false)) throw new Error("A brain could not be saved.");
}

/** `given` is the file whose button was pressed, if one was. */
export function chosenFile(given?: Uri): string {
  const uri = given ?? window.activeTextEditor?.document.uri;
  if (uri?.scheme !== "file") throw new Error("Open a brain that is saved in a file first.");
  return uri.fsPath;
}
