import { relay } from "./relay";

export type PageId = "activity" | "search" | "folders" | "assistants" | "cache" | "settings";

export const navigation = $state<{ page: PageId }>({ page: "activity" });

const moves = relay<PageId>();
/** For whatever stands in front of the pages and must make way, even for the page that is current. */
export const onGo = moves.subscribe;

export function go(page: PageId) {
  navigation.page = page;
  moves.send(page);
}
