import type { Component } from "svelte";
import { BookOpenText, Folder, History, MessageCircle, Search, Settings, type Icon } from "../lib/icons";
import type { PageId } from "../lib/navigation.svelte";
import ActivityPage from "./activity/ActivityPage.svelte";
import AssistantsPage from "./assistants/AssistantsPage.svelte";
import CachePage from "./cache/CachePage.svelte";
import FoldersPage from "./folders/FoldersPage.svelte";
import SearchPage from "./search/SearchPage.svelte";
import SettingsPage from "./settings/SettingsPage.svelte";

/** In the sidebar's order. A new page needs an entry here and its name in `PageId`. */
export const pages: Record<PageId, { title: string; icon: Icon; component: Component }> = {
  activity: { title: "Activity", icon: History, component: ActivityPage },
  search: { title: "Search", icon: Search, component: SearchPage },
  folders: { title: "Folders", icon: Folder, component: FoldersPage },
  assistants: { title: "Assistants", icon: MessageCircle, component: AssistantsPage },
  cache: { title: "Readable copies", icon: BookOpenText, component: CachePage },
  settings: { title: "Settings", icon: Settings, component: SettingsPage },
};
