//! Web pages, from servers on loopback that each test starts.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::common::*;
use crate::site::{Site, respond};
use crate::support::documents::pdf;
use crate::support::{Home, Peer};

const HTML: &str = "Content-Type: text/html";
const TEXT: &str = "Content-Type: text/plain";

fn visitor(site: &Site, variables: &[(&str, &str)]) -> (Home, Peer) {
    let home = Home::new();
    let server = server_with(&home, &["--allow-host", &site.host], variables);
    (home, server)
}

fn paragraphs() -> String {
    "<p>Leeks are sown in spring, thinned in summer, and lifted from autumn until the ground freezes.</p>"
        .repeat(8)
}

#[test]
fn a_page_becomes_its_article_in_markdown() {
    let page = format!(
        "<html><head><title>Leeks</title></head><body><nav><a href='/'>Shop menu</a></nav><article><h1>Leeks</h1>{}</article><script>track()</script></body></html>",
        paragraphs()
    );
    let served = page.clone();
    let site = Site::start(move |request, stream| match request.path.as_str() {
        "/old" => respond(stream, 301, "Location: /leeks", ""),
        _ => respond(stream, 200, HTML, &served),
    });
    let (home, mut server) = visitor(&site, &[]);
    let item = read(&mut server, &site.url("/old"), json!({ "format": "markdown" }));
    assert_fields(
        &item,
        json!({ "source": site.url("/leeks"), "source_type": "url", "http_status_code": 200, "mime_type": "text/html", "markdown_conversion_status": "success" }),
    );
    let markdown = text(&item["content"]);
    assert!(
        markdown.starts_with("# Leeks\n") && !markdown.contains("Shop menu") && !markdown.contains("track()"),
        "{markdown}"
    );
    assert_eq!(read(&mut server, &site.url("/leeks"), json!({}))["content"], markdown);
    assert_eq!(read(&mut server, &site.url("/leeks"), json!({ "format": "text" }))["content"], page);
    write(&mut server, "put", json!([{ "path": "leeks.md", "markdown_of": site.url("/leeks") }]));
    assert_eq!(home.read("R/leeks.md"), markdown);
    assert_has(&site.requests()[0].head, &["user-agent: porchlight/"]);
}

#[test]
fn a_page_that_is_saved_is_on_record_and_a_dry_run_fetches_nothing() {
    let site = Site::start(|_, stream| respond(stream, 200, HTML, "<p>Leeks</p>"));
    let (home, mut server) = visitor(&site, &[]);
    let entries = json!([{ "path": "leeks.md", "markdown_of": site.url("/leeks") }]);
    server.call("write", json!({ "operation": "put", "entries": entries, "dryRun": true }));
    assert!(site.requests().is_empty() && !home.has("R/leeks.md"));
    write(&mut server, "put", entries);
    assert_eq!(home.list(&["activity"])[0]["paths"], json!([site.url("/leeks"), home.path("R/leeks.md")]));
}

#[test]
fn a_name_that_only_the_proxy_knows_is_read_through_it() {
    let proxy = Site::start(|_, stream| respond(stream, 200, TEXT, "Leeks"));
    let home = Home::new();
    let mut server = server_with(&home, &[], &[("http_proxy", &proxy.url(""))]);
    assert_eq!(read(&mut server, "http://leeks.invalid/a", json!({}))["content"], "Leeks");
    assert_eq!(read(&mut server, "http://leeks.invalid.internal/a", json!({}))["status"], "error");
    assert_eq!(
        Vec::from_iter(proxy.requests().into_iter().map(|request| request.path)),
        ["http://leeks.invalid/a"]
    );
}

#[test]
fn metadata_comes_from_a_head_request() {
    let site = Site::start(|request, stream| match request.path.as_str() {
        "/old" => respond(stream, 302, "Location: /files/a.txt", ""),
        _ => respond(
            stream,
            200,
            "Content-Type: text/plain\r\nLast-Modified: Tue, 14 Nov 2023 22:13:20 GMT\r\nX-Shelf: 7",
            "abc",
        ),
    });
    let item = read(&mut visitor(&site, &[]).1, &site.url("/old"), json!({ "operation": "metadata" }));
    assert_fields(&item, json!({ "http_status_code": 200, "final_url": site.url("/files/a.txt") }));
    assert_fields(
        &item["metadata"],
        json!({ "name": "a.txt", "entry_type": "url", "size_bytes": 3, "mime_type": "text/plain", "modified_at": "2023-11-14T22:13:20.000Z" }),
    );
    assert_eq!(item["metadata"]["http_headers"]["x-shelf"], "7");
    assert!(site.requests().iter().all(|request| request.head.starts_with("head ")));
}

