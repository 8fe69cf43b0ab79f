<!-- @component What a change would do, of which the sidecar tells the first few hundred items. -->
<script lang="ts">
  import type { Effects } from "../../lib/api.gen";
  import { count, number } from "../../lib/format";
  import Pager from "../Pager.svelte";
  import EffectList, { EFFECTS_PER_PAGE } from "./EffectList.svelte";

  const { effects, total }: Effects = $props();

  let wanted = $state(0);
  const offset = $derived(wanted < effects.length ? wanted : 0);
</script>

{#if total > effects.length}
  <p class="soft">Of {count(total, "item")}, the first {number(effects.length)} are listed.</p>
{/if}
<Pager {offset} size={EFFECTS_PER_PAGE} total={effects.length} onmove={(to) => (wanted = to)} />
<EffectList effects={effects.slice(offset).slice(0, EFFECTS_PER_PAGE)} />
