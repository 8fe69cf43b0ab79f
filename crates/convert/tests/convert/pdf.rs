use lopdf::{Object, dictionary};
use porchlight_convert::{ErrorKind, Request, Selection, convert, render_page};

use crate::make::pdf::{Page, document, locked, pdf, saved};
use crate::{assert_has, assert_lacks, markdown, refusal, select};

const PROSE: [&str; 3] = [
    "The committee met in spring to weigh the offers for the new roof, and after a long evening",
    "chose the one from the joinery by the harbour, which was neither the cheapest nor the dearest",
    "of those that had come in.",
];

fn page() -> Page {
    Page::default()
}

/// Six pages with a running header and footer.
fn report() -> Vec<Page> {
    let topics = ["Roof", "Walls", "Doors", "Garden", "Heating", "Drains"];
    let make = |(topic, number): (&str, u32)| {
        let footer = format!("Printed for members, page {number}");
        page()
            .text(50, 770, "Village hall review")
            .bold(18, 50, 650, topic)
            .lines(50, 620, &PROSE)
            .text(50, 30, &footer)
    };
    topics.into_iter().zip(1..).map(make).collect()
}

#[test]
fn headings_and_table_rows_are_kept_under_page_markers() {
    let rows = [["Item", "Count", "Price"], ["Oak shelf", "4", "85.00"], ["Fitting", "6", "1,199.00"]];
    let first = page().bold(20, 50, 700, "Offers").lines(50, 660, &PROSE).rows([50, 250, 400], 560, &rows);
    let text = markdown(pdf(&[first, page().text(50, 500, "The end.")]), "pdf");
    let table =
        "| Item | Count | Price |\n|---|---|---|\n| Oak shelf | 4 | 85.00 |\n| Fitting | 6 | 1,199.00 |";
    assert_has(
        &text,
        &["<!-- Page 1 -->", "# Offers", "long evening chose", table, "<!-- Page 2 -->", "The end."],
    );
}

#[test]
fn a_scanned_page_is_named_and_can_be_drawn() {
    let file = pdf(&[page().text(50, 500, "Before."), page().scanned(), page().text(50, 500, "After.")]);
    let converted = select(&file, "pdf", Selection::Whole).unwrap();
    assert_has(&converted.markdown, &["Before.", "Page 2 has no text: it is a scan", "After."]);
    assert_eq!(converted.summary.pages_without_text, [2]);

    let picture = render_page(&file, 2, None).unwrap();
    assert_eq!((picture.width, picture.height), (1176, 1568));
    let pixels = image::load_from_memory(&picture.bytes).unwrap().into_luma8();
    assert_eq!([pixels[(10, 10)][0], pixels[(1170, 10)][0]], [0, 255]);
    assert_has(&render_page(&file, 4, None).unwrap_err().message, &["no page 4", "from 1 to 3"]);
}

#[test]
fn a_locked_file_opens_only_with_its_password() {
    let pages = [page().text(50, 500, "The salary is 100.")];
    let file = locked(&pages, "sesame");
    let open =
        |password: &str| convert(&file, &Request { password: Some(password.into()), ..Request::default() });
    assert_eq!(refusal(&file, "pdf").kind, ErrorKind::Locked);
    assert_has(&open("wrong").unwrap_err().message, &["does not open it"]);
    assert_has(&open("sesame").unwrap().markdown, &["The salary is 100."]);
    assert_has(&markdown(locked(&pages, ""), "pdf"), &["The salary is 100."]);
}

#[test]
fn pages_read_singly_join_up_to_exactly_the_whole() {
    let file = pdf(&report());
    let whole = select(&file, "pdf", Selection::Whole).unwrap();
    let single = |number| select(&file, "pdf", Selection::Pages(vec![(number, number)])).unwrap().markdown;
    assert_eq!((1..=6).map(single).collect::<String>(), whole.markdown);

    let opening = select(&file, "pdf", Selection::Opening { bytes: 1 }).unwrap();
    assert_eq!(
        (opening.markdown, opening.summary.complete, opening.summary.pages),
        (single(1), false, Some(6))
    );
    assert!(!whole.summary.outline.is_empty());
    for section in whole.summary.outline {
        assert_has(whole.markdown[section.offset as usize..].lines().next().unwrap(), &[&section.label]);
    }
}

