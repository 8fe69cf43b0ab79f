<!-- @component A thin bar. With no `max` it says only that work is going on. -->
<script lang="ts">
  const { label, value, max }: { label: string; value: number; max: number | null } = $props();

  const percent = $derived(max ? Math.min(100, (value / max) * 100) : undefined);
</script>

<div role="progressbar" aria-label={label} aria-valuenow={percent && Math.round(percent)}>
  <span class={{ endless: percent === undefined }} style:width="{percent ?? 30}%"></span>
</div>

<style>
  div {
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--line);
  }
  span {
    display: block;
    height: 100%;
    border-radius: inherit;
    background: var(--lamp-edge);
    transition: width 0.3s;
  }
  .endless {
    animation: drift 1.4s ease-in-out infinite alternate;
  }
  @keyframes drift {
    to {
      transform: translateX(233%);
    }
  }
</style>
