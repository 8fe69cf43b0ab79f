use std::path::Path;

use porchlight_api::Act;
use porchlight_engine::inside::Member;
use porchlight_engine::list::{Entry, Listed, Listing};
use porchlight_engine::{Kind, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Toolset::{Everyday, Fileport};
use crate::tool::{About, Context, Effect, Tool};
use crate::{Reply, time};

/// No line is shorter, which bounds how many are worth listing.
const SHORTEST_LINE: usize = 8;

/// List a folder, zip, tar or mail on the user's computer. Example: {"path":"~/Documents","depth":2,"dates":true}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListDirectory {
    path: String,
    /// Levels to show, default 1
    depth: Option<usize>,
    /// Folders get their total
    #[serde(default)]
    sizes: bool,
    #[serde(default)]
    dates: bool,
    /// Entries to pass over
    #[serde(default)]
    offset: usize,
}

impl Tool for ListDirectory {
    const ABOUT: About = About { name: "list_directory", effect: Effect::Reads, sets: &[Everyday, Fileport] };
    const ACT: Act = Act::List;

    fn run(self, context: &Context) -> Result<Reply> {
        if let Some(members) = context.call.list_inside(&self.path)? {
            let shown = members
                .iter()
                .filter(|member| self.depth.is_none_or(|depth| member.path.iter().count() <= depth.max(1)));
            let lines = shown.skip(self.offset).map(|member| member_line(member, self.dates)).collect();
            let note = match members.is_empty() {
                true => "It holds no files.".to_owned(),
                false => {
                    format!("Read or copy these by paths like {}/NAME.", self.path.trim_end_matches('/'))
                }
            };
            return Ok(Reply::text(context.page_of_lines(lines, self.offset, false, vec![note])));
        }
        let depth = self.depth.unwrap_or(1).saturating_sub(1);
        let listing = Listing {
            depth,
            skip: self.offset,
            limit: context.room() / SHORTEST_LINE,
            folder_sizes: self.sizes,
            ..Listing::default()
        };
        let listed = context.call.list(&self.path, &listing)?;
        let lines = listed.entries.iter().map(|entry| line(&listed, entry, self.sizes, self.dates)).collect();
        Ok(Reply::text(context.page_of_lines(lines, self.offset, listed.has_more, listed.notes())))
    }
}

/// List a folder on the user's computer with sizes; a folder shows the total of what it holds.
/// Example: {"path":"~/Downloads","sortBy":"size"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct ListDirectoryWithSizes {
    path: String,
    /// By size, the largest comes first
    sort_by: Option<Order>,
    /// Entries to pass over
    #[serde(default)]
    offset: usize,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Order {
    Name,
    Size,
}

impl Tool for ListDirectoryWithSizes {
    const ABOUT: About =
        About { name: "list_directory_with_sizes", effect: Effect::Reads, sets: &[Fileport] };
    const ACT: Act = Act::List;

    fn run(self, context: &Context) -> Result<Reply> {
        let mut listed = context
            .call
            .list(&self.path, &Listing { limit: usize::MAX, folder_sizes: true, ..Listing::default() })?;
        if self.sort_by == Some(Order::Size) {
            listed.entries.sort_by_key(|entry| std::cmp::Reverse(entry.size()));
        }
        let mut notes = listed.notes();
        notes.extend(listed.has_more.then(|| {
            "Partial: time ran out before every entry was measured. List a smaller folder.".to_owned()
        }));
        let lines =
            listed.entries.iter().skip(self.offset).map(|entry| line(&listed, entry, true, false)).collect();
        Ok(Reply::text(context.page_of_lines(lines, self.offset, false, notes)))
    }
}

fn line(listed: &Listed, entry: &Entry, sizes: bool, dates: bool) -> String {
    let (path, stat) = (&entry.details.path, &entry.details.stat);
    let facts = [
        entry.size().filter(|_| sizes).map(|bytes| format!("{bytes} bytes")),
        dates.then(|| time::local(stat.modified)),
        entry.total.and_then(|(_, gap)| gap).map(str::to_owned),
        stat.online_only.then(|| "not downloaded".to_owned()),
    ];
    spelled(path.strip_prefix(&listed.folder).unwrap_or(path), stat.kind == Kind::Folder, &facts)
}

fn member_line(member: &Member, dates: bool) -> String {
    let facts = [
        member.size.map(|bytes| format!("{bytes} bytes")),
        member.modified.filter(|_| dates).map(time::local),
    ];
    spelled(&member.path, member.size.is_none(), &facts)
}

fn spelled(path: &Path, is_folder: bool, facts: &[Option<String>]) -> String {
    let facts = facts.iter().flatten().cloned().collect::<Vec<_>>().join(", ");
    let (kind, name) = (if is_folder { "[DIR]" } else { "[FILE]" }, words::one_line(&path.to_string_lossy()));
    if facts.is_empty() { format!("{kind} {name}") } else { format!("{kind} {name} ({facts})") }
}