#[test]
fn a_range_is_served_by_the_site_or_cut_here() {
    let site = Site::start(|request, stream| match request.path.as_str() {
        "/native" if request.head.contains("range: bytes=2-4") => respond(stream, 206, TEXT, "234"),
        "/native" => respond(stream, 416, TEXT, "No such range."),
        _ => respond(stream, 200, TEXT, "0123456789"),
    });
    let (_home, mut server) = visitor(&site, &[]);
    for (path, offset, content, status) in [
        ("/native", 2, "234", "native"),
        ("/whole", 2, "234", "simulated"),
        ("/native", 99, "", "not_applicable_offset_oob"),
        ("/whole", 99, "", "not_applicable_offset_oob"),
    ] {
        let item =
            read(&mut server, &site.url(path), json!({ "format": "text", "offset": offset, "length": 3 }));
        assert_fields(&item, json!({ "content": content, "range_request_status": status }));
    }
}

#[test]
fn a_range_that_the_site_cuts_inside_a_character_is_not_garbled() {
    let site = Site::start(|request, stream| match request.head.contains("range: bytes=1-6") {
        true => respond(stream, 206, TEXT, &"日本語".as_bytes()[1..=6]),
        false => respond(stream, 200, TEXT, "日本語"),
    });
    let range = json!({ "format": "text", "offset": 1, "length": 6 });
    assert_eq!(read(&mut visitor(&site, &[]).1, &site.url("/"), range)["content"], "本語");
}

#[test]
fn failures_have_their_codes() {
    let site = Site::start(|request, stream| match request.path.as_str() {
        "/hang-up" => Ok(()),
        "/short" => stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nonly this"),
        "/empty" => respond(stream, 200, TEXT, ""),
        _ => respond(stream, 404, TEXT, "Gone."),
    });
    let (home, mut server) = visitor(&site, &[]);
    let sources = json!([
        site.url("/gone"),
        site.url("/hang-up"),
        site.url("/short"),
        "http://",
        format!("ftp://{}/", site.host)
    ]);
    let results = server.json("read", json!({ "sources": sources }))["results"].take();
    assert_eq!(
        each(&results, "error_code"),
        [
            "ERR_HTTP_STATUS_ERROR",
            "ERR_HTTP_REQUEST_FAILED",
            "ERR_HTTP_REQUEST_FAILED",
            "ERR_HTTP_INVALID_URL",
            "ERR_HTTP_INVALID_URL"
        ]
    );
    assert_fields(&results[0], json!({ "source_type": "url", "http_status_code": 404 }));
    let diff = json!({ "operation": "diff", "sources": [home.write("R/a", "a"), site.url("/empty")] });
    assert_eq!(error_code(&mut server, "read", diff), "ERR_HTTP_EMPTY_RESPONSE");
    assert_has(&server.refusal("read_file", json!({ "path": site.url("/empty") })), &["Use `read`"]);
}

#[test]
fn a_host_that_is_not_allowed_is_not_reached_directly_or_by_a_redirect() {
    let blocked = Site::start(|_, stream| respond(stream, 200, TEXT, "private"));
    let location = format!("Location: {}", blocked.url("/"));
    let site = Site::start(move |_, stream| respond(stream, 302, &location, ""));
    let (home, mut server) = visitor(&site, &[]);
    for url in [blocked.url("/"), site.url("/")] {
        for operation in ["content", "metadata"] {
            let item = read(&mut server, &url, json!({ "operation": operation }));
            assert_has(
                text(&item["error_message"]),
                &["Access denied", &format!("--allow-host {}", blocked.host)],
            );
        }
        assert_eq!(
            write(&mut server, "put", json!([{ "path": "a.md", "markdown_of": url }]))[0]["error_code"],
            "ERR_ACCESS_DENIED"
        );
    }
    home.share(&[]);
    let mut saved = Peer::mcp(home.command(&["mcp", "--allow-host", &blocked.host]));
    assert_has(
        text(&read(&mut saved, &blocked.url("/"), json!({}))["error_message"]),
        &["web access is off"],
    );
    assert!(blocked.requests().is_empty());
}

