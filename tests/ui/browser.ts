// One Chromium, and the built window on loopback under the app's own content security policy.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll } from "vitest";
import { checkout } from "../support/home.ts";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

function contentSecurityPolicy(): string {
  const config = JSON.parse(readFileSync(join(checkout, "tauri.conf.json"), "utf8")) as {
    app: { security: { csp: string } };
  };
  return config.app.security.csp;
}

/** The headless shell comes first, since it opens a page three times as fast. */
function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium-headless-shell", "chromium"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error("Install chromium, or set CHROMIUM to a Chrome or Chromium program.");
  return found;
}

const dist = join(checkout, "ui/dist");
if (!existsSync(dist)) throw new Error("Build the window first: npm run build");

const policy = contentSecurityPolicy();
const server = createServer((request, response) => {
  const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
  const file = join(dist, pathname === "/" ? "index.html" : pathname);
  const headers = { "content-type": TYPES[extname(file)], "content-security-policy": policy };
  readFile(file).then(
    (body) => response.writeHead(200, headers).end(body),
    () => response.writeHead(404).end(),
  );
}).listen(0, "127.0.0.1");
await once(server, "listening");

export const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
export const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

afterAll(async () => {
  await browser.close();
  server.close();
});
