use std::time::Duration;

use porchlight_convert::date::Order;
use porchlight_convert::number::Mark;
use porchlight_convert::records::{Table, TableRequest};
use porchlight_convert::{Format, Request};
use porchlight_query::{Answer, Error, Field, Limits, Source, describe, run};

const LIMITS: Limits = Limits { time: Duration::from_secs(60), rows: 100 };

fn source<'a>(file: &str, text: &'a str, wanted: &TableRequest) -> Source<'a> {
    let request = Request { hint: Some(Format::Csv), ..Request::default() };
    let table = match file.ends_with(".md") {
        true => Table::in_markdown(text, wanted),
        false => Table::open(text.as_bytes(), &request, wanted),
    };
    Source { name: "t".into(), file: file.into(), table: table.expect("there is a table") }
}

fn ask_with(csv: &str, wanted: &TableRequest, sql: &str) -> Result<Answer, Error> {
    run(&[source("a.csv", csv, wanted)], sql, &LIMITS)
}

fn ask(csv: &str, sql: &str) -> Result<Answer, Error> {
    ask_with(csv, &TableRequest::default(), sql)
}

#[track_caller]
fn rows(answer: Result<Answer, Error>) -> String {
    let line = |row: &Vec<Field>| row.iter().map(Field::text).collect::<Vec<_>>().join("|");
    answer.expect("it is answered").rows.iter().map(line).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_says(text: impl ToString, wanted: &[&str]) {
    let text = text.to_string();
    wanted.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
}

fn notes(answer: Result<Answer, Error>) -> String {
    answer.expect("it is answered").notes.join("\n")
}

#[test]
fn a_banks_export_is_read_under_its_preamble_and_without_its_totals() {
    let export = "Konto;IBAN;Von;Bis\nGiro;DE02;01.01.2026;31.03.2026\n\nDatum;Text;Betrag;Saldo\n02.01.26;Miete;-1.200,00;10,00\n\
        15.01.26;Total Tankstelle;45,10-;20,00\n03.02.26;Gehalt;+2.500,00;30,00\n;Summe;1.254,90;\n\nErstellt von der Bank\n";
    assert_eq!(
        rows(ask(export, "SELECT _file, _row, Datum, Betrag FROM t")),
        "a.csv|5|2026-01-02|-1200.00; a.csv|6|2026-01-15|-45.10; a.csv|7|2026-02-03|2500.00"
    );
    assert_says(notes(ask(export, "SELECT count(*) FROM t")), &["totals: row 8", "remarks: row 10"]);
}

#[test]
fn signs_are_read_as_banks_write_them() {
    let amounts = |cells: &str| {
        rows(ask(&format!("Name;Amount\nx;{}", cells.replace('|', "\nx;")), "SELECT Amount FROM t"))
    };
    assert_eq!(amounts("1,200.50 CR|45.00 DR|Dr 1.00|2.00D|(3.00)"), "1200.50; -45.00; -1.00; -2.00; -3.00");
    assert_eq!(amounts("12,50 S|7,00 H"), "-12.50; 7.00");
    assert_eq!(amounts("80.00|30.00 CR"), "80; -30");
    assert_eq!(amounts("12 dB|7.50 h|D12"), "12 dB; 7.50 h; D12");

    let apart = "Naam;Af Bij;Bedrag\na;Af;10,00\nb;Bij;4,50\n";
    assert_eq!(rows(ask(apart, "SELECT sum(Bedrag_signed) FROM t")), "-5.50");
    assert_says(notes(ask(apart, "SELECT sum(Bedrag) FROM t")), &["no sign", "Bedrag_signed"]);
}

#[test]
fn dates_become_iso_text() {
    for (written, iso) in [
        ("13/02/2026", "2026-02-13"),
        ("2/13/26", "2026-02-13"),
        ("5.3.2026", "2026-03-05"),
        ("05-Mar-26", "2026-03-05"),
        ("March 5th, 2026", "2026-03-05"),
        ("5. März 2026", "2026-03-05"),
        ("2026年3月5日", "2026-03-05"),
        ("20260305", "2026-03-05"),
        ("2026-03-05T14:30:00+01:00", "2026-03-05 14:30:00"),
        ("3/25/2026 2:30 PM", "2026-03-25 14:30:00"),
    ] {
        assert_eq!(rows(ask(&format!("Date\tAmount\n{written}\t1\n"), "SELECT Date FROM t")), iso);
    }
}

#[test]
fn what_the_file_does_not_settle_is_an_error_where_it_matters() {
    let file = "Date;Units;Name\n01/02/2026;1.234;a\n03/04/2026;2;b\n";
    assert_eq!(rows(ask(file, "SELECT count(*), max(Name) FROM t")), "2|b");
    assert_says(ask(file, "SELECT Date FROM t").unwrap_err(), &["“01/02/2026” in A2", r#""dates":"DMY""#]);
    assert_says(ask(file, "SELECT sum(Units) FROM t").unwrap_err(), &["“1.234” in B2", r#""decimal":",""#]);
    let stated = TableRequest {
        dates: Some(Order::MonthFirst),
        decimal: Some(Mark::Comma),
        ..TableRequest::default()
    };
    assert_eq!(rows(ask_with(file, &stated, "SELECT min(Date), sum(Units) FROM t")), "2026-01-02|1236");
    assert_eq!(rows(ask(&format!("{file}13/04/2026;1;c"), "SELECT min(Date) FROM t")), "2026-02-01");
    assert_says(
        ask_with(&format!("{file}13/04/2026;1;c"), &stated, "SELECT Date FROM t").unwrap_err(),
        &["no date in the order"],
    );

    let described =
        describe(&[source("a.csv", file, &TableRequest::default())], LIMITS.time).unwrap().remove(0);
    assert_eq!(described.columns, ["Date date", "Units number", "Name text", "_file text", "_row integer"]);
    assert_says(described.sample.notes.join(" "), &["DMY", "decimal"]);
    assert_says(rows(Ok(described.sample)), &["01/02/2026|1.234|a"]);
}

#[test]
fn money_adds_up_to_the_cent() {
    let file = format!(
        "Name,Amount\n{}b,90071992547.01\nb,-90071992547.00\nc,0.10\nc,0.20\nc,-0.30\n",
        "a,0.10\n".repeat(3000)
    );
    assert_eq!(
        rows(ask(&file, "SELECT Name, sum(Amount) FROM t GROUP BY 1 HAVING sum(Amount) <> 0")),
        "a|300.00; b|0.01"
    );
    assert_eq!(
        rows(ask(
            &file,
            "SELECT sum(Amount) OVER (ORDER BY _row ROWS 2 PRECEDING) = 0 FROM t ORDER BY _row DESC LIMIT 1"
        )),
        "1"
    );
    assert_eq!(rows(ask(&file, "SELECT 1000.10 - 1000, round(2.675, 2), sum(3)")), "0.10|2.68|3");
    assert_says(ask(&file, "SELECT sum(Name) FROM t").unwrap_err(), &["“a” is not a number"]);
    assert_says(
        ask(&file, r#"SELECT sum("Amonut") FROM t"#).unwrap_err(),
        &["no such column", "t(Name, Amount, _file, _row)"],
    );
}

#[test]
fn codes_stay_text_and_strays_are_kept() {
    let file = "Zip,Ref,Amount\n01234,1,5.00\n98765,A7,pending\n11111,3,6.00\n";
    assert_eq!(
        rows(ask(file, "SELECT Zip, Ref, Amount, Amount_text FROM t LIMIT 2")),
        "01234|1|5|; 98765|A7||pending"
    );
    assert_says(notes(ask(file, "SELECT sum(Amount) FROM t")), &["C3 “pending”"]);
    assert_eq!(rows(ask("Name,N\nMÜLLER,1\n", "SELECT lower(Name) FROM t WHERE Name LIKE 'mü%'")), "müller");
}

#[test]
fn files_of_one_name_are_stacked_by_heading() {
    let wanted = TableRequest::default();
    let statement = "<!-- Page 1 -->\n\n| Fee | x |\n|---|---|\n| a | 1 |\n\n| amount | Payee |\n|---|---|\n| **2.50** | b |\n\n\
        <!-- Page 2 -->\n\n| amount | Payee |\n|---|---|\n| 4.00 | c |\n| 6.50 | Total |\n";
    let sources =
        [source("a.csv", "Payee,Amount,Note\na,1.00,n\n", &wanted), source("b.md", statement, &wanted)];
    let sql = "SELECT _file, _page, Payee, Amount, Note FROM t";
    assert_eq!(rows(run(&sources, sql, &LIMITS)), "a.csv||a|1.00|n; b.md|1|b|2.50|; b.md|2|c|4.00|");
    assert_says(notes(run(&sources, sql, &LIMITS)), &["no column “Note” in b.md", "`table`: 1 (“Fee, x”"]);
}

#[test]
fn a_table_without_headings_and_one_above_another() {
    assert_eq!(
        rows(ask("2026-01-05,-4.50,Shop\n2026-01-06,-1.00,Bus\n", "SELECT sum(B), count(*) FROM t")),
        "-5.50|2"
    );
    assert_eq!(rows(ask("Item,2025,2026\nRent,5,6\n", r#"SELECT "2026" FROM t"#)), "6");
    let two = "Item,Cost\na,1\nb,2\nc,4\n\nPerson,Hours\nAnn,40\n";
    assert_eq!(rows(ask(two, "SELECT sum(Cost) FROM t")), "7");
    assert_says(notes(ask(two, "SELECT sum(Cost) FROM t")), &["Another table starts in row 6"]);
    let lower = TableRequest { range: Some("A6:B9".into()), ..TableRequest::default() };
    assert_eq!(rows(ask_with(two, &lower, "SELECT Hours FROM t")), "40");
}

#[test]
fn joins_see_the_columns_that_they_compare() {
    let file = "Name,N\na,1\nb,2\n";
    for join in ["JOIN t u USING (Name)", "NATURAL JOIN t u", "JOIN t u ON u.Name = t.Name"] {
        assert_eq!(rows(ask(file, &format!("SELECT count(*) FROM t {join}"))), "2", "{join}");
    }
}

#[test]
fn nothing_but_one_select_is_run() {
    for sql in [
        "DELETE FROM t",
        "WITH x AS (SELECT 1) DELETE FROM t RETURNING *",
        "CREATE TABLE u AS SELECT 1",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'copy.db'",
        "PRAGMA database_list",
        "SELECT * FROM pragma_database_list",
        "SELECT * FROM sqlite_schema",
        "SELECT load_extension('x')",
        "EXPLAIN SELECT 1",
        "SELECT 1; SELECT 2",
    ] {
        assert_says(
            format!("{sql}: {}", ask("A,B\n1,2\n", sql).map(|answer| answer.count).unwrap_err()),
            &["Only one SELECT"],
        );
    }
}

#[test]
fn a_runaway_is_stopped_and_a_long_result_is_counted() {
    let sources = [source("a.csv", "A,B\n1,2\n", &TableRequest::default())];
    let counting = |end: &str, what: &str| {
        format!("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n {end}) SELECT {what} FROM n")
    };
    let stopped = run(&sources, &counting("", "count(*)"), &Limits { time: Duration::ZERO, rows: 1 });
    assert!(matches!(stopped, Err(Error::Runaway(message)) if message.contains("too long")));
    assert!(matches!(run(&sources, "SELECT zeroblob(900000000)", &LIMITS), Err(Error::Runaway(_))));
    let long = run(&sources, &counting("LIMIT 500", "i"), &LIMITS).unwrap();
    assert_eq!((long.rows.len(), long.count), (100, 500));
}

#[test]
fn totals_are_told_from_payments_and_doubts_are_said() {
    let paid = "Date,Payee,Amount\n2026-01-01,Opening balance,7\n2026-01-02,Shell,20\n2026-01-03,New Balance,30\n2026-01-04,Total Fitness,50\n";
    assert_eq!(rows(ask(paid, "SELECT sum(Amount) FROM t")), "100");
    assert_says(notes(ask(paid, "SELECT sum(Amount) FROM t")), &["Left out as balances: row 2"]);

    let report = "Line,Amount\nSales,900\nGross Profit,900\nRent,300\nFuel,200\nTotal Expenses,500\n";
    assert_says(
        notes(ask(report, "SELECT sum(Amount) FROM t")),
        &["Left out as totals: row 6", "are counted: row 3"],
    );
    let nested = "Line,Amount\nHousing,1200\nRent,1000\nPower,200\nFood,350\nTotal,1500\n";
    assert_says(notes(ask(nested, "SELECT sum(Amount) FROM t")), &["own total is not the sum"]);
}

#[test]
fn rows_know_the_title_that_they_stand_under() {
    let by_section = "SELECT _section, sum(Amount) FROM t GROUP BY 1";
    let books = "Account,Payee,Amount\nRent\n,a,5\n,b,6\nTotal Rent,,11\nFuel\n,c,7\n";
    assert_eq!(rows(ask(books, by_section)), "Fuel|7; Rent|11");
    let statement = "## Deposits\n\n| Payee | Amount |\n|---|---|\n| a | 5 |\n\nWithdrawals\n\n| Payee | Amount |\n|---|---|\n| b | 3 |\n";
    let sources = [source("a.md", statement, &TableRequest::default())];
    assert_eq!(rows(run(&sources, by_section, &LIMITS)), "Deposits|5; Withdrawals|3");
    assert_says(notes(run(&sources, "SELECT sum(Amount) FROM t", &LIMITS)), &["different titles"]);
}

#[test]
fn what_a_sum_could_get_wrong_is_pointed_out() {
    let wanted = TableRequest::default();
    let sources = [
        source("a.csv", "Name,Amount\na,-$10.00\n", &wanted),
        source("b.csv", "Name,Amount,Type\nb,€20.00,Debit\nc,-€5.00,Debit\nd,€1.00,Debit\n", &wanted),
    ];
    assert_eq!(rows(run(&sources, "SELECT sum(Amount_signed) FROM t", &LIMITS)), "-26");
    assert_says(
        notes(run(&sources, "SELECT Name FROM t WHERE Amount - 1 <> 0", &LIMITS)),
        &["currencies ($, €)", "ROUND"],
    );
    assert_eq!(rows(ask("Day,Hours\nMon,8:30\nTue,7:45\n", "SELECT sum(Hours_hours) FROM t")), "16.25");
    assert_says(ask("Name,Betrag\na,1.200 €\n", "SELECT Betrag FROM t").unwrap_err(), &["ambiguous"]);

    let short = "Date,N\n24/01/15,1\n24/01/16,1\n24/02/03,1\n";
    assert_says(ask(short, "SELECT Date FROM t").unwrap_err(), &["year could come first"]);
    let stated = TableRequest { dates: Some(Order::YearFirst), ..wanted };
    assert_eq!(rows(ask_with(short, &stated, "SELECT max(Date) FROM t")), "2024-02-03");
}

#[test]
fn a_date_is_written_with_its_months_name_and_never_silently_lost() {
    let csv = "Who,Day,Rate\nJo,2026-03-05,0.035\nAl,,0.1\n";
    let sql = "SELECT written(Day, '%A, %-d %B %Y'), strftime('%d.%m.%Y %%B', Day), written(Rate*100, '1,234.5%') FROM t";
    assert_eq!(rows(ask(csv, sql)), "Thursday, 5 March 2026|05.03.2026 %B|3.5%; ||10.0%");
    for (form, code) in [("%d %B %Y", "%B"), ("%-d", "%-d"), ("%d/%m/%y", "%y")] {
        assert_says(
            ask(csv, &format!("SELECT STRFTIME( '{form}', Day) FROM t")).unwrap_err(),
            &[code, "written("],
        );
    }
    assert_says(ask(csv, "SELECT written(Who, '%B') FROM t").unwrap_err(), &["“Jo” is not a date"]);
}
