use porchlight_convert::{ErrorKind, Selection};

use crate::make::binary::{compound, doc, xls};
use crate::make::pdf::{Page, pdf};
use crate::make::zipped::{docx, paragraph, pptx, xlsx};
use crate::{assert_has, markdown, refusal, select};

#[test]
fn empty_foreign_and_protected_files_each_get_their_own_message() {
    for extension in ["pdf", "docx", "xlsx", "csv", "html", "eml"] {
        assert_eq!(refusal("", extension).kind, ErrorKind::Empty);
    }
    assert_eq!(refusal([0; 100], "docx").kind, ErrorKind::Damaged);
    assert_eq!(refusal([0; 100], "bin").kind, ErrorKind::Unsupported);
    assert_eq!(refusal(compound(&[("EncryptedPackage", b"secret")]), "xlsx").kind, ErrorKind::Encrypted);
}

#[test]
fn a_file_cut_short_is_refused_or_marked_unless_it_lost_nothing() {
    let files = [
        (pdf(&["One", "Two", "Three"].map(|text| Page::default().text(50, 500, text))), "pdf"),
        (docx(&paragraph("Hello")).bytes(), "docx"),
        (xlsx(&[("Sums", &[&["1", "2"]])], "").bytes(), "xlsx"),
        (pptx(&["Hello"]).bytes(), "pptx"),
        (doc("Hello there", 0..1, "", ""), "doc"),
        (xls(1.0), "xls"),
        (format!(r"{{\rtf1 {}}}", r"Hello\par ".repeat(20)).into_bytes(), "rtf"),
    ];
    for (file, extension) in files {
        let whole = markdown(&file, extension);
        for percent in [10, 30, 50, 70, 90, 99] {
            match select(&file[..file.len() * percent / 100], extension, Selection::Whole) {
                Ok(rescued) if rescued.markdown == whole => {}
                Ok(rescued) => assert_has(&rescued.markdown, &["may be incomplete"]),
                Err(error) => assert_eq!(error.kind, ErrorKind::Damaged, "{extension} at {percent}%"),
            }
        }
    }
}

#[test]
fn an_archive_is_stopped_by_the_bytes_it_really_produces() {
    let mut file = docx(&paragraph("Hello")).part("word/padding.xml", vec![b' '; 65 << 20]).bytes();
    let true_size = (65u32 << 20).to_le_bytes();
    for at in memchr::memmem::find_iter(&file.clone(), &true_size) {
        file[at..at + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    let error = refusal(file, "docx");
    assert_eq!(error.kind, ErrorKind::TooLarge);
    assert_has(&error.message, &["expands to more than 64 MB"]);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    assert_has(&markdown(format!("<html>{}Found", "<span>".repeat(3000)), "html"), &["Found"]);
}
