// `bramble lsp`, which gives errors, completion, hover, definitions and formatting.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { bramblePath, offerSetting } from "./command";

export class Server {
  private client?: LanguageClient;
  private readonly files = workspace.createFileSystemWatcher("**/*.brain");
  private turn: Promise<void> = Promise.resolve();

  /** Restarts wait for one another, so that there is never a second server. */
  restart(): Promise<void> {
    const next = this.turn.then(() => this.stop()).then(() => this.start());
    this.turn = next.catch(() => undefined);
    return next;
  }

  private async start(): Promise<void> {
    const command = bramblePath();
    // The client's own report of a missing command names neither it nor the setting.
    try {
      await promisify(execFile)(command, ["--version"]);
    } catch (error) {
      return void offerSetting((error as Error).message);
    }
    this.client = new LanguageClient(
      "bramble",
      "Bramble",
      { command, args: ["lsp"] },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "brain" })),
        synchronize: { fileEvents: this.files },
      },
    );
    await this.client.start();
  }

  private async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  async dispose(): Promise<void> {
    this.files.dispose();
    await this.stop();
  }
}
