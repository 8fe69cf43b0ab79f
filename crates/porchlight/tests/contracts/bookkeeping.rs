//! A small business's money and paperwork, done with nothing retyped.

use serde_json::json;

use crate::common::*;
use crate::support::documents::{docx, pdf, xlsx};
use crate::support::pdf::form;

const BANK: &str =
    "Date,Payee,Amount\n2025-03-05,Paper,59.50\n2025-03-12,Phone,2380.50\n2025-04-01,Rent,900.00\n";

#[test]
fn a_folder_of_invoices_is_totalled_without_their_net_and_gross_lines() {
    let (home, mut server) = serving(&[]);
    for (name, goods, net, tax, gross) in [("a", 40, 50, "9.50", "59.50"), ("b", 30, 40, "7.60", "47.60")] {
        let lines = format!(
            "Item,Qty,Amount\nGoods,1,{goods}\nShipping,1,10\nNet,,{net}\nVAT 19%,,{tax}\nAmount due,,{gross}\n"
        );
        home.write(&format!("R/Bills/{name}.csv"), lines);
    }
    home.write("R/Bills/c.csv", "Item,Qty,Amount\nRod,1,20\nNet,1,5\n");
    let reply = server.call(
        "query_tables",
        json!({ "tables": [{ "path": "Bills/*.csv" }], "sql": "SELECT sum(Amount) FROM Bills" }),
    );
    assert_has(
        &reply,
        &["| 132.10 |", "3 files: a.csv", "VAT 19%", "read like totals or results, and are counted"],
    );
}

#[test]
fn wildcards_take_files_in_the_order_of_their_numbers_and_say_when_none_match() {
    let (home, mut server) = serving(&[]);
    for number in [10, 2] {
        home.write(&format!("R/Scans/page {number}.pdf"), pdf(&[&format!("This is number {number}.")]));
    }
    server.call("convert_files", json!({ "sources": ["Scans/*.PDF"], "destination": "All.pdf" }));
    assert_has(&server.call("read_file", json!({ "path": "All.pdf", "pages": "1" })), &["number 2."]);
    assert_has(
        &server.call("read", json!({ "sources": ["Scans/*"], "preview": 50 })),
        &["number 2.", "number 10."],
    );
    assert_has(
        &server.refusal("convert_files", json!({ "sources": ["*.docx"], "destination": "x.pdf" })),
        &["No file matches"],
    );
    home.write("R/Scans/key.pem", "secret");
    let reply = server.call("read", json!({ "sources": ["Scans/*", "*.docx"], "preview": 50 }));
    assert_has(&reply, &["number 2.", "privacy", "No file matches *.docx"]);
}

#[test]
fn the_rows_of_a_query_go_into_a_workbook_and_into_letters() {
    let (home, mut server) = serving(&[]);
    home.write("R/bank.csv", BANK);
    home.write("R/Costs.xlsx", xlsx("| Date | To | Cost |\n|---|---|---|\n| 2025-01-05 | Books | 10.00 |"));
    home.write("R/Letter.docx", docx("Pay {{Sum}} by {{Day}}."));
    let query = |sql: &str| json!({ "tables": [{ "path": "bank.csv" }], "sql": sql });

    let march = query("SELECT Date, Payee, Amount FROM bank WHERE Date < '2025-04'");
    server.call("edit_document", json!({ "path": "Costs.xlsx", "edits": [{ "appendFrom": march }] }));
    let total = server.call(
        "query_tables",
        json!({ "tables": [{ "path": "Costs.xlsx" }], "sql": "SELECT sum(Cost), max(Date) FROM Costs" }),
    );
    assert_has(&total, &["| 2450 | 2025-03-12 |"]);

    let rows = query(
        "SELECT Payee, written(Amount, '1.234,56 €') AS Sum, strftime('%d.%m.%Y', Date) AS Day FROM bank WHERE Amount > 1000",
    );
    server.call(
        "fill_template",
        json!({ "template": "Letter.docx", "rows": rows, "destination": "{Payee}.docx" }),
    );
    assert_has(
        &server.call("read_file", json!({ "path": "Phone.docx" })),
        &["Pay 2.380,50 € by 12.03.2025."],
    );
    let nothing = json!({ "path": "Costs.xlsx", "edits": [{ "appendFrom": query("SELECT 1 WHERE 0") }] });
    assert_has(&server.refusal("edit_document", nothing), &["no rows"]);
}

#[test]
fn a_european_amount_is_a_number_a_doubtful_one_is_pointed_out_and_a_european_format_is_refused() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.xlsx", xlsx("| Cost |\n|---|\n| 1 |"));
    let edit = |edit| json!({ "path": "a.xlsx", "edits": [edit] });
    let reply =
        server.call("edit_document", edit(json!({ "appendRows": [["47,60"], ["1.250,00"], ["1.500"]] })));
    assert_has(&reply, &["If 1500 was meant"]);
    assert_has(
        &server.call(
            "query_tables",
            json!({ "tables": [{ "path": "a.xlsx" }], "sql": "SELECT sum(Cost) FROM a" }),
        ),
        &["1300.1"],
    );
    assert!(!reply.contains("sums do not count"), "{reply}");
    for code in ["#.##0,00", "0,00 €"] {
        assert_has(
            &server.refusal("edit_document", edit(json!({ "cell": "A2", "numberFormat": code }))),
            &["decimal point"],
        );
    }
    server.call("edit_document", edit(json!({ "cell": "A2", "numberFormat": "#,##0.0,, \"m\"" })));
}

