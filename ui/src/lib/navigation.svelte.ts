export type PageId = "activity" | "search" | "folders" | "assistants" | "cache" | "settings";

export const navigation = $state<{ page: PageId }>({ page: "activity" });

export function go(page: PageId) {
  navigation.page = page;
}
