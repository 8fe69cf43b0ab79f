<!-- @component Narrows a search by kind, folder and date. -->
<script lang="ts">
  import Select from "../../components/Select.svelte";
  import { shell } from "../../lib/backend";
  import { fileName, shown } from "../../lib/text";
  import { KINDS, periods, type Narrowing } from "./narrowing";

  interface Props {
    folders: string[];
    narrowing: Narrowing;
    onchange: (narrowing: Narrowing) => void;
  }

  const { folders, narrowing, onchange }: Props = $props();

  /** No path is this. */
  const ANOTHER = "…";

  function describe(folder: string) {
    if (folder === "") return "All folders";
    if (folder === ANOTHER) return "A folder inside these…";
    const hasTwin = folders.some((other) => other !== folder && fileName(other) === fileName(folder));
    return shown(hasTwin ? folder : fileName(folder));
  }

  async function choose(choice: string) {
    const folder = choice === ANOTHER ? (await shell.pickFolders())[0] : choice;
    if (folder !== undefined) onchange({ ...narrowing, folder });
    return folder === choice;
  }
</script>

<div class="row" role="group" aria-label="Narrow the search">
  <Select
    label="Kind of file"
    options={Object.keys(KINDS)}
    describe={(kind) => KINDS[kind] ?? kind}
    value={narrowing.kind}
    onchange={(kind) => onchange({ ...narrowing, kind })}
  />
  <Select
    label="Folder"
    options={["", ...folders, ANOTHER]}
    {describe}
    value={narrowing.folder}
    onchange={choose}
  />
  <Select
    label="Last changed"
    options={[...periods().keys()]}
    describe={(period) => period}
    value={narrowing.period}
    onchange={(period) => onchange({ ...narrowing, period })}
  />
</div>

<style>
  div {
    flex-wrap: wrap;
  }
  div :global(select) {
    max-width: 220px;
    text-overflow: ellipsis;
  }
</style>
