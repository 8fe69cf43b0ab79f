use crate::Reply;
use crate::Toolset::Search;
use crate::finding::search_file::SearchFile;
use crate::reply::noted;
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::{Code, Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;

/// Put a question to the chat service that the user set up in CHAT_SERVER_URL. Listed only when that is set.
/// Example: {"question":"When is the office open?"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Question {
    question: String,
}

impl Tool for Question {
    const ABOUT: About = About { name: "question", effect: Effect::Fetches, sets: &[Search] };

    fn run(self, context: &Context) -> Result<Reply> {
        let not_set_up = || {
            Error::new(
                Code::UnsupportedOperation,
                "No chat service is set up. Ask the person to set CHAT_SERVER_URL for this server.",
            )
        };
        let service = context.options.chat_server_url.as_deref().ok_or_else(not_set_up)?;
        if self.question.trim().is_empty() {
            return Err(Error::invalid("question is empty. Give one and try again."));
        }
        let answer = context.call.ask_service(service, &self.question)?;
        let cut =
            (answer.len() > context.room()).then(|| "The answer is cut. Ask a narrower question.".to_owned());
        Ok(Reply::text(noted(words::clipped(&answer, context.room()), cut)))
    }

    fn failure(error: &Error) -> Reply {
        SearchFile::failure(error)
    }
}
