use super::read_file::read_local;
use crate::Toolset::Fileport;
use crate::reply::{Block, Reply, base64};
use crate::tool::{About, Context, Effect, Tool};
use porchlight_engine::read::{Budget, Content, Form, Reading};
use porchlight_engine::{Code, Error, Result, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

/// With base64's growth, still under the 1 MB that some clients take.
const MOST_MEDIA_BYTES: usize = 700_000;

/// Look at a picture, or get a sound or other small file, from the user's computer. Example: {"path":"photo.jpg"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadMediaFile {
    path: String,
}

impl Tool for ReadMediaFile {
    const ABOUT: About = About { name: "read_media_file", effect: Effect::Reads, sets: &[Fileport] };

    fn run(self, context: &Context) -> Result<Reply> {
        let read = read_local(
            context,
            &self.path,
            &Reading::new(Form::Media, Budget::plain(MOST_MEDIA_BYTES / 3 * 4)),
        )?;
        let content = match read.content {
            Content::Pictures(pictures, _) => pictures.into_iter().map(Block::from).collect(),
            Content::Bytes(bytes) if bytes.next.is_none() => {
                let data = base64(&bytes.bytes);
                vec![match sound_type(&read.source) {
                    Some(mime) => Block::Audio { data, mime_type: mime.to_owned() },
                    None => {
                        // No model takes SVG as an image, and one bad image can break the rest of a chat.
                        let mime = if read.mime == "image/svg+xml" {
                            &read.mime
                        } else {
                            "application/octet-stream"
                        };
                        let uri =
                            url::Url::from_file_path(&read.source).map_or(read.source.clone(), String::from);
                        Block::Resource { resource: json!({ "uri": uri, "mimeType": mime, "blob": data }) }
                    }
                }]
            }
            _ => {
                let (size, limit) = (words::size(read.len), words::size(MOST_MEDIA_BYTES as u64));
                let message = format!(
                    "{} is {size}, and a reply can carry {limit}. Use `read` with format \"base64\" to get it in parts.",
                    self.path
                );
                return Err(Error::new(Code::LimitExceeded, message));
            }
        };
        Ok(Reply { content, is_error: false })
    }
}

fn sound_type(path: &str) -> Option<&'static str> {
    let types = [
        (".mp3", "audio/mpeg"),
        (".wav", "audio/wav"),
        (".ogg", "audio/ogg"),
        (".flac", "audio/flac"),
        (".m4a", "audio/mp4"),
    ];
    types.into_iter().find(|(ending, _)| path.to_lowercase().ends_with(ending)).map(|(_, mime)| mime)
}
