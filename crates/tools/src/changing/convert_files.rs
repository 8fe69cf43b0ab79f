use porchlight_api::Act;
use porchlight_engine::actions::{Conversion, ConvertSource, Done};
use porchlight_engine::{Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Reply;
use crate::Toolset::Everyday;
use crate::paging::fitting;
use crate::reading::selection::selection;
use crate::reading::wildcards::expanded;
use crate::reply::noted;
use crate::tool::{About, Context, Effect, Tool};

/// Join, split, shrink or convert files on the user's computer. The destination's extension decides: pdf (from
/// PDFs, pictures, Word, Markdown, text, mail), docx or md (any document), csv or xlsx (tables), jpg or png
/// (pictures, HEIC, PDF pages). Sources are joined in order and never changed.
/// Example: {"sources":[{"path":"a.pdf","pages":"2-3"},{"path":"b.jpg"}],"destination":"All.pdf"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ConvertFiles {
    #[schemars(with = "Vec<Source>")]
    sources: Vec<Given>,
    destination: String,
    /// With a folder as destination: each source becomes its own file
    format: Option<String>,
    /// Of pictures, in pixels
    max_side: Option<u32>,
    #[serde(default)]
    overwrite: bool,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "each source is a path, or has `path` and perhaps `pages`, `rotate` or `sheet`"
)]
enum Given {
    Path(String),
    Source(Source),
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Source {
    /// May end in a wildcard, like *.pdf
    path: String,
    pages: Option<String>,
    /// Degrees clockwise
    rotate: Option<i32>,
    sheet: Option<String>,
}

impl Tool for ConvertFiles {
    const ABOUT: About = About { name: "convert_files", effect: Effect::Changes, sets: &[Everyday] };
    const ACT: Act = Act::Create;

    fn run(self, context: &Context) -> Result<Reply> {
        let (mut sources, mut notes) = (Vec::new(), Vec::new());
        for given in self.sources {
            let given = match given {
                Given::Path(path) => Source { path, ..Source::default() },
                Given::Source(source) => source,
            };
            for path in expanded(context, &given.path, &mut notes)? {
                sources.push(source(Source { path, ..given.clone() })?);
            }
        }
        let conversion = Conversion {
            sources,
            destination: self.destination,
            max_side: self.max_side,
            overwrite: self.overwrite,
        };
        made(context, context.call.convert_files(conversion, self.format.as_deref())?, notes)
    }
}

fn source(Source { path, pages, rotate, sheet }: Source) -> Result<ConvertSource> {
    let degrees = Some(rotate.unwrap_or(0).rem_euclid(360)).filter(|degrees| degrees % 90 == 0);
    let degrees = degrees.ok_or_else(|| Error::invalid("`rotate` is 90, 180 or 270."))?;
    Ok(ConvertSource {
        path,
        pages: selection(pages.as_deref(), None, None, false)?,
        quarter_turns: (degrees / 90) as u8,
        sheet,
    })
}

/// Failures come first, then what was not carried over, and then as many of the files as there is room for.
fn made(context: &Context, outcomes: Vec<Result<Done>>, mut notes: Vec<String>) -> Result<Reply> {
    let (done, failed): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
    let (done, mut failed): (Vec<Done>, Vec<Error>) =
        (done.into_iter().flatten().collect(), failed.into_iter().filter_map(Result::err).collect());
    if let ([], [_]) = (&done[..], &failed[..]) {
        return Err(failed.remove(0));
    }
    let within = |mut lines: Vec<String>, share: usize| {
        let (shown, all) =
            (fitting(lines.iter().map(|line| line.len() + 4), context.room() / share), lines.len());
        lines.truncate(shown);
        lines.extend((shown < all).then(|| format!("And {} more.", all - shown)));
        lines
    };
    let line = |one: &Done| {
        let pages = one.pages.map(|pages| format!("{}, ", words::count(pages, "page"))).unwrap_or_default();
        let more = if one.files > 1 { format!(" and {} like it", one.files - 1) } else { String::new() };
        format!(
            "{} {}{more} ({pages}{}).",
            if one.existed { "Replaced" } else { "Made" },
            one.path.display(),
            words::size(one.bytes)
        )
    };
    let failures = (!failed.is_empty()).then(|| {
        format!("{} of {} failed:", failed.len(), words::count(failed.len() + done.len(), "source"))
    });
    let failures = failures.into_iter().chain(within(failed.iter().map(ToString::to_string).collect(), 4));
    let lines: Vec<String> = failures.chain(within(done.iter().map(line).collect(), 8)).collect();
    notes.extend(done.iter().flat_map(|one| one.notes.clone()));
    notes.dedup();
    Ok(Reply { is_error: done.is_empty(), ..Reply::text(noted(lines.join("\n"), within(notes, 3))) })
}
