use porchlight_office::Template;

use crate::files::*;

#[test]
fn marks_and_merge_fields_are_filled_wherever_they_are_and_values_stay_text() {
    let cut = [run("", "Dear {"), run("", "{"), run("<w:b/>", "Na"), run("", "me}}, ")].concat();
    let merged = field("", r#" MERGEFIELD "Home Town" \b "of " \* Upper "#, &run("<w:i/>", "«Home Town»"));
    let file = docx_with(
        &format!("<w:p>{cut}{merged}</w:p>"),
        &[("header", "hdr", &paragraph("For {{ Ref }}")), ("footer", "ftr", &paragraph("Same"))],
    );
    let template = Template::open(&file).unwrap();
    assert_eq!(template.marks().collect::<Vec<_>>(), ["Home Town", "Name", "Ref"]);
    let letter = template.fill(&["Győr", "</w:t>&{{Ref}}", "A-1"]).unwrap().bytes;
    assert_has(&markdown(&letter), "Dear **\\</w:t>&{{Ref}}**, *of GYŐR*");
    assert_has(&markdown(&letter), "For A-1");
    assert_eq!(changed_parts(&file, &letter), [BODY, "word/header.xml"]);
    assert_lacks(&part(&letter, BODY), "MERGEFIELD");
}

#[test]
fn what_would_come_out_untrue_is_refused() {
    let in_a_rule = field("", "IF ", "").replacen(
        "</w:instrText></w:r>",
        &format!("</w:instrText></w:r>{}", field("", "MERGEFIELD Sex", "")),
        1,
    );
    for (content, cause) in [
        (in_a_rule, "rule"),
        (by("Ann", "ins", &run("", "{{Name}}")), "tracked"),
        (run("", "Plain"), "no marks"),
    ] {
        assert_has(
            &Template::open(&docx(&format!("<w:p>{content}</w:p>"))).map(drop).unwrap_err().message,
            cause,
        );
    }
}

#[test]
fn a_merge_field_formats_its_date_and_says_that_it_leaves_a_number() {
    let fields = [r#"MERGEFIELD Day \@ "d MMMM yyyy""#, r##"MERGEFIELD Sum \# "0.00""##]
        .map(|code| format!("<w:p>{}</w:p>", field("", code, "")));
    let letter = Template::open(&docx(&fields.concat())).unwrap().fill(&["2026-03-04", "1.5"]).unwrap();
    assert_eq!(markdown(&letter.bytes).trim(), "4 March 2026\n\n1.5");
    assert!(matches!(&letter.notes[..], [only] if only.contains("“Sum”")));
}
