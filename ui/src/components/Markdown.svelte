<!--
  @component
  Markdown as elements built from the lexer's tokens. A document's HTML, links and images only ever
  become text, so nothing in it can run, load or navigate.
-->
<script lang="ts">
  import { decodeHTMLStrict } from "entities/decode";
  import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";

  const { source }: { source: string } = $props();

  const PAGE_MARK = /^<!-- (.*) -->\s*$/;

  const tokens = $derived(Lexer.lex(source));
</script>

{#snippet cell(tag: "th" | "td", { align, tokens }: Tokens.TableCell)}
  <svelte:element this={tokens.length > 0 ? tag : "td"} class={align}>{@render all(tokens)}</svelte:element>
{/snippet}

{#snippet all(tokens: Token[])}
  {#each tokens as MarkedToken[] as token, index (index)}
    {#if token.type === "heading"}
      <!-- One level for screen readers: documents skip and repeat levels freely. -->
      <h2 data-depth={token.depth}>{@render all(token.tokens)}</h2>
    {:else if token.type === "paragraph"}
      <p>{@render all(token.tokens)}</p>
    {:else if token.type === "blockquote" || token.type === "strong" || token.type === "em" || token.type === "del"}
      <svelte:element this={token.type}>{@render all(token.tokens)}</svelte:element>
    {:else if token.type === "list"}
      <svelte:element this={token.ordered ? "ol" : "ul"} start={token.start === "" ? undefined : token.start}>
        {#each token.items as item, index (index)}<li>{@render all(item.tokens)}</li>{/each}
      </svelte:element>
    {:else if token.type === "table"}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="table" tabindex="0">
        <table>
          {#if token.header.some(({ text }) => text)}
            <thead>
              <tr>
                {#each token.header as heading, index (index)}{@render cell("th", heading)}{/each}
              </tr>
            </thead>
          {/if}
          <tbody>
            {#each token.rows as row, index (index)}
              <tr>
                {#each row as value, index (index)}{@render cell("td", value)}{/each}
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
    {:else if token.type === "code"}
      <pre class="code">{token.text}</pre>
    {:else if token.type === "codespan"}
      <code>{token.text}</code>
    {:else if token.type === "link"}
      {@render all(token.tokens)}{#if token.href !== token.text}<span class="aside">
          &nbsp;({token.href})
        </span>{/if}
    {:else if token.type === "image"}
      <span class="aside">[Picture: {token.text || token.href}]</span>
    {:else if token.type === "br" || (token.type === "html" && /^<br ?\/?>$/i.test(token.text))}
      <br />
    {:else if token.type === "html" && PAGE_MARK.test(token.text)}
      <span class="aside block">{token.text.replace(PAGE_MARK, "$1")}</span>
    {:else if token.type === "html" || token.type === "def"}
      <span class={["aside", { block: token.type === "def" || token.block }]}>{token.raw}</span>
    {:else if token.type === "hr"}
      <hr />
    {:else if token.type === "text" && token.tokens}
      {@render all(token.tokens)}
    {:else if token.type === "text"}
      {decodeHTMLStrict(token.text)}
    {:else if token.type === "escape"}
      {token.text}
    {:else if token.type === "checkbox"}
      {token.raw}
    {/if}
  {/each}
{/snippet}

<div class="document">{@render all(tokens)}</div>

<style>
  .document {
    line-height: 1.6;
  }
  .document > :global(* + *),
  blockquote > * + * {
    margin-top: 12px;
  }
  h2:not(:first-child) {
    margin-top: 22px;
  }
  [data-depth="1"] {
    font: 560 22px/1.3 var(--font-display);
  }
  [data-depth="2"] {
    font: 560 17px/1.3 var(--font-display);
  }
  ul,
  ol {
    padding-left: 24px;
    list-style: revert;
  }
  blockquote {
    margin: 0;
    padding-left: 14px;
    border-left: 3px solid var(--line-strong);
  }
  hr {
    border: 0;
    border-top: 1px solid var(--line);
  }
  .table {
    overflow-x: auto;
  }
  table {
    border-collapse: collapse;
    font-size: 13px;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 5px 12px;
    border: 1px solid var(--line);
    text-align: start;
    vertical-align: top;
  }
  thead {
    background: var(--sunken);
  }
  th {
    font-weight: 600;
  }
  .right {
    text-align: right;
  }
  .center {
    text-align: center;
  }
  .aside {
    color: var(--ink-soft);
  }
  .block {
    display: block;
    font-size: 12px;
    white-space: pre-line;
  }
</style>
