use super::read_file::ReadFile;
use crate::Toolset::Fileport;
use crate::paging::{Shares, rest_of};
use crate::reply::{Reply, noted};
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::{Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

/// Read several files on the user's computer at once. One that fails does not stop the rest.
/// Example: {"paths":["a.txt","b.pdf"]}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadMultipleFiles {
    paths: Vec<String>,
    /// How many of the paths to pass over
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    skip: usize,
}

impl Tool for ReadMultipleFiles {
    const ABOUT: About = About { name: "read_multiple_files", effect: Effect::Reads, sets: &[Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        if self.paths.len() <= self.skip {
            return Err(Error::invalid("`paths` has nothing to read. Give at least one path."));
        }
        let mut shares = Shares::new(context, self.paths.len() - self.skip);
        let (mut parts, mut done) = (Vec::new(), self.skip);
        while let Some(path) = self.paths.get(done).filter(|_| shares.has_room(context)) {
            let go_on = |changes| {
                format!(
                    "To continue, call read_file with {}",
                    crate::reply::merged(json!({ "path": path }), changes)
                )
            };
            let room = shares.next().saturating_sub(2 * path.len() + 200);
            let (part, pictures) = match ReadFile::whole(path).read(context, room, &go_on) {
                Ok((text, pictures)) if text.is_empty() && !pictures.is_empty() => {
                    (format!("{path}:\n[Attached as a picture.]\n---"), pictures)
                }
                Ok((text, pictures)) => (format!("{path}:\n{text}\n---"), pictures),
                Err(error) if error.stops_the_call() => return Err(error),
                Err(error) => (format!("{}: Error - {error}", words::clipped(path, 1000)), Vec::new()),
            };
            if !shares.take(part.len() + 1, pictures) {
                break;
            }
            parts.push(part);
            done += 1;
        }
        let unread = (done < self.paths.len()).then(|| {
            format!(
                "Not read: {}. {}",
                words::count(self.paths.len() - done, "more file"),
                context.go_on(rest_of("paths", &self.paths, done))
            )
        });
        Ok(Reply::text(noted(parts.join("\n"), unread)).with_pictures(shares.pictures))
    }
}
