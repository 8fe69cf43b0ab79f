<script lang="ts">
  import DropZone from "../../components/DropZone.svelte";
  import { FolderPlus } from "../../lib/icons";
  import { share } from "./sharing";
</script>

<DropZone
  icon={FolderPlus}
  title="Drop to share"
  text="Your assistants will be able to work in this folder."
  ondrop={share}
/>
