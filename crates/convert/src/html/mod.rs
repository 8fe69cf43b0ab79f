//! Web pages. An article is lifted out of its menus; any other page is kept whole.

mod blocks;
mod css;
pub mod grid;
pub mod looks;
mod table;

use std::borrow::Cow;

use dom_query::Document;
use dom_smoothie::Readability;
use encoding_rs::Encoding;
use url::Url;

use self::blocks::Reader;
use crate::markdown::{Block, Writer, flatten, inline, table_rows};
use crate::{Error, ErrorKind, Request, error, text};

/// Less text than this is a notice, not the page's content.
const LITTLE_TEXT: usize = 300;
/// Article extraction takes time that grows faster than a page's depth.
const MAX_ARTICLE_DEPTH: usize = 100;
const MAX_BYTES: usize = 64 << 20;
const ONLY_THE_ARTICLE: &str =
    "This is the page's article. Its menus, side boxes, forms and footers are left out.";

pub fn write(bytes: &[u8], request: &Request, out: &mut Writer) -> Result<(), Error> {
    let source = decode(bytes, request.charset.as_deref())?;
    let page = parse(&source);
    let base = base_url(&page, request.url.as_deref());
    let reader = Reader { base: base.as_ref(), show_hidden: false, show_menus: false };

    let mut title = page.select_single("title").text().to_string();
    let mut blocks = whole_page(&page, reader)?;
    if let Some((headline, article)) = error::survive(|| article(&page, reader, &blocks)).flatten() {
        (title, blocks) = (headline, article);
    }
    if is_cut_short(&source) {
        out.blocks(&[Block::possibly_incomplete()]);
    }
    let title = inline::one_line(&inline::text(&title));
    let repeats_title = |block: &Block| match block {
        Block::Heading(level, text) => *level == 1 && title.is_empty() || inline::plain(text) == title,
        _ => false,
    };
    if !blocks.iter().take(10).any(repeats_title) {
        out.blocks(&[Block::Heading(1, title.clone())]);
    }
    out.blocks(&blocks);
    Ok(())
}

/// `charset` is the one that a web server declared.
pub fn decode<'a>(bytes: &'a [u8], charset: Option<&str>) -> Result<Cow<'a, str>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::too_large(&format!("it is a web page of more than {} MB", MAX_BYTES >> 20)));
    }
    Ok(text::decode(bytes, charset.and_then(text::named).or_else(|| declared_encoding(bytes))))
}

fn parse(source: &str) -> Document {
    let page = Document::from(source);
    looks::mark(&page);
    page
}

/// All of a mail's HTML body.
pub fn mail_blocks(html: &str) -> Vec<Block> {
    Reader { base: None, show_hidden: false, show_menus: true }.blocks(parse(html).root())
}

/// What a browser would show, or failing that what the page holds for its scripts to show.
fn whole_page(page: &Document, reader: Reader) -> Result<Vec<Block>, Error> {
    let visible = reader.blocks(page.root());
    let visible_weight = weight(&visible);
    if visible_weight >= 2 * LITTLE_TEXT {
        return Ok(visible);
    }
    let everything = Reader { show_hidden: true, show_menus: true, ..reader }.blocks(page.root());
    let words = format!("{} {}", page.select_single("title").text(), flatten(&everything)).to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let refuse = |cause: &str| {
        let message = format!("{cause} Open it in a browser and save it as a PDF, or copy its text.");
        Err(Error::new(ErrorKind::NoContent, message))
    };
    let challenges = [
        "just a moment...",
        "checking your browser",
        "you are human",
        "you are a human",
        "not a robot",
        "are you a robot",
        "unusual traffic",
        "attention required!",
        "enable javascript and cookies",
        "request unsuccessful. incapsula",
    ];
    if says(&challenges) && weight(&everything) < 4 * LITTLE_TEXT {
        return refuse("This page could not be read: the site answered with a check for robots.");
    }
    let is_waiting = visible_weight == 0
        || visible_weight < LITTLE_TEXT / 2 && says(&["loading", "javascript", "please wait"]);
    if weight(&everything) > visible_weight + if is_waiting { LITTLE_TEXT / 3 } else { 2 * LITTLE_TEXT } {
        return Ok(everything);
    }
    match (is_waiting, page.select_single("script").exists()) {
        (true, true) => refuse("This page could not be read: it shows its text only when its scripts run."),
        (true, false) => Ok(everything),
        (false, _) => Ok(visible),
    }
}

/// The headline and body, unless the page is no article or extraction would cut into its content.
fn article(page: &Document, reader: Reader, whole: &[Block]) -> Option<(String, Vec<Block>)> {
    let is_deep =
        page.root().descendants_it().any(|node| node.ancestors_it(None).nth(MAX_ARTICLE_DEPTH).is_some());
    let mut readability = Readability::with_document(page.clone(), None, None).ok()?;
    if is_deep || !readability.is_probably_readable() {
        return None;
    }
    let article = readability.parse().ok()?;
    let mut blocks = reader.blocks(Document::from(article.content).root());
    let kept = weight(&blocks);
    let lost_tables = table_weight(whole).saturating_sub(table_weight(&blocks));
    // A site surrounds its articles with links; a report or an invoice has few, and all of it matters.
    let is_site = page.select("a[href]").length() > 10;
    if !is_site || kept < LITTLE_TEXT || kept * 10 < weight(whole) || lost_tables * 5 > kept {
        return None;
    }
    let credit: Vec<String> = article.byline.into_iter().chain(article.published_time).collect();
    blocks.insert(0, Block::Paragraph(inline::shorten(&inline::text(&credit.join(", ")), 200)));
    blocks.push(Block::Note(ONLY_THE_ARTICLE.into()));
    Some((article.title, blocks))
}

/// How much text there is, not counting link addresses.
fn weight(blocks: &[Block]) -> usize {
    inline::plain(&flatten(blocks)).len()
}

/// How many bytes of figures stand in tables. Tables of links, which are menus, have few.
fn table_weight(blocks: &[Block]) -> usize {
    let is_data = |cell: &&String| !cell.contains("](");
    table_rows(blocks)
        .flatten()
        .filter(is_data)
        .map(|cell| cell.len() + 10 * usize::from(cell.contains(char::is_numeric)))
        .sum()
}

fn base_url(page: &Document, url: Option<&str>) -> Option<Url> {
    let url = url.and_then(|url| Url::parse(url).ok());
    let declared = page.select_single("base[href]").attr("href");
    declared.and_then(|href| Url::options().base_url(url.as_ref()).parse(&href).ok()).or(url)
}

/// The encoding that a `<meta>` tag near the start names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = Document::from(&*encoding_rs::mem::decode_latin1(&bytes[..bytes.len().min(4096)]));
    let label = |meta: dom_query::Selection| {
        let from_content = || Some(meta.attr("content")?.to_lowercase().split_once("charset=")?.1.to_owned());
        meta.attr("charset").map(String::from).or_else(from_content)
    };
    // A page that could be read this far is not UTF-16, whatever it says.
    Some(text::named(&head.select("meta").iter().find_map(label)?)?.output_encoding())
}

/// Closing tags are optional, so only a page that stops inside a tag or inside its text counts.
pub fn is_cut_short(source: &str) -> bool {
    let has = |tag: &str| source.contains(tag) || source.contains(&tag.to_uppercase());
    has("</head>") && !has("</html>") && !has("</body>") && !source.trim_end().ends_with('>')
}
