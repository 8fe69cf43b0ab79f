<!-- @component How much of a readable copy assistants have had, and what they had besides. -->
<script lang="ts">
  import Notice from "../../components/Notice.svelte";
  import type { CacheGuide } from "../../lib/api.gen";
  import { Eye } from "../../lib/icons";
  import { undisguised } from "../../lib/text";

  const { guide, bytes }: { guide: CacheGuide; bytes: number } = $props();

  const list = new Intl.ListFormat("en-GB");

  /** Such as "Pages 1 to 3 and 7". */
  function pages(numbers: number[]) {
    const firsts = numbers.filter((page, index) => numbers[index - 1] !== page - 1);
    const lasts = numbers.filter((page, index) => numbers[index + 1] !== page + 1);
    const runs = firsts.map((page, index) =>
      page === lasts[index] ? `${page}` : `${page} to ${lasts[index] ?? ""}`,
    );
    return `${numbers.length === 1 ? "Page" : "Pages"} ${list.format(runs)}`;
  }

  const sentences = $derived.by(() => {
    const { sent, other_parts_sent: others, pages_sent_as_pictures: pictures } = guide;
    const share = sent.reduce((sum, { start, end }) => sum + end - start, 0) / bytes;
    const percent = Math.min(99, Math.ceil(share * 100));
    const blank = guide.pages_without_text.filter((page) => !pictures.includes(page));
    const asPictures = pictures.length === 1 ? "a picture" : "pictures";
    return [
      sent.length + others.length + pictures.length === 0 && "No assistant has read this copy.",
      share >= 1 && "All of this text has been sent to an assistant.",
      share > 0 &&
        share < 1 &&
        `About ${percent}% of this text has been sent to an assistant, as marked below.`,
      others.length > 0 && `Sent to an assistant separately: ${list.format(others)}.`,
      pictures.length > 0 &&
        `${pages(pictures)} went to an assistant as ${asPictures}, so it saw more than the text here.`,
      blank.length > 0 && `${pages(blank)} ${blank.length === 1 ? "has" : "have"} no text.`,
    ].filter(Boolean);
  });
</script>

<Notice tone="plain" icon={Eye}>{undisguised(sentences.join(" "))}</Notice>
