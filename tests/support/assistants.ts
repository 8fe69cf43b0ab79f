import type { Assistant } from "../../ui/src/lib/api.gen.ts";
import type { Home } from "./home.ts";

/** What `porchlight clients` says of one assistant. */
export async function listed(home: Home, id: string): Promise<Assistant | undefined> {
  const assistants = JSON.parse(await home.porchlight("clients", "--json")) as Assistant[];
  return assistants.find((assistant) => assistant.id === id);
}
