// Registers the extension's commands, and starts the language server.
import { commands, workspace, type ExtensionContext, type Uri } from "vscode";
import { chosenFile } from "./command";
import { Server } from "./server";
import { Studios } from "./studios";
import { runAllTests, runTests } from "./tests";

export async function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const [server, studios] = [new Server(), new Studios()];
  subscriptions.push(
    server,
    studios,
    commands.registerCommand("bramble.testFile", (uri?: Uri) => runTests([chosenFile(uri)])),
    commands.registerCommand("bramble.testAll", runAllTests),
    commands.registerCommand("bramble.studio", (uri?: Uri) => studios.open(chosenFile(uri))),
    commands.registerCommand("bramble.restart", () => server.restart()),
    workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("bramble.path") && server.restart(),
    ),
  );
  await server.restart();
}
