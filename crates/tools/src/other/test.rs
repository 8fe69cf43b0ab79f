use porchlight_engine::{Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Reply;
use crate::Toolset::Conduit;
use crate::arguments::required;
use crate::paging::json_size;
use crate::tool::{About, Context, Effect, Tool};

/// For trying a client: echo arguments, or answer with an error. Example: {"operation":"echo","params_to_echo":{"a":1}}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Test {
    operation: Operation,
    #[serde(default)]
    #[schemars(extend("type" = "object"))]
    params_to_echo: Value,
    #[serde(alias = "error_code")]
    error_code_to_generate: Option<String>,
    #[serde(alias = "error_message")]
    error_message_to_generate: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Echo,
    #[serde(alias = "error")]
    GenerateError,
}

impl Tool for Test {
    const ABOUT: About = About { name: "test", effect: Effect::Reads, sets: &[Conduit] };

    fn run(self, context: &Context) -> Result<Reply> {
        Ok(match self.operation {
            Operation::Echo
                if json_size(&self.params_to_echo, 2) > context.call.limits().reply_bytes - 200 =>
            {
                return Err(Error::invalid("params_to_echo is longer than a reply may be. Send less."));
            }
            Operation::Echo => crate::envelope::envelope(
                "test",
                json!({ "status": "success", "echoed_params": self.params_to_echo }),
                Value::Null,
                Vec::new(),
            ),
            Operation::GenerateError => {
                let (code, message) = (
                    required(self.error_code_to_generate, "error_code_to_generate")?,
                    self.error_message_to_generate.unwrap_or_default(),
                );
                Reply {
                    is_error: true,
                    ..Reply::json(
                        &json!({ "status": "error", "error_code": words::clipped(&code, 200), "error_message": words::clipped(&message, 4000) }),
                    )
                }
            }
        })
    }

    fn failure(error: &Error) -> Reply {
        Reply { is_error: true, ..Reply::json(&crate::envelope::error_fields(error)) }
    }
}
