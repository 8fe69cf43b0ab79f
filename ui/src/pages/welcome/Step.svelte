<!-- @component One screen of the first run. Its heading takes the focus, so that it is read out. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Logo from "../../components/Logo.svelte";

  const { title, lead, children }: { title: string; lead: string; children: Snippet } = $props();
</script>

<div class="step stack">
  <header>
    <Logo size={88} />
    <h1 tabindex="-1" {@attach (heading) => heading.focus()}>{title}</h1>
    <p>{lead}</p>
  </header>
  {@render children()}
</div>

<style>
  .step {
    gap: 14px;
    width: 580px;
    margin: 0 auto auto;
    padding: 10vh 0 24px;
    animation: rise 0.3s ease-out;
  }
  header {
    max-width: 490px;
    margin: 0 auto 10px;
    text-align: center;
  }
  h1 {
    margin: 2px 0 8px;
    font-size: 30px;
  }
  p {
    color: var(--ink-soft);
    font-size: 15px;
  }
  @media (max-height: 600px) {
    .step {
      padding-top: 32px;
    }
    header :global(img) {
      display: none;
    }
  }
</style>
