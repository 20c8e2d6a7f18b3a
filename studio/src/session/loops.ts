// Questions that are asked of the game again and again.
import { unlessRefused } from "./link";

export class Loops {
  private isClosed = false;
  private readonly sleepers = new Set<() => void>();

  /** Loops with a period of up to `maxHurriedPeriod` can be hurried. */
  constructor(
    private readonly maxHurriedPeriod: number,
    private readonly onFailure: (error: Error) => void,
  ) {}

  /** Runs `work` again and again, each time to its end. Returns what stops it. */
  repeat(period: number, work: () => Promise<unknown>): () => void {
    let isStopped = false;
    const loop = async () => {
      while (!isStopped && !this.isClosed) {
        const began = performance.now();
        await unlessRefused(work());
        await this.sleep(period - (performance.now() - began), period <= this.maxHurriedPeriod);
      }
    };
    loop().catch(this.onFailure);
    return () => void (isStopped = true);
  }

  private sleep(ms: number, canHurry: boolean): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.max(ms, 4));
      if (canHurry) this.sleepers.add(wake);
    });
  }

  hurry(): void {
    for (const wake of this.sleepers) wake();
  }

  close(): void {
    this.isClosed = true;
  }
}
