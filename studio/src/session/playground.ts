// The WebAssembly build as a transport. examples/studio/playground.c is its other side.
import { utf8, type Transport } from "./link";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  allocate(size: number): number;
  open_meadow(seed: number, rabbits: number): number;
  add_file(path: number, text: number): number;
  open_files(rehearse: number): number;
  step(): void;
  hash(): bigint;
  answer(message: number, length: number): number;
}

export interface GivenFile {
  name: string;
  bytes: Uint8Array;
}

const STEP_MS = 1000 / 30;
const MAX_CATCH_UP = 4;
const NOT_SUPPORTED = 52;

function must(result: number, what: string) {
  if (result === 0) throw new Error(`The playground cannot ${what}.`);
  return result >>> 0;
}

export class Playground implements Transport {
  private timer?: ReturnType<typeof setInterval>;

  private constructor(readonly engine: Exports) {}

  static async start(module: WebAssembly.Module) {
    // The C library's formatting code names a few system calls that the engine never reaches.
    const system = Object.fromEntries(
      WebAssembly.Module.imports(module).map(({ name }) => [name, () => NOT_SUPPORTED]),
    );
    const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system });
    const engine = instance.exports as unknown as Exports;
    engine._initialize();
    return new Playground(engine);
  }

  private copyIn(bytes: Uint8Array) {
    const address = must(this.engine.allocate(bytes.length + 1), "hold so much");
    const block = new Uint8Array(this.engine.memory.buffer, address, bytes.length + 1);
    block.set(bytes);
    block[bytes.length] = 0;
    return address;
  }

  openMeadow(seed: number, rabbits: number) {
    must(this.engine.open_meadow(seed, rabbits), "make that meadow");
    return this;
  }

  /** Unless it rehearses the first file, it is ready for a recording. */
  openFiles(files: GivenFile[], rehearse = files.length > 0) {
    for (const file of files) {
      must(
        this.engine.add_file(this.copyIn(utf8(file.name)), this.copyIn(file.bytes)),
        "open so many files",
      );
    }
    must(this.engine.open_files(Number(rehearse)), "open those files");
    return this;
  }

  run() {
    let due = performance.now();
    this.timer = setInterval(() => {
      const now = performance.now();
      for (due = Math.max(due, now - MAX_CATCH_UP * STEP_MS); due <= now; due += STEP_MS)
        this.engine.step();
    }, STEP_MS / 2);
    return this;
  }

  exchange(message: Uint8Array) {
    const address = must(this.engine.answer(this.copyIn(message), message.length), "hold so much");
    const rest = new Uint8Array(this.engine.memory.buffer, address);
    return Promise.resolve(rest.slice(0, rest.indexOf(0)));
  }

  close() {
    clearInterval(this.timer);
  }
}
