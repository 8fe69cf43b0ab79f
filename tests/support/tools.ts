import { delimiter, join } from "node:path";
import type { Home } from "./home.ts";

/** The environment for running the npm packages that `cargo xtask <job>` installs for its tests. */
export function withTools(home: Home): Record<string, string> {
  const tools = process.env.PORCHLIGHT_TEST_TOOLS;
  if (!tools) throw new Error("Run these tests with `cargo xtask clients` or `cargo xtask conformance`.");
  return { ...home.env, PATH: [join(tools, ".bin"), process.env.PATH].join(delimiter) };
}
