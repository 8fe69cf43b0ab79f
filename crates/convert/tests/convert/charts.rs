use crate::make::zipped::{docx, pptx, xml};
use crate::{assert_has, markdown};

const CHART: &str = "http://schemas.openxmlformats.org/drawingml/2006/chart";

fn points(points: &[(u32, &str)]) -> String {
    points.iter().map(|(index, text)| format!(r#"<pt idx="{index}"><v>{text}</v></pt>"#)).collect()
}

/// The chart in a Word file, and on a slide.
fn assert_reads(series: &[(&str, String)], wanted: &str) {
    let series: String =
        series.iter().map(|(name, data)| format!("<ser><tx><v>{name}</v></tx>{data}</ser>")).collect();
    let chart =
        format!(r#"<chartSpace xmlns="{CHART}"><chart><plotArea>{series}</plotArea></chart></chartSpace>"#);
    let graphic = format!(
        r#"<a:graphic><a:graphicData uri="{CHART}"><chart xmlns="{CHART}" r:id="chart.xml"/></a:graphicData></a:graphic>"#
    );
    let word =
        docx(&format!("<w:p><w:r><w:drawing><wp:inline>{graphic}</wp:inline></w:drawing></w:r></w:p>"))
            .links("word/document.xml", &[("chart", "chart.xml")])
            .part("word/chart.xml", chart.clone());
    assert_has(&markdown(word.bytes(), "docx"), &[wanted]);
    let slide = format!("<p:cSld><p:spTree><p:graphicFrame>{graphic}</p:graphicFrame></p:spTree></p:cSld>");
    let deck = pptx(&["Title", ""])
        .part("ppt/slides/2.xml", xml("p:sld", &slide))
        .links("ppt/slides/2.xml", &[("chart", "chart.xml")])
        .part("ppt/slides/chart.xml", chart);
    assert_has(&markdown(deck.bytes(), "pptx"), &[wanted]);
}

#[test]
fn values_stay_in_their_categories_when_others_are_blank() {
    let months = format!("<cat>{}</cat>", points(&[(0, "Jan"), (1, "Feb"), (2, "Mar")]));
    let values = |values| format!("{months}<val>{}</val>", points(values));
    assert_reads(
        &[("Actual", values(&[(0, "10"), (1, "20")])), ("Forecast", values(&[(2, "30")]))],
        "| Jan | 10 | |\n| Feb | 20 | |\n| Mar | | 30 |",
    );
}

#[test]
fn categories_keep_their_levels_and_numbers_their_formats() {
    let (halves, years) = (points(&[(0, "H1"), (1, "H2"), (2, "H1")]), points(&[(0, "2025"), (2, "2026")]));
    let shares = points(&[(0, "0.12"), (1, "0.2"), (2, "0.3")]);
    let data = format!(
        "<cat><lvl>{halves}</lvl><lvl>{years}</lvl></cat><val><formatCode>0%</formatCode>{shares}</val>"
    );
    assert_reads(&[("Share", data)], "| 2025 H1 | 12% |\n| 2025 H2 | 20% |\n| 2026 H1 | 30% |");
}

#[test]
fn each_series_of_a_scatter_chart_has_its_own_places() {
    let point = |x, y| format!("<xVal>{}</xVal><yVal>{}</yVal>", points(&[(0, x)]), points(&[(0, y)]));
    assert_reads(
        &[("North", point("1.5", "7")), ("South", point("2.5", "9"))],
        "| 1.5 | 7 | |\n| 2.5 | | 9 |",
    );
}
