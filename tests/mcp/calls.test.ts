// What an assistant does, in each era of the protocol and by each way of reaching the engine.

import { truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Activity } from "../../ui/src/lib/api.gen.ts";
import { samples } from "../support/documents.ts";
import { Home, serverBinary } from "../support/home.ts";
import { LineProcess } from "../support/lines.ts";
import { Assistant, httpServer, stdioServer } from "../support/mcp.ts";

const routes = {
  stdio: (home: Home, folder: string) => stdioServer(home, folder),
  HTTP: (home: Home, folder: string) => httpServer(home, folder),
  "stdio and the sidecar": async (home: Home, folder: string) => {
    await home.porchlight("folders", "add", folder);
    await new LineProcess(serverBinary, ["serve"], { env: home.env }).request("status");
    return stdioServer(home, "--client", "claude-desktop");
  },
};

describe.each(["legacy", "modern"] as const)("a %s client", (era) => {
  describe.each(Object.entries(routes))("over %s", (way, route) => {
    async function start() {
      const home = new Home();
      const folder = home.folder("Shared");
      return { home, folder, assistant: await Assistant.connect(era, await route(home, folder)) };
    }

    test("learns who the server is and lists a folder", async () => {
      const { home, folder, assistant } = await start();
      home.write("Shared/Café.txt", "");

      expect(assistant.server.name).toBe("porchlight");
      expect(assistant.server.version).toBe((await home.porchlight("--version")).trim());
      expect((await assistant.tools()).map((tool) => tool.name)).toContain("list_directory");
      expect(await assistant.call("list_directory", { path: folder })).toContain("[FILE] Café.txt");
    });

    test("reads a PDF, a Word file and a spreadsheet as Markdown", async () => {
      const { home, assistant } = await start();
      for (const { name, bytes, markdown } of samples) {
        const path = home.write(`Shared/${name}`, await bytes());
        expect(await assistant.call("read_file", { path })).toMatch(markdown);
      }
    });

    test("edits a file, with arguments as they are or as strings", async () => {
      const { home, assistant } = await start();
      const path = home.write("Shared/soup.md", "leeks\r\nsalt\r\n");
      const edits = (oldText: string, newText: string) => [{ oldText, newText }];

      expect(await assistant.call("edit_file", { path, edits: edits("leeks", "onions") })).toContain(
        "+onions",
      );
      await assistant.call("edit_file", {
        path,
        edits: JSON.stringify(edits("salt", "sand")),
        dryRun: "true",
      });
      await assistant.call("edit_file", {
        path,
        edits: JSON.stringify(edits("salt", "[1]")),
        dryRun: "false",
      });

      expect(home.read(path)).toBe("onions\r\n[1]\r\n");
      expect(await assistant.call("read_text_file", { path, head: "1" })).not.toContain("[1]");
    });

    test("is refused a file outside the folder and a bad argument, and carries on", async () => {
      const { home, folder, assistant } = await start();

      const outside = await assistant.attempt("read_file", { path: home.write("diary.txt", "my secret") });
      expect(outside.failed).toBe(true);
      expect(outside.text).not.toContain("my secret");
      const incomplete = await assistant.attempt("read_file", {});
      expect(incomplete.failed).toBe(true);
      expect(incomplete.text).toContain("path");

      await assistant.call("list_directory", { path: folder });
    });

    // Without sessions, nothing ties a legacy client's cancellation to its call.
    test.skipIf(era === "legacy" && way === "HTTP")(
      "hears of progress on long work and can cancel it",
      async () => {
        const { home, folder, assistant } = await start();
        const path = home.write("Shared/film.bin", "");
        truncateSync(path, 2 ** 30);
        const sources = Array<string>(20).fill(path);
        const cancel = new AbortController();

        const call = assistant.call(
          "read",
          { operation: "content", format: "checksum", sources },
          { signal: cancel.signal, onprogress: () => cancel.abort(new Error("Seen enough")) },
        );

        await expect(call).rejects.toThrow("Seen enough");
        await assistant.call("list_directory", { path: folder });
        const outcome = async () => {
          const activity = JSON.parse(await home.porchlight("activity", "--json")) as Activity[];
          return activity.find((entry) => entry.tool === "read")?.outcome;
        };
        await expect.poll(outcome).toMatch(/failed|partial/);
      },
    );
  });
});
