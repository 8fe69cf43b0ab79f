<script lang="ts">
  import icon from "../../../icons/app.svg";

  const { size, lit = true }: { size: number; lit?: boolean } = $props();
</script>

<img src={icon} alt="" width={size} height={size} draggable="false" class={{ unlit: !lit }} />

<style>
  img {
    flex: none;
    transition: filter 0.4s;
  }
  .unlit {
    filter: grayscale(1) opacity(0.7);
  }
</style>
