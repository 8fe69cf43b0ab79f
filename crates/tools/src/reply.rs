//! What a tool answers.

use base64::Engine as _;
use porchlight_engine::convert::Picture;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Serialises as MCP's `CallToolResult`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub content: Vec<Block>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_error: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Block {
    Text { text: String },
    Image { data: String, mime_type: String },
    Audio { data: String, mime_type: String },
    Resource { resource: Value },
}

impl Reply {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self { content: vec![Block::Text { text: text.into() }], is_error: false }
    }

    pub(crate) fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::text(text) }
    }

    pub(crate) fn json(value: &Value) -> Self {
        Self::text(format!("{value:#}"))
    }

    pub(crate) fn with_pictures(mut self, pictures: impl IntoIterator<Item = Picture>) -> Self {
        self.content.extend(pictures.into_iter().map(Block::from));
        self
    }

    /// Its text blocks, for callers that are not MCP clients.
    pub fn plain_text(&self) -> String {
        let texts = self
            .content
            .iter()
            .filter_map(|block| if let Block::Text { text } = block { Some(text.as_str()) } else { None });
        texts.collect::<Vec<_>>().join("\n")
    }
}

impl From<Picture> for Block {
    fn from(picture: Picture) -> Self {
        Self::Image { data: base64(&picture.bytes), mime_type: picture.mime }
    }
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// `text`, then each note in square brackets, which sets it apart from a file's own words.
pub(crate) fn noted(text: String, notes: impl IntoIterator<Item = String>) -> String {
    notes.into_iter().fold(text, |text, note| {
        if text.is_empty() { format!("[{note}]") } else { format!("{text}\n\n[{note}]") }
    })
}

/// An object without its nulls: on the wire, absent values are left out.
pub(crate) fn present(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

/// The fields of both, those of `more` winning.
pub(crate) fn merged(mut object: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (object.as_object_mut(), more) {
        fields.extend(more);
    }
    present(object)
}
