import { spawn } from "node:child_process";
import { run } from "../support/home.ts";
import { eventually, stopAfterTest } from "../support/processes.ts";
import type { Desktop } from "./desktop.ts";

const ICONS = "/org/ayatana/NotificationItem";
const MENU = "com.canonical.dbusmenu";

async function send(desktop: Desktop, to: string, ...message: string[]): Promise<string> {
  const flags = ["--print-reply", "--reply-timeout=2000", `--dest=${to}`];
  return (await run("dbus-send", [...flags, ...message], { env: desktop.env })).stdout;
}

/** The app's tray menu and notifications, reached over the session bus as a desktop's panel reaches them. */
export class Tray {
  /** Each notification so far, as `dbus-monitor` prints it. */
  notifications = "";

  private constructor(
    private readonly desktop: Desktop,
    private readonly owner: string,
    private readonly path: string,
  ) {
    const rule = "interface=org.freedesktop.Notifications,member=Notify";
    const monitor = stopAfterTest(spawn("dbus-monitor", [rule], { env: desktop.env }));
    monitor.stdout.on("data", (text: Buffer) => (this.notifications += text.toString()));
  }

  static find(desktop: Desktop): Promise<Tray> {
    return eventually(async () => {
      const programs = await send(desktop, "org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames");
      for (const owner of programs.match(/:\d+\.\d+/g) ?? []) {
        const icons = send(desktop, owner, ICONS, "org.freedesktop.DBus.Introspectable.Introspect");
        const icon = /<node name="(\w+)"/.exec(await icons.catch(() => ""))?.[1];
        if (icon) return new Tray(desktop, owner, `${ICONS}/${icon}/Menu`);
      }
      throw new Error("No program has a tray icon.");
    });
  }

  async labels(): Promise<string[]> {
    return [...(await this.items()).keys()];
  }

  async choose(label: string): Promise<void> {
    await eventually(async () => {
      const id = (await this.items()).get(label);
      if (!id) throw new Error(`The tray's menu has no "${label}".`);
      await this.call("Event", `int32:${id}`, "string:clicked", "variant:int32:0", "uint32:0");
    });
  }

  /** The ID of each item, by its label. */
  private async items(): Promise<Map<string, string>> {
    const layout = await this.call("GetLayout", "int32:0", "int32:1", "array:string:label");
    const items = layout.matchAll(
      /int32 (\d+)\s+array \[\s+dict entry\(\s+string "label"\s+variant\s+string "(.*)"/g,
    );
    return new Map([...items].map(([, id = "", label = ""]) => [label, id]));
  }

  private call(method: string, ...args: string[]): Promise<string> {
    return send(this.desktop, this.owner, this.path, `${MENU}.${method}`, ...args);
  }
}
