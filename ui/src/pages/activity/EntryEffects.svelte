<!-- @component All that one call did, a page at a time. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import EffectList, { EFFECTS_PER_PAGE } from "../../components/effects/EffectList.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Pager from "../../components/Pager.svelte";
  import type { Effect } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { Live } from "../../lib/live.svelte";

  interface Props {
    id: number;
    /** Items that match it come first. */
    search: string;
    tools: Snippet<[Effect]>;
  }

  const { id, search, tools }: Props = $props();

  let offset = $state(0);
  const page = new Live(["activity"], () =>
    request("effects", { id, search, offset, limit: EFFECTS_PER_PAGE }),
  );
</script>

<Loaded small from={page}>
  {#snippet children({ effects, total })}
    <Pager {offset} size={EFFECTS_PER_PAGE} {total} onmove={(to) => (offset = to)} />
    <EffectList {effects} {tools} />
  {/snippet}
</Loaded>
