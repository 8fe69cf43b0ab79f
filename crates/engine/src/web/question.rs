use reqwest::header::CONTENT_TYPE;
use serde_json::{Value, json};
use url::Url;

use super::{bad_status, client, failed};
use crate::{Call, Code, Error, Result, secrets};
use porchlight_api::{Act, Effect};

impl Call {
    /// The person chose `service` when they set the server up, so the rules for addresses that an
    /// assistant chooses do not apply. Its key, if the keyring has one, goes to it alone.
    pub fn ask_service(&self, service: &str, question: &str) -> Result<String> {
        let invalid = |error| {
            Error::new(
                Code::InvalidUrl,
                format!(
                    "CHAT_SERVER_URL is not a valid web address ({error}). Ask the person to correct it."
                ),
            )
        };
        let url = Url::parse(service).map_err(invalid)?;
        // Its address may hold a key, which errors must not pass on to the assistant.
        let shown = Url::parse(&url.origin().ascii_serialization()).map_err(invalid)?;
        self.attempt(
            Effect {
                path: shown.to_string(),
                ..Effect::on(Act::Ask, url.host_str().unwrap_or("the chat service"))
            },
            |_| {
                let deadline = self.web_deadline();
                let client = client().build().map_err(|error| failed(&shown, &error))?;
                let mut request = client
                    .post(url.clone())
                    .header(CONTENT_TYPE, "application/json")
                    .body(json!({ "question": question }).to_string());
                if let Ok(Some(key)) = secrets::get(&secrets::service_key_name(&url)) {
                    request = request.bearer_auth(key);
                }
                let reply = request
                    .timeout(deadline.saturating_duration_since(std::time::Instant::now()))
                    .send()
                    .map_err(|error| failed(&shown, &error))?;
                if !reply.status().is_success() {
                    return Err(bad_status(&shown, reply.status()));
                }
                let body = String::from_utf8_lossy(&self.body(&shown, reply, deadline)?).into_owned();
                let answer = serde_json::from_str::<Value>(&body)
                    .ok()
                    .and_then(|json| Some(json.get("answer")?.as_str()?.to_owned()));
                Ok(answer.unwrap_or(body))
            },
        )
    }
}
