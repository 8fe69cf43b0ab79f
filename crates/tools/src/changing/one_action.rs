use crate::Reply;
use crate::reply::noted;
use crate::tool::Context;
use porchlight_engine::Result;
use porchlight_engine::actions::Action;

/// Answers with `success` and any notes.
pub(super) fn apply(context: &Context, action: &Action, success: String) -> Result<Reply> {
    Ok(Reply::text(noted(success, context.call.apply_one(action)?.notes)))
}
