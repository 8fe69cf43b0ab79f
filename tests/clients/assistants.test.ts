// Real assistants' command lines, with no account and their own network use turned off, reading the files
// that `porchlight connect` writes. They exit with 0 even when a server fails, so their words are matched.

import { expect, test } from "vitest";
import { listed } from "../support/assistants.ts";
import { Home, run } from "../support/home.ts";
import { LineProcess } from "../support/lines.ts";
import { withTools } from "../support/tools.ts";

/** Connects `id`, has `useAssistant` run it, and checks that Porchlight notices. */
async function connecting(
  home: Home,
  [id, ...options]: [string, ...string[]],
  useAssistant: () => Promise<void>,
) {
  await home.porchlight("folders", "add", home.folder("Shared"));
  await home.porchlight("connect", id, ...options);
  expect((await listed(home, id))?.connection).toBe("restart_needed");

  await useAssistant();
  expect((await listed(home, id))?.connection).toBe("connected");

  await home.porchlight("disconnect", id);
  expect((await listed(home, id))?.connection).toBe("not_connected");
}

async function listServers(home: Home, program: string, env: Record<string, string>): Promise<string> {
  const options = { cwd: home.folder("Project"), env: { ...withTools(home), ...env } };
  const { stdout, stderr } = await run(program, ["mcp", "list"], options);
  return stdout + stderr;
}

test("Claude Code connects", async () => {
  const home = new Home();
  // It starts no server in a folder that the person has not trusted.
  const projects = { [home.path("Project")]: { hasTrustDialogAccepted: true } };
  home.write(".claude.json", JSON.stringify({ projects }, null, 2));
  const servers = () => listServers(home, "claude", { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" });

  await connecting(home, ["claude-code", "--hooks"], async () => {
    expect(await servers()).toMatch(/porchlight: .* Connected/);
  });

  expect(await servers()).not.toContain("porchlight");
});

test("Codex connects and lists the tools", async () => {
  const home = new Home();
  const config = "check_for_update_on_startup = false # offline\n\n[analytics]\nenabled = false\n";
  home.write(".codex/config.toml", config);

  await connecting(home, ["codex"], async () => {
    // `codex mcp list` only parses the file; this starts the servers.
    const codex = new LineProcess("codex", ["app-server"], {
      cwd: home.folder("Project"),
      env: withTools(home),
    });
    await codex.request("initialize", { clientInfo: { name: "porchlight-tests", version: "1.0.0" } });
    codex.send({ method: "initialized" });
    expect((await codex.request("mcpServerStatus/list")).result).toMatchObject({
      data: [{ name: "porchlight", tools: { read_file: { name: "read_file" } } }],
    });
  });

  expect(home.read(".codex/config.toml")).toBe(config);
});

test("Gemini CLI connects", async () => {
  const home = new Home();
  const settings = `{
  // Offline.
  "privacy": { "usageStatisticsEnabled": false },
  "general": { "enableAutoUpdate": false }
}
`;
  home.write(".gemini/settings.json", settings);

  await connecting(home, ["gemini"], async () => {
    const servers = await listServers(home, "gemini", { GEMINI_CLI_TRUST_WORKSPACE: "true" });
    expect(servers).toMatch(/porchlight: .* Connected/);
  });

  expect(home.read(".gemini/settings.json")).toBe(settings);
});