#[test]
fn a_running_header_stands_once_and_page_numbers_go() {
    let text = markdown(pdf(&report()), "pdf");
    assert_eq!(text.matches("Village hall review").count(), 1);
    assert_eq!(text.matches("The committee met").count(), 6);
    assert_eq!(text.matches("Printed for members").count(), 1);
}

#[test]
fn a_page_carries_its_printed_number_where_that_differs() {
    let mut file = document(&report()[..3]);
    let labels: Vec<Object> = vec![
        0.into(),
        dictionary! { "S" => "r" }.into(),
        2.into(),
        dictionary! { "S" => "D", "St" => 3 }.into(),
    ];
    file.catalog_mut().unwrap().set("PageLabels", dictionary! { "Nums" => labels });
    let outline = select(saved(file), "pdf", Selection::Whole).unwrap().summary.outline;
    let pages: Vec<_> =
        outline.iter().filter(|section| section.level == 0).map(|section| &section.label).collect();
    assert_eq!(pages, ["Page 1 (printed i)", "Page 2 (printed ii)", "Page 3"]);
}

#[test]
fn columns_are_read_one_after_the_other() {
    let column = |side: &str| -> Vec<String> {
        ('a'..='t').map(|letter| format!("the {side} column runs on and on with line {letter}")).collect()
    };
    let (left, right) = (column("first"), column("other"));
    let text = markdown(pdf(&[page().lines(50, 700, &left).lines(320, 700, &right)]), "pdf");
    assert_has(&text, &[&left.join(" "), &right.join(" ")]);
}

#[test]
fn a_filled_in_form_gives_each_value_with_its_label() {
    let field = |kind: &str, name: &str, value: Object| {
        dictionary! { "Subtype" => "Widget", "FT" => kind, "T" => Object::string_literal(name), "V" => value }
    };
    let form = page()
        .text(50, 700, "Full name:")
        .annotated(150, 696, field("Tx", "Text1", Object::string_literal("A. Member")))
        .text(70, 660, "Send me news")
        .annotated(50, 656, field("Btn", "Box2", "Yes".into()))
        .annotated(
            50,
            600,
            dictionary! { "Subtype" => "Text", "Contents" => Object::string_literal("Sign here") },
        );
    let wanted = ["Text1 (Full name): A. Member", "Box2 (Send me news): [x]", "Comment: Sign here"];
    assert_has(&markdown(pdf(&[form]), "pdf"), &wanted);
}

#[test]
fn an_address_keeps_its_lines_and_a_bold_line_heads_its_paragraph() {
    let letter = page()
        .lines(50, 700, &["The Treasurer", "5 High Street", "York"])
        .bold(10, 50, 612, "2.1.1 The roof")
        .lines(50, 600, &PROSE);
    let wanted = ["The Treasurer\n5 High Street\nYork\n", "# 2.1.1 The roof\n\n", &PROSE.join(" ")];
    assert_has(&markdown(pdf(&[letter]), "pdf"), &wanted);
}

#[test]
fn a_footnote_mark_does_not_change_the_number_before_it() {
    let line = "BT /Plain 10 Tf 50 500 Td (It cost 4,500) Tj /Plain 7 Tf 4 Ts (1) Tj /Plain 10 Tf 0 Ts ( in all.) Tj ET";
    assert_has(&markdown(pdf(&[page().draw(line)]), "pdf"), &["It cost 4,500¹ in all."]);
}

