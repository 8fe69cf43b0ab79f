//! The items of `read`'s results.

use porchlight_engine::convert::Picture;
use porchlight_engine::find::kind_name;
use porchlight_engine::read::{Content, Details, Form, Preview, Read};
use porchlight_engine::web::RangeStatus;
use porchlight_engine::words;
use serde_json::{Value, json};

use super::get_file_info::permissions;
use super::read_file::scans;
use crate::reply::{base64, merged, present};
use crate::time::iso;
use crate::tool::Context;

/// `go_on` gives the arguments that read on from an offset.
pub(super) fn content_item(
    context: &Context,
    read: Read,
    form: Form,
    go_on: impl Fn(u64) -> Value,
) -> (Value, Vec<Picture>) {
    let unconverted = (form == Form::Markdown).then(|| {
        json!({
            "markdown_conversion_status": "skipped_unsupported_content_type",
            "markdown_conversion_skipped_reason": format!("{} is not a document or web page, so it is given as it is.", read.mime),
        })
    });
    let as_text = |text: String, size| {
        merged(
            json!({ "output_format_used": "text", "content": text, "size_bytes": size }),
            unconverted.clone().unwrap_or_default(),
        )
    };
    let (mut next, mut pictures) = (None, Vec::new());
    let fields = match read.content {
        Content::Text(page) => {
            next = page.next;
            as_text(page.text, page.end - page.start)
        }
        Content::Binary => {
            as_text("[Binary content, request with format: 'base64' to view]".into(), read.len)
        }
        Content::Markdown(markdown) => {
            let note;
            (next, (pictures, note)) =
                (markdown.page.next, scans(markdown.scans, &markdown.summary, context));
            let note =
                markdown.notices.into_iter().chain(note).reduce(|first, next| format!("{first} {next}"));
            let size = markdown.page.text.len();
            json!({ "output_format_used": "markdown", "outline": markdown.outline, "content": markdown.page.text, "size_bytes": size, "markdown_conversion_status": "success", "note": note })
        }
        Content::Pictures(made, _) => {
            pictures = made;
            json!({ "output_format_used": "image", "content": read.recognised, "size_bytes": read.len, "note": "Attached as an image. Use format \"base64\" for its bytes." })
        }
        Content::Bytes(bytes) => {
            next = bytes.next;
            let compression = bytes.compression.map(|outcome| match outcome {
                Ok(mime) => json!({ "mime_type": mime, "original_size_bytes": read.len, "compression_applied": true }),
                Err(why) => json!({ "original_size_bytes": read.len, "compression_applied": false, "compression_error_note": why }),
            });
            merged(
                json!({ "output_format_used": "base64", "content": base64(&bytes.bytes), "size_bytes": bytes.bytes.len() }),
                compression.unwrap_or_default(),
            )
        }
        Content::Checksum { digest, bytes } => {
            let algorithm = if let Form::Checksum(algorithm) = form { Some(algorithm) } else { None };
            json!({ "output_format_used": "checksum", "checksum": digest, "checksum_algorithm_used": algorithm, "size_bytes": bytes })
        }
    };
    let range = read.web.as_ref().and_then(|web| web.range).map(|range| match range {
        RangeStatus::Native => "native",
        RangeStatus::Simulated => "simulated",
        RangeStatus::PastTheEnd => "not_applicable_offset_oob",
    });
    let item = json!({
        "source": read.source,
        "source_type": if read.web.is_some() { "url" } else { "file" },
        "status": "success",
        "mime_type": read.mime,
        "http_status_code": read.web.map(|web| web.status),
        "range_request_status": range,
    });
    let cut = next.map(|offset| json!({ "truncated": true, "continue_with": go_on(offset) }));
    (merged(merged(item, fields), cut.unwrap_or_default()), pictures)
}

pub(super) fn preview(context: &Context, preview: &Preview) -> Value {
    let scan = (preview.scanned_pages > 0).then(|| {
        format!(
            "Scanned, with no text: {}. Look at it with read_file. {}",
            words::count(preview.scanned_pages, "page"),
            context.call.advice_on_scans()
        )
    });
    let scan = preview
        .is_recognised
        .then(|| "Recognised from a scan, so a letter or digit may be wrong.".to_owned())
        .or(scan);
    let illegible = "A scan with text that could not be recognised, being unclear or in another alphabet. Look at it with read_file.";
    let scan = preview.is_illegible.then(|| illegible.to_owned()).or(scan);
    present(
        json!({ "source": preview.source, "status": "success", "title": preview.title, "pages": preview.pages, "content": preview.text, "note": scan }),
    )
}

pub(super) fn metadata(details: Details) -> Value {
    match details {
        Details::Local(details, space) => {
            let stat = &details.stat;
            let metadata = present(json!({
                "name": words::name(&details.path),
                "entry_type": kind_name(stat.kind),
                "size_bytes": stat.len,
                "mime_type": details.mime,
                "created_at": iso(stat.created.unwrap_or(stat.modified)),
                "modified_at": iso(stat.modified),
                "permissions_octal": format!("{:04o}", stat.mode),
                "permissions_string": permissions(stat.mode),
                "date_taken": details.taken,
                "online_only": stat.online_only.then_some(true),
                "disk_available_bytes": space.map(|space| space.available),
            }));
            json!({ "source": details.path.to_string_lossy(), "source_type": "file", "status": "success", "metadata": metadata })
        }
        Details::Web(response) => {
            let header = |name: &str| response.headers.get(name);
            let modified = header("last-modified")
                .and_then(|date| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok());
            let headers: serde_json::Map<_, _> = response
                .headers
                .iter()
                .take(50)
                .map(|(name, value)| (words::clipped(name, 100), words::clipped(value, 300).into()))
                .collect();
            let metadata = present(json!({
                "name": response.url.path_segments().and_then(|mut segments| segments.rfind(|name| !name.is_empty())).or(response.url.host_str()),
                "entry_type": "url",
                "size_bytes": header("content-length").and_then(|length| length.parse::<u64>().ok()),
                "mime_type": response.mime(),
                "modified_at": modified.map(|time| format!("{time:.3}")),
                "http_headers": headers,
            }));
            let (url, status) = (response.url.as_str(), response.status);
            present(
                json!({ "source": url, "source_type": "url", "status": "success", "http_status_code": status, "final_url": response.redirected.then_some(url), "metadata": metadata }),
            )
        }
    }
}
