//! The reply to `read` with `summarize`.

use porchlight_engine::convert::{Skipped, SummaryRequest, Totals};
use porchlight_engine::{Code, Error, Result, words};
use serde_json::{Value, json};

use super::read::failed_item;
use crate::Reply;
use crate::envelope::{envelope, some};
use crate::paging::{fitting, json_size};
use crate::reply::{merged, present};
use crate::tool::Context;

pub(super) fn reply(
    context: &Context,
    sources: &[String],
    request: &SummaryRequest,
    mut notes: Vec<String>,
) -> Result<Reply> {
    let (mut results, mut counted) = (Vec::new(), Vec::<(String, Totals)>::new());
    let share = context.room() / 2 / sources.len();
    for source in sources {
        let totals = match context.call.is_out_of_time() {
            true => {
                Err(Error::new(Code::TimedOut, "Time ran out before this file. Total it in another call."))
            }
            false => context.call.summarize(source, request),
        };
        results.push(match totals {
            Ok((path, _)) if counted.iter().any(|(known, _)| *known == path) => failed_item(source, Error::invalid("This file is listed twice, and was counted once."))?,
            Ok((path, totals)) => {
                let item = merged(json!({ "source": path, "status": "success", "sheet": totals.sheet, "header_row": totals.header_row }), describe(&totals, share));
                counted.push((path, totals));
                item
            }
            Err(error) => failed_item(source, error)?,
        });
    }
    if counted.len() < sources.len() {
        notes.push(format!(
            "The overall figures leave out {} that failed.",
            words::count(sources.len() - counted.len(), "source")
        ));
    }
    let overall =
        (!counted.is_empty()).then(|| Totals::merge(counted.iter().map(|(_, totals)| totals))).transpose()?;
    let overall = overall
        .map(|totals| merged(json!({ "files": counted.len() }), describe(&totals, context.room() / 3)))
        .unwrap_or_default();
    let room = context.room().saturating_sub(json_size(&overall, 1) + notes.concat().len());
    if results.iter().map(|item| json_size(item, 2)).sum::<usize>() > room {
        results.sort_by_key(|item| item["status"] != "error");
        results.truncate(fitting(results.iter().map(|item| json_size(item, 2)), room));
        notes.push(format!(
            "Only {} of the files are shown, failures first. The overall figures cover them all.",
            results.len()
        ));
    }
    Ok(envelope("read", results, json!({ "overall": overall }), notes))
}

/// With as many groups as fit in `room`.
fn describe(totals: &Totals, room: usize) -> Value {
    let mut groups: Vec<_> = totals
        .groups
        .iter()
        .map(|group| merged(json!({ "name": group.name }), json!(group.figures)))
        .collect();
    groups.truncate(fitting(groups.iter().map(|group| json_size(group, 4)), room));
    let skipped = |cells: &Skipped| {
        (cells.count > 0)
            .then(|| present(json!({ "count": cells.count, "examples": some(cells.examples.clone()) })))
    };
    let left_out = &totals.left_out;
    let left_out = present(
        json!({ "text_cells": skipped(&left_out.text), "uncalculated_formulas": skipped(&left_out.uncalculated_formulas), "total_rows": skipped(&left_out.total_rows) }),
    );
    let more = json!({
        "currencies": some(totals.currencies.clone()),
        "groups_not_shown": Some(totals.groups.len() - groups.len()).filter(|&count| count > 0),
        "groups": some(groups),
        "left_out": left_out,
        "notes": some(totals.notes.clone()),
    });
    merged(merged(json!({ "column": totals.column }), json!(totals.figures)), more)
}
