import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { Home } from "./home.ts";

/** Only on Linux can a test have a keyring to itself. */
export const CAN_HAVE_KEYRING = process.platform === "linux";

// Reports the address of the bus once the keyring is on it, and lasts until its stdin closes.
const SESSION = `
  printf test | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null & keyring=$!
  until dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.NameHasOwner \\
    string:org.freedesktop.secrets | grep -q true; do kill -0 $keyring || exit; sleep 0.1; done
  echo "$DBUS_SESSION_BUS_ADDRESS"
  read -r _
  kill $keyring
  wait
`;

/** A throwaway home with a real, unlocked keyring of its own, until the test ends. */
export async function homeWithKeyring(): Promise<Home> {
  const home = new Home();
  const session = spawn("dbus-run-session", ["--", "sh", "-c", SESSION], {
    env: { ...home.env, PATH: process.env.PATH },
    stdio: ["pipe", "pipe", "ignore"],
  });
  const ended = once(session, "exit");
  onTestFinished(async () => {
    session.stdin.end();
    await ended;
  });

  for await (const address of createInterface(session.stdout)) {
    home.env.DBUS_SESSION_BUS_ADDRESS = address;
    return home;
  }
  throw new Error("The keyring did not start. `cargo xtask test` installs what it needs.");
}
