// `bramble studio`, once for each file, until the window closes.
import { spawn, type ChildProcess } from "node:child_process";
import { createInterface } from "node:readline";
import { UIKind, Uri, env, window } from "vscode";
import { bramblePath, saveBrains } from "./command";

interface Running {
  child: ChildProcess;
  address: Promise<string>;
}

export class Studios {
  private readonly running = new Map<string, Running>();

  async open(file: string): Promise<void> {
    await saveBrains();
    const address = await (this.running.get(file) ?? this.start(file)).address;
    // An editor in a browser would open it through a proxy of its own, which drops the token.
    if (env.uiKind === UIKind.Desktop) await env.openExternal(Uri.parse(address));
    else if (await window.showInformationMessage(`Studio is at ${address}`, "Copy"))
      await env.clipboard.writeText(address);
  }

  private start(file: string): Running {
    const child = spawn(bramblePath(), ["studio", "--no-open", file]);
    let errors = "";
    child.stderr.on("data", (chunk: Buffer) => (errors += chunk.toString()));
    const address = new Promise<string>((resolve, reject) => {
      const fail = (cause: string) => {
        this.running.delete(file);
        reject(new Error(`Studio did not start: ${cause}`));
      };
      createInterface(child.stdout).once("line", resolve);
      child.once("error", ({ message }) => fail(message));
      child.once("close", () => fail(errors));
    });
    this.running.set(file, { child, address });
    return { child, address };
  }

  dispose(): void {
    for (const { child } of this.running.values()) child.kill();
  }
}
