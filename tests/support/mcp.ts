// The official TypeScript SDK's clients, one for each era of the protocol, behind one interface.

import { spawn } from "node:child_process";
import {
  Client as ModernClient,
  StreamableHTTPClientTransport as ModernHttp,
} from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as LegacyHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CallToolResultSchema, type Progress, type Tool } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished } from "vitest";
import { type Home, serverBinary } from "./home.ts";
import { freePort, stopAfterTest, untilListening } from "./processes.ts";

export const MODERN_REVISION = "2026-07-28";

/** A legacy client opens with `initialize`; a modern one never sends it. */
export type Era = "legacy" | "modern";

/** An entry of an assistant's configuration. */
export interface Command {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Endpoint {
  url: URL;
  token?: string;
}

interface CallOptions {
  signal?: AbortSignal;
  onprogress?: (progress: Progress) => void;
}

export class Assistant {
  private constructor(private readonly client: LegacyClient | ModernClient) {}

  /** Connects until the test ends. */
  static async connect(era: Era, server: Command | Endpoint, name = "porchlight-tests"): Promise<Assistant> {
    const identity = { name, version: "1.0.0" };
    if (era === "legacy") {
      const client = new LegacyClient(identity);
      onTestFinished(() => client.close());
      await client.connect(
        "url" in server ? new LegacyHttp(server.url, authorised(server)) : new LegacyStdio(server),
      );
      return new Assistant(client);
    }
    const client = new ModernClient(identity, { versionNegotiation: { mode: { pin: MODERN_REVISION } } });
    onTestFinished(() => client.close());
    await client.connect(
      "url" in server ? new ModernHttp(server.url, authorised(server)) : new ModernStdio(server),
    );
    return new Assistant(client);
  }

  get server() {
    return { ...this.client.getServerVersion(), instructions: this.client.getInstructions() };
  }

  async tools(): Promise<Tool[]> {
    return (await this.client.listTools()).tools as Tool[];
  }

  /** Calls a tool, which may refuse. */
  async attempt(name: string, args: Record<string, unknown>, options?: CallOptions) {
    const params = { name, arguments: args };
    const result = CallToolResultSchema.parse(
      await (this.client instanceof LegacyClient
        ? this.client.callTool(params, undefined, options)
        : this.client.callTool(params, options)),
    );
    // Some assistants would show the model only this, and drop the text.
    expect(result.structuredContent).toBeUndefined();
    const text = result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    return { text, failed: result.isError === true };
  }

  /** Calls a tool that must succeed, and returns its text. */
  async call(name: string, args: Record<string, unknown>, options?: CallOptions): Promise<string> {
    const { text, failed } = await this.attempt(name, args, options);
    expect(failed, text).toBe(false);
    return text;
  }
}

function authorised({ token }: Endpoint) {
  return token === undefined ? {} : { requestInit: { headers: { Authorization: `Bearer ${token}` } } };
}

/** `porchlight mcp ...args`, for a client to start. */
export function stdioServer(home: Home, ...args: string[]): Command {
  return { command: serverBinary, args: ["mcp", ...args], env: home.env };
}

/** Runs `porchlight mcp ...args` over HTTP until the test ends. */
export async function httpServer(home: Home, ...args: string[]): Promise<Endpoint> {
  const port = await freePort();
  const token = args.includes("--no-token") ? undefined : crypto.randomUUID();
  stopAfterTest(
    spawn(serverBinary, ["mcp", ...args, "--http", "--port", String(port)], {
      env: { ...home.env, PORCHLIGHT_TOKEN: token },
      stdio: "ignore",
    }),
  );
  await untilListening(port);
  return { url: new URL(`http://127.0.0.1:${port}/mcp`), token };
}
