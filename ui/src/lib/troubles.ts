import { app } from "./app.svelte";

/** A name for each thing that is wrong at this moment. Only their coming and going has a meaning. */
export function troubles(): string[] {
  const { status, assistants, folders } = app;
  const known = assistants.value?.known ?? [];
  return [
    status.problem?.code,
    status.value?.attention?.code,
    status.value?.paused && "paused",
    ...known.map(({ id, problem }) => problem !== null && `unreadable ${id}`),
    ...known.map(({ id, connection }) => connection === "needs_repair" && `broken ${id}`),
    ...(folders.value?.shared ?? []).map(({ path, state }) => state !== "ready" && path),
  ].filter((trouble) => typeof trouble === "string");
}
