// The protocol's own checkers. Each exits with 0 only if it is satisfied.

import { join } from "node:path";
import { expect, test } from "vitest";
import { Home, run } from "../support/home.ts";
import { httpServer, MODERN_REVISION, stdioServer } from "../support/mcp.ts";
import { withTools } from "../support/tools.ts";

const LEGACY_REVISION = "2025-11-25";

test.each(["legacy", "modern"])("the Inspector has no remark on any schema in the %s era", async (era) => {
  const home = new Home();
  const porchlight = stdioServer(home, home.folder("Shared"), "--tools", "all");
  const config = home.write("inspector.json", JSON.stringify({ mcpServers: { porchlight } }));
  const server = ["--config", config, "--server", "porchlight", "--protocol-era", era];

  const { stdout, stderr } = await run(
    "mcp-inspector",
    ["--cli", ...server, "--method", "tools/list", "--strict"],
    {
      env: { ...withTools(home), MCP_INSPECTOR_SECRET_STORE: "memory" },
    },
  );

  expect(stdout).toContain('"search_files"');
  // It always says where it keeps its own secrets.
  expect(stderr.replace(/^\[mcp-inspector\] .*secret.*\n/gim, "")).toBe("");
});

// The other scenarios call tools, prompts or resources that only the suite's example server has.
test.each([
  ["server-initialize", LEGACY_REVISION],
  ["ping", LEGACY_REVISION],
  ["tools-list", LEGACY_REVISION],
  ["dns-rebinding-protection", LEGACY_REVISION],
  ["server-stateless", MODERN_REVISION],
  ["tools-list", MODERN_REVISION],
  ["caching", MODERN_REVISION],
  ["http-header-validation", MODERN_REVISION],
  ["dns-rebinding-protection", MODERN_REVISION],
])("scenario %s of %s", async (scenario, revision) => {
  const home = new Home();
  const { url } = await httpServer(home, home.folder("Shared"), "--tools", "all", "--no-token");
  const baseline = join(import.meta.dirname, "expected-failures.yml");
  const choice = ["--scenario", scenario, "--spec-version", revision, "--expected-failures", baseline];

  const { stdout } = await run("conformance", ["server", "--url", url.href, ...choice], {
    env: withTools(home),
    cwd: home.root,
  });

  const tally = /Passed: [1-9].*/.exec(stdout);
  expect(tally, stdout).not.toBeNull();
  console.log(tally?.[0]);
});
