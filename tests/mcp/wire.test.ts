// What an SDK would hide: the very lines on stdout, and the status of an HTTP request.

import { once } from "node:events";
import { chmodSync, copyFileSync } from "node:fs";
import { parse } from "node:path";
import { expect, test } from "vitest";
import { pdf } from "../support/documents.ts";
import { executableSuffix, Home, serverBinary } from "../support/home.ts";
import { LineProcess } from "../support/lines.ts";
import { Assistant, httpServer, MODERN_REVISION } from "../support/mcp.ts";

function start(home: Home, command = serverBinary) {
  return new LineProcess(command, ["mcp", home.folder("Shared")], {
    env: home.env,
    cwd: parse(home.root).root,
  });
}

async function initialize(server: LineProcess, protocolVersion = "2025-11-25") {
  const clientInfo = { name: "porchlight-tests", version: "1.0.0" };
  const { result } = await server.request("initialize", { protocolVersion, capabilities: {}, clientInfo });
  server.send({ method: "notifications/initialized" });
  return result?.protocolVersion;
}

test("works from an odd path with a bare environment and prints only protocol", async () => {
  const home = new Home();
  const command = home.write(`Mes programmes préférés/porchlight${executableSuffix}`, "");
  copyFileSync(serverBinary, command);
  chmodSync(command, 0o700);
  const path = home.write("Shared/Reçu.pdf", await pdf("Café crème"));
  const server = start(home, command);

  await initialize(server);
  const { result } = await server.request("tools/call", { name: "read_file", arguments: { path } });
  server.child.stdin.end();

  expect(JSON.stringify(result)).toContain("Café crème");
  expect(await once(server.child, "close")).toEqual([0, null]);
  expect(server.messages).toMatchObject([
    { jsonrpc: "2.0", id: 1 },
    { jsonrpc: "2.0", id: 2 },
  ]);
});

test.each([
  ["2024-11-05", "2024-11-05"],
  ["2025-03-26", "2025-03-26"],
  ["2025-06-18", "2025-06-18"],
  ["2025-11-25", "2025-11-25"],
  ["2023-01-01", "2025-11-25"],
])("a client that asks for %s gets %s", async (asked, agreed) => {
  expect(await initialize(start(new Home()), asked)).toBe(agreed);
});

test("a client may probe for the modern era and still choose the legacy one", async () => {
  const server = start(new Home());
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": MODERN_REVISION,
    "io.modelcontextprotocol/clientCapabilities": {},
  };

  expect((await server.request("server/discover", { _meta })).result?.supportedVersions).toContain(
    MODERN_REVISION,
  );
  expect(await initialize(server)).toBe("2025-11-25");
});

test("notifications get no reply", async () => {
  const server = start(new Home());
  await initialize(server);

  server.send({ method: "notifications/cancelled", params: { requestId: 99 } });
  server.send({ method: "notifications/roots/list_changed" });
  server.send({ method: "notifications/unheard_of" });
  await server.request("ping");

  expect(server.messages.map((message) => message.id)).toEqual([1, 2]);
});

test("a broken line or an unknown method does not end the session", async () => {
  const server = start(new Home());
  await initialize(server);

  server.child.stdin.write('{"jsonrpc": \n');
  expect((await server.request("no/such/method")).error?.code).toBe(-32601);
  expect((await server.request("tools/list")).result).toHaveProperty("tools");
});

test.each(["legacy", "modern"] as const)("over HTTP a %s client needs the token", async (era) => {
  const home = new Home();
  const { url, token } = await httpServer(home, home.folder("Shared"));

  expect((await fetch(url, { method: "POST", body: "{}" })).status).toBe(401);
  await expect(Assistant.connect(era, { url, token: "wrong" })).rejects.toThrow();
  expect(await (await Assistant.connect(era, { url, token })).tools()).not.toHaveLength(0);
});
