use porchlight_office::{ErrorKind, NewKind, create, edit};

use crate::files::*;

fn kind_of_refusal(file: &[u8]) -> ErrorKind {
    refusal(file, replace("a", "b")).kind
}

#[test]
fn expansion_is_stopped_by_the_bytes_really_produced() {
    let mut file = with_part(&docx(&paragraph("a")), "zeros.bin", vec![0; 70 << 20]);
    let (real, claimed) = ((70u32 << 20).to_le_bytes(), 10u32.to_le_bytes());
    let sizes: Vec<usize> = (0..file.len() - 4).filter(|at| file[*at..at + 4] == real).collect();
    assert_eq!(sizes.len(), 2);
    sizes.into_iter().for_each(|at| file[at..at + 4].copy_from_slice(&claimed));
    assert_eq!(kind_of_refusal(&file), ErrorKind::TooLarge);
}

#[test]
fn damaged_files_are_refused() {
    let file = docx(&paragraph("a"));
    assert_eq!(kind_of_refusal(&file[..file.len() / 2]), ErrorKind::Damaged);
    assert_eq!(kind_of_refusal(&amended(&file, BODY, "</w:p>", "")), ErrorKind::Damaged);
    let entities = r#"<!DOCTYPE d [<!ENTITY e "a">]><w:document "#;
    assert_eq!(kind_of_refusal(&amended(&file, BODY, "<w:document ", entities)), ErrorKind::Damaged);
}

#[test]
fn no_flipped_byte_gives_a_panic_or_another_text() {
    let file = docx(&paragraph("a"));
    let mut survived = 0;
    for at in 0..file.len() {
        let mut broken = file.clone();
        broken[at] ^= 0x10;
        if let Ok(result) = edit(&broken, &[replace("a", "b")], None) {
            assert_eq!(part(&result.bytes, BODY), part(&file, BODY).replace(">a<", ">b<"), "byte {at}");
            survived += 1;
        }
    }
    assert!(survived > 0, "not even a flipped date in the zip was put up with");
}

#[test]
fn locked_signed_and_other_files_are_refused_with_a_way_on() {
    let message = |file: &[u8]| refusal(file, replace("a", "b")).message;
    assert_has(&message(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), "without a password");
    assert_has(&message(b"%PDF-1.7"), "Only Word, Excel and PowerPoint");
    assert_has(
        &message(&zip(&Parts::from([("a.txt".into(), Vec::new())]))),
        "Only Word, Excel and PowerPoint",
    );
    let signed =
        links(&[("officeDocument", BODY), ("digital-signature/origin", "_xmlsignatures/origin.sigs")]);
    assert_has(&message(&with_part(&docx(&paragraph("a")), "_rels/.rels", signed)), "digitally signed");
}

#[test]
fn requests_past_the_limits_are_refused() {
    assert_eq!(edit(&docx(""), &vec![replace("a", "b"); 501], None).unwrap_err().kind, ErrorKind::TooLarge);
    assert_eq!(create(NewKind::Word, &"a".repeat(21 << 20), false).unwrap_err().kind, ErrorKind::TooLarge);
}
