// The tool list, which strict clients reject as a whole over one detail.

import { describe, expect, test } from "vitest";
import { Home } from "../support/home.ts";
import { Assistant, type Era, stdioServer } from "../support/mcp.ts";

interface Schema {
  type?: unknown;
  properties?: Record<string, Schema>;
  items?: Schema;
  required?: string[];
}

const TYPES = ["object", "array", "string", "number", "integer", "boolean"];
const UNPORTABLE = ["$schema", "$ref", "$defs", "definitions", "oneOf", "anyOf", "allOf", "format"];

const CHANGING = [
  "archive",
  "convert_files",
  "copy_paste",
  "edit_document",
  "edit_file",
  "fill_template",
  "move_file",
  "undo",
  "write",
  "write_file",
];
const ONLY_ADDING = ["create_directory", "query_tables"];

function connect(era: Era, ...args: string[]) {
  const home = new Home();
  return Assistant.connect(era, stdioServer(home, home.folder("Shared"), ...args));
}

/** What some client would stumble over in `schema`. */
function problems(schema: Schema, at: string): string[] {
  const { type, properties = {}, items, required = [] } = schema;
  return [
    ...(TYPES.includes(type as string) ? [] : [`${at} has no single type`]),
    ...(type === "array" && !items ? [`${at} does not say what it lists`] : []),
    ...UNPORTABLE.filter((keyword) => Object.keys(schema).includes(keyword)).map(
      (keyword) => `${at} uses ${keyword}`,
    ),
    ...required.filter((name) => !(name in properties)).map((name) => `${at} requires the unknown ${name}`),
    ...Object.entries(properties).flatMap(([name, property]) => problems(property, `${at}.${name}`)),
    ...(items ? problems(items, `${at}[]`) : []),
  ];
}

describe.each(["legacy", "modern"] as const)("for a %s client", (era) => {
  test("the everyday list is at most 15 tools and 20,000 bytes", async () => {
    const assistant = await connect(era);
    const tools = await assistant.tools();

    expect(tools.map((tool) => tool.name)).toEqual(
      expect.arrayContaining(["read_file", "edit_file", "undo"]),
    );
    expect(tools.length).toBeLessThanOrEqual(15);
    expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThanOrEqual(20_000);
    // Claude Code cuts longer instructions short.
    expect(assistant.server.instructions?.length).toBeLessThanOrEqual(2048);
  });

  test("every name description and schema is portable", async () => {
    const tools = await (await connect(era, "--tools", "all")).tools();

    expect(tools.length).toBeGreaterThan(20);
    expect(tools.flatMap((tool) => problems(tool.inputSchema, tool.name))).toEqual([]);
    for (const { name, description, outputSchema } of tools) {
      expect(name).toMatch(/^[a-z_]{1,40}$/);
      expect(description?.length, name).toBeLessThanOrEqual(1000);
      expect(outputSchema, name).toBeUndefined();
    }
  });

  test("the hints say which tools change files", async () => {
    const tools = await (await connect(era, "--tools", "all")).tools();
    const changing = tools.filter((tool) => tool.annotations?.readOnlyHint !== true);
    // A missing hint means destructive.
    const destructive = changing.filter((tool) => tool.annotations?.destructiveHint !== false);

    expect(changing.map((tool) => tool.name).sort()).toEqual([...CHANGING, ...ONLY_ADDING].sort());
    expect(destructive.map((tool) => tool.name).sort()).toEqual(CHANGING);
  });
});
