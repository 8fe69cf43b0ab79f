<!-- @component The programs that the person set up themselves, without Connect. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import type { HandSetUp } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { SquareTerminal } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import ProgramLine from "./ProgramLine.svelte";

  const { programs }: { programs: HandSetUp[] } = $props();
</script>

<ul class="card divided" aria-label="Programs set up by hand">
  {#each programs as { name, let_in } (name)}
    {const button = $derived(let_in ? "Disconnect" : "Let in")}
    <li class="padded">
      <ProgramLine
        icon={SquareTerminal}
        {name}
        state={let_in ? "Has access" : "Disconnected: all it asks for is refused"}
        tone={let_in ? "good" : "plain"}
      >
        <Button
          kind={let_in ? "quiet" : "plain"}
          label="{button} {shown(name)}"
          onclick={() => request("let_in", { name, let_in: !let_in })}
        >
          {button}
        </Button>
      </ProgramLine>
    </li>
  {/each}
</ul>
