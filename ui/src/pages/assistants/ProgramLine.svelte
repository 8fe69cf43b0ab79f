<!-- @component A program's name, how it stands, and its buttons. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Tile from "../../components/Tile.svelte";
  import type { Icon } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import type { Tone } from "../../lib/tone";

  interface Props {
    icon: Icon;
    name: string;
    state: string;
    tone: Tone;
    children: Snippet;
  }

  const { icon, name, state, tone, children }: Props = $props();
</script>

<div class="row">
  <Tile {icon} {tone} />
  <div class="grow">
    <strong>{shown(name)}</strong>
    <p data-tone={tone} role="status">{state}</p>
  </div>
  {@render children()}
</div>

<style>
  strong {
    overflow-wrap: anywhere;
  }
  p {
    color: var(--tone);
    font-size: 13px;
  }
</style>
