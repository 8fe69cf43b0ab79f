import type { Assistant } from "../../lib/api.gen";
import { CodeXml, MessageCircle, SquareTerminal, type Icon } from "../../lib/icons";

const ICONS: Record<string, Icon> = {
  "claude-code": SquareTerminal,
  codex: SquareTerminal,
  gemini: SquareTerminal,
  cursor: CodeXml,
  vscode: CodeXml,
  windsurf: CodeXml,
  zed: CodeXml,
};

export const iconOf = ({ id }: Assistant) => ICONS[id] ?? MessageCircle;

/** One that was uninstalled while connected still has an entry to remove. */
export const isHere = ({ installed, connection }: Assistant) => installed || connection !== "not_connected";

export const isConfigured = ({ connection }: Assistant) =>
  connection === "connected" || connection === "restart_needed";

export const awaitingRestart = (known: Assistant[]) =>
  known.filter(({ connection }) => connection === "restart_needed");