#[test]
fn a_picture_without_a_date_inside_is_filed_by_the_one_in_its_name() {
    let (home, mut server) = serving(&[]);
    home.write("R/In/IMG-20210704-WA0001.jpg", b"\xFF\xD8\xFF\xE0\0\x10JFIF\0");
    let entry = json!({ "source_path": "In", "name_pattern": "*.jpg", "destination_path": "Photos/", "by_date": "YYYY/MM" });
    server.call("write", json!({ "operation": "move", "entries": [entry] }));
    assert!(home.has("R/Photos/2021/07/IMG-20210704-WA0001.jpg"));
}

#[test]
fn filing_that_meets_a_taken_name_says_where_the_others_went_and_how_to_keep_both() {
    let (home, mut server) = serving(&[]);
    for path in ["In/IMG-20210704-WA1.jpg", "In/IMG-20220101-WA2.jpg", "Photos/2021/IMG-20210704-WA1.jpg"] {
        home.write(&format!("R/{path}"), b"\xFF\xD8\xFF\xE0\0\x10JFIF\0");
    }
    let entry = json!({ "source_path": "In", "destination_path": "Photos/", "by_date": "YYYY" });
    let reply = server.attempt("write", json!({ "operation": "move", "entries": [entry] }));
    assert_has(&reply.text, &["1 of 2 files done", "keep_both", "2022 (1)"]);
}

#[test]
fn read_and_read_file_take_one_file_by_each_others_argument() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.txt", "leeks");
    assert_has(&server.call("read", json!({ "path": "a.txt" })), &["leeks"]);
    assert_has(&server.call("read_file", json!({ "sources": ["a.txt"] })), &["leeks"]);
}

#[test]
fn a_field_is_filled_by_the_words_printed_beside_it() {
    let (home, mut server) = serving(&[]);
    home.write("R/Form.pdf", form());
    let rows = json!([{ "Your company": "Acme" }]);
    server.call("fill_template", json!({ "template": "Form.pdf", "rows": rows, "destination": "Done.pdf" }));
    assert_has(&server.call("read_file", json!({ "path": "Done.pdf" })), &["Name (Your company): Acme"]);
}

#[cfg(target_os = "linux")]
#[test]
fn pounds_in_an_older_bank_export_are_read_by_the_region_or_else_the_doubt_is_named() {
    let home = crate::support::Home::new();
    let bank = [&b"Date,Payee,Amount\n"[..], &b"13/10/2026,RENT,\"\xA31,100.50\"\n".repeat(4)].concat();
    home.write("R/bank.csv", bank);
    let total = |table| json!({ "tables": [table], "sql": "SELECT sum(Amount) FROM bank" });

    let mut british = server_with(&home, &[], &[("LANG", "en_GB.UTF-8")]);
    let sum = british.call("query_tables", total(json!({ "path": "bank.csv" })));
    assert!(sum.contains("4402") && !sum.contains("guess"), "{sum}");
    home.write("R/pl.csv", b"Kto;Kwota\n\xA3ukasz W\xB9s;200,00\nMicha\xB3;10,00\n");
    let polish = british.call("query_tables", json!({ "tables": [{ "path": "pl.csv" }] }));
    assert_has(&polish, &["should be “Łu”", "windows-1250"]);

    let mut elsewhere = home.server();
    let described = elsewhere.call("query_tables", json!({ "tables": [{ "path": "bank.csv" }] }));
    assert_has(&described, &["gives “Ł1”", "should be “£1”"]);
    let told =
        elsewhere.call("query_tables", total(json!({ "path": "bank.csv", "encoding": "windows-1252" })));
    assert!(told.contains("4402") && !told.contains("guess"), "{told}");
    assert_has(
        &elsewhere.refusal("query_tables", total(json!({ "path": "bank.csv", "encoding": "x" }))),
        &["`encoding`"],
    );
}

#[test]
fn a_failed_download_does_not_pass_for_a_pdf_in_a_bundle() {
    let (home, mut server) = serving(&[]);
    home.write("R/In/a.pdf", pdf(&["An invoice."]));
    home.write("R/In/b.pdf", "<html>Session expired</html>");
    let reply = server.call("convert_files", json!({ "sources": ["In/*.pdf"], "destination": "All.pdf" }));
    assert!(reply.contains("b.pdf is not a PDF") && !reply.contains("a.pdf is not"), "{reply}");
}

#[test]
fn a_wildcard_over_many_files_is_read_in_replies_that_keep_to_their_size() {
    let (home, mut server) = serving(&[]);
    (0..90)
        .for_each(|number| drop(home.write(&format!("R/Many/{number}.md"), "Leeks and onions. ".repeat(20))));
    let (mut next, mut read) = (Some(json!({ "sources": ["Many/*.md"], "preview": 200 })), Vec::new());
    while let Some(arguments) = next {
        let reply = server.call("read", arguments);
        assert!(reply.len() <= MOST_REPLY_BYTES, "{} bytes", reply.len());
        let reply: serde_json::Value = serde_json::from_str(&reply).unwrap();
        read.push(each(&reply["results"], "source").len());
        next = reply["note"].as_str().and_then(continuation);
    }
    assert!(read.len() > 1 && read.iter().sum::<usize>() == 90, "{read:?}");
    assert_has(&server.call("read", json!({ "sources": ["*/*.md"] })), &["only in the last part"]);
}
