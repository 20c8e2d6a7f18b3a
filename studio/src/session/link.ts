// Requests and their replies, over any transport. One message is in flight at a time, and it
// carries every request that was waiting, so a game that polls slowly still answers them together.
import { signal } from "@preact/signals";
import type { Replies } from "./protocol";

export interface Transport {
  exchange(message: Uint8Array<ArrayBuffer>): Promise<Uint8Array>;
  close(): void;
}

/** The session understood and said no; the link still works. */
export class Refusal extends Error {}

interface Waiting {
  parts: Uint8Array[];
  resolve(reply: never): void;
  reject(error: unknown): void;
}

const MAX_REQUESTS = 16;
const LATE_MS = 1500;
const encoder = new TextEncoder();

export const utf8 = (text: string) => encoder.encode(text);

function join(parts: Uint8Array[]) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export class Link {
  /** The message in flight has waited so long that the designer should be told. */
  readonly isLate = signal(false);
  private waiting: Waiting[] = [];
  private isBusy = false;

  constructor(readonly transport: Transport) {}

  ask<Verb extends keyof Replies>(
    verb: Verb,
    args: (string | number)[] = [],
    body: string | Uint8Array = "",
  ) {
    const bytes = typeof body === "string" ? utf8(body) : body;
    const head = utf8(`${[bytes.length, verb, ...args].join(" ")}\n`);
    return new Promise<Replies[Verb]>((resolve, reject) => {
      this.waiting.push({ parts: [head, bytes], resolve, reject });
      if (!this.isBusy) {
        this.isBusy = true;
        queueMicrotask(() => void this.send());
      }
    });
  }

  private async send() {
    while (this.waiting.length > 0) {
      const batch = this.waiting.splice(0, MAX_REQUESTS);
      const timer = setTimeout(() => (this.isLate.value = true), LATE_MS);
      try {
        const answer = await this.transport.exchange(
          join(batch.flatMap((request) => request.parts)),
        );
        const replies = JSON.parse(new TextDecoder().decode(answer)) as { error?: string }[];
        batch.forEach((request, index) => {
          const reply = replies[index];
          if (reply && reply.error === undefined) request.resolve(reply as never);
          else request.reject(new Refusal(reply?.error ?? "the request was not answered"));
        });
      } catch (error) {
        for (const request of batch) request.reject(error);
      }
      clearTimeout(timer);
      this.isLate.value = false;
    }
    this.isBusy = false;
  }
}

export function unlessRefused<T>(reply: Promise<T>): Promise<T | undefined> {
  return reply.catch((error: unknown) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
}
