<!-- @component Jumps to a sheet, page or heading, or to where what assistants had starts or ends. -->
<script lang="ts">
  import Select from "../../components/Select.svelte";
  import type { CacheGuide } from "../../lib/api.gen";
  import { undisguised } from "../../lib/text";

  interface Props {
    guide: CacheGuide;
    /** The size of the whole copy. */
    bytes: number;
    ongo: (offset: number) => unknown;
  }

  const { guide, bytes, ongo }: Props = $props();

  const places = $derived(
    [
      { label: "The start", offset: 0 },
      ...guide.landmarks,
      ...guide.sent
        .filter(({ start }) => start > 0)
        .map(({ start }) => ({ label: "Where a reply began", offset: start })),
      ...guide.sent
        .filter(({ end }) => end < bytes)
        .map(({ end }) => ({ label: "Where a reply ended", offset: end })),
    ].sort((a, b) => a.offset - b.offset),
  );

  const PROMPT = -1;
  let chosen = $state(PROMPT);

  async function go(index: number) {
    chosen = index;
    await ongo(places[index]?.offset ?? 0);
  }
</script>

{#if places.some(({ offset }) => offset > 0)}
  <div>
    <Select
      label="Go to"
      options={[...places.keys()]}
      describe={(index) => undisguised(places[index]?.label ?? "Go to…")}
      value={chosen}
      onchange={go}
    />
  </div>
{/if}

<style>
  div {
    display: contents;
  }
  div :global(select) {
    width: 120px;
    text-overflow: ellipsis;
  }
</style>
