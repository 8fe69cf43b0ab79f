//! How `list` and `find` describe an item.

use porchlight_engine::Kind;
use porchlight_engine::find::kind_name;
use porchlight_engine::read::LocalDetails;
use porchlight_engine::words;
use serde_json::{Value, json};

use crate::reply::present;
use crate::time::iso;

pub(crate) fn describe(details: &LocalDetails) -> Value {
    let stat = &details.stat;
    present(json!({
        "name": words::name(&details.path),
        "path": details.path.to_string_lossy(),
        "type": kind_name(stat.kind),
        "size_bytes": (stat.kind == Kind::File).then_some(stat.len),
        "mime_type": details.mime,
        "created_at": iso(stat.created.unwrap_or(stat.modified)),
        "modified_at": iso(stat.modified),
        "last_accessed_at": iso(stat.accessed.unwrap_or(stat.modified)),
        "is_readonly": stat.is_read_only(),
        "symlink_target": details.link_target.as_ref().map(|target| target.to_string_lossy()),
        "online_only": stat.online_only.then_some(true),
    }))
}
