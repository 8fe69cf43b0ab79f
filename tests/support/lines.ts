import { type ChildProcessByStdio, spawn, type SpawnOptions } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { eventually, stopAfterTest } from "./processes.ts";

export interface Message {
  id?: number | string | null;
  method?: string;
  result?: Record<string, unknown>;
  error?: { code: number | string; message: string };
}

/** A program that speaks one JSON message a line, with no library in between. It stops when the test ends. */
export class LineProcess {
  readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly lines: string[] = [];
  private lastId = 0;

  constructor(command: string, args: string[], options: Pick<SpawnOptions, "env" | "cwd">) {
    this.child = stopAfterTest(spawn(command, args, { ...options, stdio: ["pipe", "pipe", "ignore"] }));
    createInterface(this.child.stdout).on("line", (line) => this.lines.push(line));
  }

  /** All it has printed. Throws if any line is not JSON. */
  get messages(): Message[] {
    return this.lines.map((line) => JSON.parse(line) as Message);
  }

  send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  request(method: string, params: object = {}): Promise<Message> {
    const id = ++this.lastId;
    this.send({ id, method, params });
    return eventually(() => {
      const reply = this.messages.find((message) => message.id === id && message.method === undefined);
      if (!reply) throw new Error(`No reply to ${method}`);
      return reply;
    });
  }
}