#[test]
fn digits_near_the_edge_survive_being_printed_one_by_one() {
    let letters: String = "Invoice 2026-0142".chars().map(|letter| format!("({letter}) Tj ")).collect();
    let printed = page()
        .draw(&format!("BT /Plain 9 Tf 50 780 Td {letters} ET"))
        .lines(50, 600, &PROSE)
        .text(300, 20, "1");
    let text = markdown(pdf(&[printed]), "pdf");
    assert_eq!(text, format!("<!-- Page 1 -->\n\nInvoice 2026-0142\n\n{}\n\n", PROSE.join(" ")));
}

#[test]
fn a_wrapped_cell_stays_in_its_row() {
    let table = page()
        .rows([50, 130, 450], 600, &[["Date", "Description", "Amount"]])
        .lines(130, 576, &["Double room with a view of the harbour,", "Breakfast included"])
        .rows([50, 450], 570, &[["03/03", "199.00"]])
        .rows([50, 130, 450], 540, &[["04/03", "Dinner", "84.50"], ["05/03", "Taxi", "12.00"]]);
    let row = "| 03/03 | Double room with a view of the harbour, Breakfast included | 199.00 |";
    assert_has(&markdown(pdf(&[table]), "pdf"), &[row, "| 04/03 | Dinner | 84.50 |"]);
}

#[test]
fn figures_that_share_a_ruled_cell_get_a_column_each() {
    let rows = [
        ["Fund", "Plan", "Spent", "Left"],
        ["Roof", "900.00", "650.50", "249.50"],
        ["Garden", "120.00", "20.25", "99.75"],
        ["Drains", "300.00", "10.00", "290.00"],
    ];
    let boxes = |y| format!("45 {y} 150 18 re 195 {y} 100 18 re 295 {y} 200 18 re S ");
    let ruled = page().draw(&[595, 577, 559, 541].map(boxes).concat()).rows([50, 200, 300, 400], 600, &rows);
    assert_has(
        &markdown(pdf(&[ruled]), "pdf"),
        &["| Fund | Plan | Spent | Left |", "| Garden | 120.00 | 20.25 | 99.75 |"],
    );
}

#[test]
fn a_column_that_a_page_leaves_empty_stays_and_a_continued_table_keeps_its_header() {
    let columns = [50, 130, 330, 410, 490];
    let payments = |day: u32| {
        (day..day + 36).map(|day| {
            [
                format!("{:02}/03", day % 28 + 1),
                format!("Shop number {day}"),
                "55.00".into(),
                String::new(),
                format!("{day}45.00"),
            ]
        })
    };
    let rows = |page: Page, top, day| {
        let rows: Vec<[String; 5]> = payments(day).collect();
        page.rows(
            columns,
            top,
            &rows.iter().map(|row| row.each_ref().map(String::as_str)).collect::<Vec<_>>(),
        )
    };
    let header = ["Date", "Details", "Paid out", "Paid in", "Balance"];
    let first = header.iter().zip(columns).fold(page(), |page, (name, x)| page.bold(10, x, 720, name));
    let file = pdf(&[rows(first, 700, 1), rows(page(), 720, 37)]);
    let second = select(&file, "pdf", Selection::Pages(vec![(2, 2)])).unwrap().markdown;
    for (text, day) in [(markdown(&file, "pdf"), 2), (second, 38)] {
        assert_has(
            &text.replace("**", ""),
            &[
                "| Date | Details | Paid out | Paid in | Balance |",
                &format!("| Shop number {day} | 55.00 | | {day}45.00 |"),
            ],
        );
    }
}

#[test]
fn numbers_in_a_margin_stay_unless_they_count_the_pages() {
    let make = |number: u32| {
        let margins = page().text(50, 775, &format!("Invoice {}", 1040 + number)).text(
            50,
            20,
            &format!("Universidad {}", 70 + number),
        );
        margins.lines(50, 600, &PROSE).text(500, 20, &format!("Page {number} of 5"))
    };
    let text = markdown(pdf(&(1..=5).map(make).collect::<Vec<_>>()), "pdf");
    assert_has(&text, &["Invoice 1041", "Universidad 71", "Invoice 1043", "Universidad 73", "Invoice 1045"]);
    assert_lacks(&text, &["of 5"]);
}

