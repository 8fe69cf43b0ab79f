use porchlight_convert::{ErrorKind, Request, convert};

use crate::{assert_has, assert_lacks, markdown, refusal, request};

const SENTENCE: &str = "The river rose through the night, and by morning the lower meadow was a lake. ";

#[test]
fn an_article_is_lifted_out_of_its_site() {
    let links = r#"<a href="/more">More stories</a> "#.repeat(12);
    let prose = format!("<p>{}</p>", SENTENCE.repeat(4)).repeat(5);
    let page = format!(
        r#"<html><title>The flood</title><div class="menu">{links}</div><article><h1>The flood</h1>{prose}
        <p>See the <a href="map.html">map</a> of it.</p></article><footer>{links}</footer></html>"#
    );
    let request = Request { url: Some("https://example.org/news/".into()), ..request("html") };
    let text = convert(page.as_bytes(), &request).unwrap().markdown;
    assert_has(
        &text,
        &["# The flood", "The river rose", "[map](https://example.org/news/map.html)", "are left out"],
    );
    assert_lacks(&text, &["More stories"]);
}

#[test]
fn a_page_with_few_links_keeps_its_side_boxes_and_footer() {
    let prose = format!("<p>{}</p>", SENTENCE.repeat(4)).repeat(5);
    let page = format!(
        "<html><article>{prose}<aside>Deposit: 300.00</aside><footer>Pay to GB11 2222</footer></article>"
    );
    assert_has(&markdown(page, "html"), &["Deposit: 300.00", "Pay to GB11 2222"]);
}

#[test]
fn signs_that_a_style_adds_to_a_figure_are_read() {
    let page = r#"<html><style>.loss::before { content: "-" } .sum:after { content: "\a0 EUR" }</style>
        <p>Refund <span class="loss sum">45.00</span> of <span class=loss>the deposit</span>"#;
    assert_eq!(markdown(page, "html").trim().replace('\u{a0}', " "), "Refund -45.00 EUR of the deposit");
}

#[test]
fn an_invoice_is_kept_whole_with_each_cell_in_its_column() {
    let page = format!(
        r#"<html><body><table><tr><td><h1>Invoice 7</h1></td><td>Due 1 May</td></tr><tr><td colspan="2">
        <table><tr><th>Item<th>Part<th>Price<tr><td rowspan="2">Desk<td>Top<td>80<tr><td>Legs<td>20
        <tr><td colspan="2">Total<td>100</table></td></tr></table><p>{}</p><p hidden>Unseen</p>
        <footer>Account 12345</footer></body></html>"#,
        SENTENCE.repeat(12)
    );
    let text = markdown(page, "html");
    assert_has(
        &text,
        &[
            "# Invoice 7",
            "Due 1 May",
            "| Desk | Top | 80 |\n| Desk | Legs | 20 |\n| Total | | 100 |",
            "Account 12345",
        ],
    );
    assert_lacks(&text, &["Unseen"]);
}

#[test]
fn a_declared_code_page_is_used_and_markup_in_text_stays_text() {
    let page = encoding_rs::KOI8_R.encode("<html><meta charset=koi8-r><p>Да &lt;script&gt;<p># one").0;
    assert_eq!(markdown(page, "html"), "Да \\<script>\n\n\\# one\n\n");
}

#[test]
fn boxes_side_by_side_do_not_run_together() {
    let page = r#"<html><span style="display: table-cell">4</span><span style="display: table-cell">85</span><button>Buy</button>H<sub>2</sub>O"#;
    assert_eq!(markdown(page, "html"), "4 85 Buy H₂O\n\n");
}

#[test]
fn a_page_with_only_scripts_or_a_robot_check_is_refused() {
    for page in
        ["<html><div id=app></div><script src=app.js></script>", "<html><title>Just a moment...</title>"]
    {
        assert_eq!(refusal(page, "html").kind, ErrorKind::NoContent);
    }
}

#[test]
fn what_is_not_plain_text_is_read_or_named() {
    let page = r#"<html><math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>
        <ruby>東<rp>(</rp><rt>ひがし</rt><rp>)</rp></ruby><svg><text>Q1 40</text></svg>
        <iframe srcdoc="<p>Inner page"></iframe><iframe src="terms.html?id=1"></iframe>
        <ol type=a start=2><li>Rent<li value=5>Notice</ol>"#;
    let wanted = [
        "(1)/(x²)",
        "東(ひがし)",
        "Q1 40",
        "Inner page",
        "(terms.html), which is not read",
        "b. Rent",
        "e. Notice",
    ];
    assert_has(&markdown(page, "html"), &wanted);
}
