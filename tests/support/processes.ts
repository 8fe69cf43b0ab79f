import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createConnection, createServer } from "node:net";
import { onTestFinished, vi } from "vitest";

/** Stops `child` when the test ends, and waits until it has. */
export function stopAfterTest<Child extends ChildProcess>(child: Child): Child {
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  return child;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function untilListening(port: number): Promise<void> {
  await eventually(async () => {
    const socket = createConnection(port, "127.0.0.1");
    await once(socket, "connect");
    socket.destroy();
  });
}

/** Repeats `attempt` until it stops throwing. */
export function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(attempt, { timeout: 60_000, interval: 100 });
}