#[test]
fn a_long_document_is_the_same_on_several_cores_as_page_by_page() {
    let file = pdf(&report().into_iter().cycle().take(54).collect::<Vec<_>>());
    let part = |first| select(&file, "pdf", Selection::Pages(vec![(first, first + 17)])).unwrap().markdown;
    assert_eq!([1, 19, 37].map(part).concat(), markdown(&file, "pdf"));
}

#[test]
fn an_address_is_not_read_across_into_what_stands_beside_it() {
    let rows = [
        ["Harbour Bakery", "Date: 3 May"],
        ["Mill Lane 14", "Customer: 731"],
        ["50667 Cologne", "Due: 17 May"],
    ];
    let text = markdown(pdf(&[page().rows([50, 350], 600, &rows)]), "pdf");
    assert_has(&text, &["Harbour Bakery\nMill Lane 14\n50667 Cologne\n\nDate: 3 May\nCustomer: 731"]);
}

#[test]
fn payments_that_share_a_date_keep_their_rows_and_columns_on_every_page() {
    let sheet = |rows: &[[&str; 5]]| {
        let cells = rows.iter().zip(0..).flat_map(|(row, index)| {
            row.iter().zip([50, 130, 330, 410, 490]).map(move |(text, x)| (x, 650 - 13 * index, text))
        });
        cells.fold(page(), |page, (x, y, text)| page.text(x, y, text))
    };
    let first = [
        ["Date", "Details", "Paid out", "Paid in", "Balance"],
        ["01 Mar", "Transfer from the shop", "", "177.11", ""],
        ["", "Gas and electricity", "83.71", "", "993.40"],
        ["02 Mar", "Flour", "10.00", "", "983.40"],
    ];
    let second = [
        ["", "Butter", "20.00", "", ""],
        ["", "Sugar", "30.00", "", "933.40"],
        ["03 Mar", "Salt", "1.00", "", "932.40"],
    ];
    let third = [
        ["04 Mar", "Yeast", "2.00", "", ""],
        ["", "Takings", "", "50.00", ""],
        ["", "Takings", "", "60.00", "1,040.40"],
    ];
    let text = markdown(pdf(&[sheet(&first), sheet(&second), sheet(&third)]), "pdf");
    let line = |row: &[&str; 5]| format!("| {} |", row.join(" | ")).replace("  ", " ");
    assert_eq!(text.matches(&line(&first[0])).count(), 3, "{text}");
    for row in first.iter().chain(&second).chain(&third) {
        assert_has(&text, &[&line(row)]);
    }
}

#[test]
fn a_narrow_gap_parts_two_cells_where_spaces_are_drawn() {
    let rows = [
        ["Pay", "Amount", "Deductions", "Sum"],
        ["Basic pay", "2400.00", "Tax", "310.20"],
        ["Bonus", "1250.00", "Pension", "96.00"],
    ];
    let text = markdown(pdf(&[page().rows([50, 200, 242, 400], 600, &rows)]), "pdf");
    assert_has(&text, &["| Bonus | 1250.00 | Pension | 96.00 |"]);
}

#[test]
fn a_margin_line_that_changes_from_page_to_page_stays_on_each() {
    let make = |(team, paid)| page().text(50, 775, team).lines(50, 600, &PROSE).text(50, 20, paid);
    let slips = [
        ("Sales", "By transfer"),
        ("Stores", "By cheque"),
        ("Sales", "By transfer"),
        ("Stores", "By transfer"),
    ];
    let text = markdown(pdf(&slips.map(make)), "pdf");
    assert_eq!(["Sales", "Stores", "By transfer"].map(|line| text.matches(line).count()), [2, 2, 3]);
}
