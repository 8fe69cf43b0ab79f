<!-- @component The tinted icon that leads a row. -->
<script lang="ts">
  import type { Icon } from "../lib/icons";
  import type { Tone } from "../lib/tone";

  const { icon: Glyph, tone = "plain", small }: { icon: Icon; tone?: Tone; small?: boolean } = $props();
</script>

<span class={{ small }} data-tone={tone}><Glyph size={small ? 15 : 18} /></span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    width: 36px;
    height: 36px;
    border-radius: 10px;
    background: var(--wash);
    color: var(--tone);
  }
  .small {
    width: 28px;
    height: 28px;
    border-radius: 50%;
  }
</style>
