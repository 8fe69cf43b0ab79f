import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Event, Preferences, Problem, Results } from "../../ui/src/lib/api.gen.ts";
import type { Arguments, Method } from "../../ui/src/lib/backend.ts";
import { type Home, serverBinary } from "../support/home.ts";
import { stopAfterTest } from "../support/processes.ts";

export type Reply = { result: unknown } | { error: Problem };

/** The real `porchlight serve`, until the test ends. */
export class Sidecar {
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private lastId = 0;
  private child;

  constructor(
    private readonly home: Home,
    private readonly onEvent: (event: Event) => void,
  ) {
    this.child = this.start();
  }

  private start() {
    const child = spawn(serverBinary, ["serve"], { env: this.home.env, stdio: ["pipe", "pipe", "ignore"] });
    // The page may still be asking while the test winds down.
    child.stdin.on("error", () => undefined);
    createInterface(child.stdout).on("line", (line) => {
      const message = JSON.parse(line) as { event: Event } | ({ id: number } & Reply);
      if ("event" in message) this.onEvent(message.event);
      else this.waiting.get(message.id)?.(message);
    });
    return stopAfterTest(child);
  }

  /** Kills it, as a crash would, and returns the function that starts it again. */
  async crash(): Promise<() => void> {
    this.child.kill("SIGKILL");
    await once(this.child, "exit");
    this.onEvent({ type: "stopped" });
    return () => void (this.child = this.start());
  }

  send(request: { method: string; params: object }): Promise<Reply> {
    const id = ++this.lastId;
    this.child.stdin.write(`${JSON.stringify({ id, ...request })}\n`);
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  /** For a test's own questions and set-up. Throws on a refusal. */
  async ask<M extends Method>(method: M, ...[params]: Arguments<M>): Promise<Results[M]> {
    const reply = await this.send({ method, params: params ?? {} });
    if ("error" in reply) throw new Error(reply.error.message);
    return reply.result as Results[M];
  }

  async prefer(changes: Partial<Preferences>): Promise<void> {
    await this.ask("set_preferences", { preferences: { ...(await this.ask("preferences")), ...changes } });
  }
}
