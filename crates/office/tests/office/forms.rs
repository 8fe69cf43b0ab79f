use porchlight_office::{Edit, ErrorKind};

use crate::files::*;

const PROMPT: &str = r#"<w:rStyle w:val="PlaceholderText"/><w:color w:val="808080"/>"#;

fn control(label: &str, settings: &str, content: &str) -> String {
    format!(
        "<w:p>{}<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt></w:p>",
        run("", label)
    )
}

fn set(name: &str, value: &str) -> Edit {
    Edit::SetField { name: name.into(), value: value.into() }
}

fn form() -> Vec<u8> {
    docx(&[
        control("Phone: ", "<w:showingPlcHdr/>", &run(PROMPT, "Click here")),
        control("Agreed: ", r#"<w:checkbox><w:checked w:val="0"/></w:checkbox>"#, &run("", "☐")),
        control("", r#"<w:alias w:val="Start"/><w:date w:fullDate="2026-03-01T00:00:00Z"><w:dateFormat w:val="d MMMM yyyy"/></w:date>"#, &run("", "1 March 2026")),
        control("Size ", r#"<w:dropDownList><w:listItem w:displayText="Small" w:value="S"/><w:listItem w:displayText="Large" w:value="L"/></w:dropDownList>"#, &run("", "Small")),
    ].concat())
}

#[test]
fn a_control_stores_what_it_shows_however_it_was_changed() {
    let by_text = [
        replace("Click here", "555"),
        replace("☐", "☒"),
        replace("1 March", "5 April"),
        replace("Small", "Large"),
    ];
    let by_name = [set("phone", "555"), set("Agreed", "true"), set("Start", "2026-04-05"), set("Size", "L")];
    for edits in [by_text, by_name] {
        let file = edited(&form(), &edits).bytes;
        assert_eq!(markdown(&file).trim(), "Phone: 555\n\nAgreed: ☒\n\n5 April 2026\n\nSize Large");
        let xml = part(&file, BODY);
        [r#"<w:checked w:val="1""#, "2026-04-05T00:00:00Z", r#"w:lastValue="L""#]
            .iter()
            .for_each(|stored| assert_has(&xml, stored));
        ["Plc", "Placeholder", "808080"].iter().for_each(|prompt| assert_lacks(&xml, prompt));
    }
}

#[test]
fn a_wrong_name_or_choice_lists_the_real_ones() {
    assert_eq!(refusal(&form(), set("Fax", "1")).excerpt.unwrap(), "Phone; Agreed; Start; Size");
    assert_eq!(refusal(&form(), set("Size", "Huge")).excerpt.unwrap(), "Small\nLarge");
    assert_eq!(refusal(&form(), replace("☐", "maybe")).kind, ErrorKind::Invalid);
}

#[test]
fn a_linked_value_changes_in_its_store_and_wherever_else_it_is_shown() {
    let link = r#"<w:dataBinding w:xpath="/n:job[1]/n:client[1]" w:storeItemID="{A}"/>"#;
    let body = control("To ", link, &run("", "Acme")) + &control("For ", link, &run("", "Acme"));
    let file = docx_with(&body, &[("customXml", "job", "<w:client>Acme</w:client>")]);
    let file = with_part(&file, "word/_rels/customXml.xml.rels", links(&[("customXmlProps", "about.xml")]));
    let file =
        edited(&with_part(&file, "word/about.xml", r#"<item itemID="{a}"/>"#), &[set("To", "R&D")]).bytes;
    assert_eq!(markdown(&file).trim(), "To R&D\n\nFor R&D");
    assert_has(&part(&file, "word/customXml.xml"), "<w:client>R&amp;D</w:client>");
    assert_eq!(part(&file, BODY).matches("dataBinding").count(), 2);
}

#[test]
fn a_protected_form_of_the_older_kind_can_be_filled_in_and_no_more() {
    let blank = |name: &str, kind: &str, code, result: &str| {
        format!(
            "<w:p>{}</w:p>",
            field(&format!(r#"<w:ffData><w:name w:val="{name}"/>{kind}</w:ffData>"#), code, result)
        )
    };
    let body = [
        blank("Town", "<w:textInput/>", "FORMTEXT", &run("", "     ")),
        blank("Paid", r#"<w:checkBox><w:default w:val="0"/></w:checkBox>"#, "FORMCHECKBOX", ""),
        blank(
            "Way",
            r#"<w:ddList><w:listEntry w:val="Post"/><w:listEntry w:val="Mail"/></w:ddList>"#,
            "FORMDROPDOWN",
            "",
        ),
    ];
    let file = docx_with(
        &body.concat(),
        &[("settings", "settings", r#"<w:documentProtection w:edit="forms" w:enforcement="1"/>"#)],
    );
    let result = edited(&file, &[set("Town", "Győr"), set("Paid", "yes"), set("Way", "mail")]);
    assert_eq!(markdown(&result.bytes).trim(), "Győr\n\n☒\n\nMail");
    assert_has(&refusal(&result.bytes, replace("Győr", "Pécs")).message, "`field`");
}

fn table(rows: &[&[&str]]) -> String {
    let cell = |text: &&str| match *text {
        "" => "<w:tc><w:p/></w:tc>".to_owned(),
        text => format!("<w:tc>{}</w:tc>", paragraph(text)),
    };
    let row = |cells: &&[&str]| format!("<w:tr>{}</w:tr>", String::from_iter(cells.iter().map(cell)));
    format!("<w:tbl>{}</w:tbl><w:p/>", String::from_iter(rows.iter().map(row)))
}

#[test]
fn empty_cells_are_shown_and_are_filled_by_the_words_beside_or_above_them() {
    let file = docx(
        &[
            table(&[&["Address:", ""], &["Deposit", ""]]),
            table(&[&["Room", "State", "Notes"], &["Hall", "", ""], &["Bath", "", ""]]),
            table(&[&["Signed", "Day"], &["", ""], &["Town", "Code"], &["", ""]]),
        ]
        .concat(),
    );
    assert_has(&markdown(&file), "| Deposit | (empty) |");
    assert_has(&markdown(&file), "| Signed | Day |\n|---|---|\n| (empty) | (empty) |");
    let listed = refusal(&file, set("Fax", "1")).excerpt.unwrap();
    assert_has(&listed, "table 1 row 1 cell 2 (after “Address”); ");
    assert_has(&listed, "table 2 row 3 cell 3 (in row “Bath”, column “Notes”)");

    let edits =
        [set("address", "1 Elm <St>"), set("Bath, Notes", "Damp"), set("Signed", "Jo"), set("Day", "Monday")];
    let filled = edited(&file, &edits).bytes;
    for row in ["| Address: | 1 Elm", "| Deposit | |", "| Hall | | |", "| Bath | | Damp |", "| Jo | Monday |"]
    {
        assert_has(&markdown(&filled), row);
    }
    assert_has(&part(&filled, BODY), "1 Elm &lt;St");
}

#[test]
fn a_label_that_could_belong_to_two_cells_is_refused_and_the_place_of_one_is_taken() {
    let doubtful: [&[&[&str]]; 10] = [
        &[&["Name", "£", ""], &["", "", ""], &["Phone", "", ""]],
        &[&["Name", "Al"], &["", ""], &["Phone", ""], &["", ""]],
        &[&["", "Yes", "No"], &["Name", "", ""]],
        &[&["", "Yes", "No"], &["Name", "", "X"]],
        &[&["", "Yes", "Name"], &["Agreed", "X", ""]],
        &[&["Name", ""], &["Name", ""]],
        &[&["Name", "Al"], &["Name", ""]],
        &[&["", "Name", "", "Other"]],
        &[&["Title"], &[""], &["Name"], &[""], &["Other"]],
        &[&["Name", "", "Other"], &["", "", ""]],
    ];
    for rows in doubtful {
        let file = docx(&table(rows));
        let refused = refusal(&file, set("Name", "Jo"));
        assert_eq!(refused.kind, ErrorKind::SeveralMatches, "{rows:?}");
        let place = refused.excerpt.unwrap().split(" (").next().unwrap().to_owned();
        assert_has(&markdown(&edited(&file, &[set(&place, "true")]).bytes), "| X |");
    }
}

#[test]
fn a_form_that_is_partly_filled_in_keeps_its_empty_column_and_a_table_of_figures_does_not() {
    let form = docx(&table(&[&["Name", "", "Phone*", ""], &["Town", "", "Code", ""]]));
    assert_has(&markdown(&edited(&form, &[set("Phone", "5")]).bytes), "| Town | (empty) | Code | |");
    let figures = docx(&table(&[&["Item", "", "2025", "2026"], &["Rent", "", "£5", "£6"]]));
    assert_has(&markdown(&figures), "| Rent | £5 | £6 |");
}

#[test]
fn an_empty_cell_of_a_protected_form_is_left_alone() {
    let lock = r#"<w:documentProtection w:edit="forms" w:enforcement="1"/>"#;
    let protected = docx_with(&table(&[&["Name", ""]]), &[("settings", "settings", lock)]);
    assert_eq!(refusal(&protected, set("Name", "Jo")).kind, ErrorKind::Invalid);
}
