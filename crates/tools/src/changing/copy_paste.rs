use porchlight_engine::paste::{Paste, Position};
use porchlight_engine::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Toolset::{Clipboard, Everyday};
use crate::arguments::required;
use crate::reply::{Reply, noted};
use crate::tool::{About, Context, Effect, Tool};

/// Copy or cut whole lines between text files on the user's computer by landmarks, without retyping them. Example:
/// {"source":{"file":"a.md","start_pattern":"## Soup","line_count":9},"target":{"file":"b.md","marker":"# Menu","position":"after"}}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CopyPaste {
    source: Option<Source>,
    target: Option<Target>,
    #[serde(default)]
    cut: bool,
    /// Landmarks are regular expressions
    #[serde(default)]
    regex: bool,
    /// Several of {source, target, cut}, all or none
    #[serde(default)]
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    operations: Vec<serde_json::Value>,
    #[serde(default, rename = "dryRun")]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Source {
    file: String,
    start_pattern: String,
    /// Its line is included
    end_pattern: Option<String>,
    line_count: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Target {
    file: String,
    marker: String,
    position: Where,
    /// Replace this instead of the marker
    replace_pattern: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Where {
    Before,
    After,
    Replace,
}

impl Tool for CopyPaste {
    const ABOUT: About = About { name: "copy_paste", effect: Effect::Changes, sets: &[Everyday, Clipboard] };

    fn run(self, context: &Context) -> Result<Reply> {
        let dry_run = self.dry_run;
        let pastes = self.pastes()?;
        let pasted = context.call.paste(&pastes, dry_run)?;
        let sentences: Vec<_> = std::iter::zip(&pastes, &pasted.lines)
            .map(|(paste, (first, last))| {
                let verb = if paste.cut { "Moved" } else { "Copied" };
                format!(
                    "{verb} {} (lines {first}-{last}) from {} to {}.",
                    porchlight_engine::words::count(last - first + 1, "line"),
                    paste.source,
                    paste.target
                )
            })
            .collect();
        let told = porchlight_engine::words::clipped(&sentences.join("\n"), context.room() / 2);
        let dry = if dry_run { "Dry run, nothing written:\n" } else { "" };
        // Only a dry run shows the lines: sparing the model them is what this tool is for.
        let diff = if dry_run {
            format!("\n\n{}", context.fenced(&pasted.diff, context.room() - told.len()))
        } else {
            String::new()
        };
        Ok(Reply::text(noted(format!("{dry}{told}{diff}"), context.call.notes())))
    }
}

impl CopyPaste {
    fn pastes(self) -> Result<Vec<Paste>> {
        if self.operations.is_empty() {
            return Ok(vec![self.paste()?]);
        }
        if self.source.is_some() || self.target.is_some() {
            return Err(Error::invalid("Give `source` and `target`, or `operations`, not both."));
        }
        let schema = crate::schema::of::<Self>();
        let paste = |operation: &serde_json::Value| {
            let one: Self = crate::arguments::parse(&crate::arguments::normalised(
                operation.as_object().cloned().unwrap_or_default(),
                &schema,
            ))?;
            if one.dry_run || !one.operations.is_empty() {
                return Err(Error::invalid(
                    "`dryRun` and `operations` belong to the whole call. Move them out of the operation.",
                ));
            }
            let cut = if operation.get("cut").is_some() { one.cut } else { self.cut };
            Self { cut, regex: one.regex || self.regex, ..one }.paste()
        };
        self.operations.iter().map(paste).collect()
    }

    fn paste(self) -> Result<Paste> {
        let (source, target) = (required(self.source, "source")?, required(self.target, "target")?);
        Ok(Paste {
            source: source.file,
            start: source.start_pattern,
            end: source.end_pattern,
            line_count: source.line_count,
            target: target.file,
            marker: target.marker,
            position: match target.position {
                Where::Before => Position::Before,
                Where::After => Position::After,
                Where::Replace => Position::Replace(target.replace_pattern),
            },
            cut: self.cut,
            regex: self.regex,
        })
    }
}
