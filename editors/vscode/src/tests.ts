// `bramble test` as a task, whose failures go to Problems.
import { ProcessExecution, Task, TaskScope, tasks, workspace } from "vscode";
import { bramblePath, saveBrains } from "./command";

export async function runTests(files: string[]): Promise<void> {
  await saveBrains();
  const execution = new ProcessExecution(bramblePath(), ["test", ...files]);
  const task = new Task(
    { type: "bramble" },
    TaskScope.Workspace,
    "test",
    "bramble",
    execution,
    "$bramble-test",
  );
  task.presentationOptions = { clear: true };
  await tasks.executeTask(task);
}

export async function runAllTests(): Promise<void> {
  const files = await workspace.findFiles("**/*.brain");
  if (files.length === 0) throw new Error("There is no .brain file in this workspace.");
  await runTests(files.map(({ fsPath }) => fsPath).sort());
}