#[test]
fn endless_bodies_bombs_and_redirect_loops_are_cut_off() {
    let site = Site::start(|request, stream| match request.path.as_str() {
        "/loop" => respond(stream, 302, "Location: /loop", ""),
        "/bomb" => {
            let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
            packed.write_all(&vec![b' '; 4_000_000])?;
            respond(stream, 200, "Content-Encoding: gzip", packed.finish()?)
        }
        _ => {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            loop {
                stream.write_all(&[b'x'; 4096])?;
            }
        }
    });
    let (_home, mut server) = visitor(&site, &[("CONDUIT_MAX_URL_DOWNLOAD_SIZE_BYTES", "200000")]);
    let results =
        server
            .json("read", json!({ "sources": (["/endless", "/bomb", "/loop"].map(|path| site.url(path))) }))
            ["results"]
            .take();
    assert_eq!(
        each(&results, "error_code"),
        ["ERR_RESOURCE_LIMIT_EXCEEDED", "ERR_RESOURCE_LIMIT_EXCEEDED", "ERR_HTTP_REQUEST_FAILED"]
    );
    assert_eq!(site.requests().iter().filter(|request| request.path == "/loop").count(), 6);
}

#[test]
fn a_site_that_trickles_or_never_answers_times_out() {
    let site = Site::start(|request, stream| {
        if request.path == "/silent" {
            return std::io::copy(stream, &mut std::io::sink()).map(drop);
        }
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        loop {
            stream.write_all(b"x")?;
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    });
    let (_home, mut server) = visitor(&site, &[("CONDUIT_HTTP_TIMEOUT_MS", "300")]);
    for path in ["/trickle", "/silent"] {
        assert_eq!(read(&mut server, &site.url(path), json!({}))["error_code"], "ERR_HTTP_TIMEOUT");
    }
}

#[test]
fn a_loading_line_or_a_challenge_is_not_the_article() {
    let site = Site::start(|request, stream| {
        let body = match request.path.as_str() {
            "/hidden" => format!("<body><p>Loading…</p><div hidden>{}</div></body>", paragraphs()),
            "/challenge" => "<title>Just a moment...</title><body><h1>Checking your browser</h1><p>Enable JavaScript and cookies to continue</p></body>".to_owned(),
            _ => "<body><div id='app'>Loading…</div><script src='/app.js'></script></body>".to_owned(),
        };
        respond(stream, 200, HTML, format!("<!doctype html><html>{body}</html>"))
    });
    let (_home, mut server) = visitor(&site, &[]);
    assert_has(
        text(&read(&mut server, &site.url("/hidden"), json!({}))["content"]),
        &["Leeks are sown in spring"],
    );
    for path in ["/challenge", "/app"] {
        assert_fields(
            &read(&mut server, &site.url(path), json!({})),
            json!({ "error_code": "ERR_MARKDOWN_CONTENT_EXTRACTION_FAILED" }),
        );
    }
    assert_eq!(site.requests().len(), 3);
}

#[test]
fn a_pdf_is_converted_a_charset_is_honoured_and_links_become_absolute() {
    let site = Site::start(|request, stream| match request.path.as_str() {
        "/download" => {
            respond(stream, 200, "Content-Type: application/octet-stream", pdf(&["The timetable."]))
        }
        _ => {
            let page = [
                b"<html><body><p>\x93\xFA\x96\x7B\x8C\xEA <a href='../next'>next</a></p>",
                paragraphs().as_bytes(),
            ]
            .concat();
            respond(stream, 200, "Content-Type: text/html; charset=Shift_JIS", page)
        }
    });
    let (_home, mut server) = visitor(&site, &[]);
    let mut content = |path| -> Value { read(&mut server, &site.url(path), json!({}))["content"].take() };
    assert_has(text(&content("/download")), &["Page 1", "The timetable."]);
    assert_has(text(&content("/a/b/page")), &[&format!("日本語 [next]({})", site.url("/a/next"))]);
}
