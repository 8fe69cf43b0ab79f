//! The data of a chart in a Word or PowerPoint file.
//!
//! `anydoc` pairs categories and values in the order they come, but a file leaves out the points that are blank.
//! It gets a copy in which every series has every row, as the sheet behind it shows them.

use std::collections::{BTreeMap, BTreeSet};

use quick_xml::escape::escape;
use roxmltree::Node;

use crate::package::{Package, child, elements};
use crate::rewrite::{self, Edits};
use crate::sheet::number_format::NumberFormat;

/// Texts by their index.
type Points = BTreeMap<u32, String>;

struct Series {
    name: String,
    /// By index and category. The series of a scatter chart each have categories of their own.
    values: BTreeMap<(u32, String), String>,
}

/// Rewrites the charts that `part` shows.
pub fn prepare(package: &mut Package, part: &str) {
    for chart in package.related(part, "chart") {
        package.rewrite(&chart, rewrite);
    }
}

fn rewrite(root: Node, edits: &mut Edits) {
    let counts_from_1904 =
        child(root, "date1904").is_some_and(|flag| !matches!(flag.attribute("val"), Some("0" | "false")));
    let nodes: Vec<Node> = elements(root, "ser")
        .filter(|node| node.tag_name().namespace() == root.tag_name().namespace())
        .collect();
    let (mut all, mut rows, mut categories) = (Vec::new(), BTreeSet::new(), Points::new());
    for node in &nodes {
        let data = |names: &[&str]| names.iter().find_map(|name| child(*node, name));
        if let Some(own) = data(&["cat", "xVal"]) {
            categories = labels(own, counts_from_1904);
        }
        rows.extend(categories.clone());
        let name = child(*node, "tx").into_iter().flat_map(|name| elements(name, "v"));
        let name = name.filter_map(|part| part.text()).collect::<Vec<_>>().join(" ");
        let sizes = data(&["bubbleSize"]).map(|sizes| (format!("{name} (size)"), sizes));
        for (name, values) in data(&["val", "yVal"]).map(|values| (name, values)).into_iter().chain(sizes) {
            let row = |index: u32| {
                let unnamed =
                    || if categories.is_empty() { (u64::from(index) + 1).to_string() } else { String::new() };
                (index, categories.get(&index).cloned().unwrap_or_else(unnamed))
            };
            let values: BTreeMap<_, _> = points(values, counts_from_1904)
                .into_iter()
                .map(|(index, value)| (row(index), value))
                .collect();
            rows.extend(values.keys().cloned());
            all.push(Series { name, values });
        }
    }
    let namespace = root.tag_name().namespace().unwrap_or_default();
    let mut written: String =
        all.iter().map(|series| rewrite::element(namespace, "ser", &spell(series, &rows))).collect();
    for node in nodes {
        edits.replace(node.range(), std::mem::take(&mut written));
    }
}

fn points(data: Node, counts_from_1904: bool) -> Points {
    let format = |code: &str| NumberFormat::new(0, Some(code), counts_from_1904);
    let usual = elements(data, "formatCode").next().and_then(|code| format(code.text()?));
    let point = |point: Node| {
        let stored = child(point, "v")?.text()?;
        let own = point.attribute("formatCode").and_then(format);
        let shown = own.as_ref().or(usual.as_ref()).and_then(|format| format.show(stored.parse().ok()?));
        Some((point.attribute("idx")?.parse().ok()?, shown.unwrap_or_else(|| stored.to_owned())))
    };
    elements(data, "pt").filter_map(point).collect()
}

/// Categories can have levels, from the innermost. An outer label holds until the next, as a year over its quarters.
fn labels(data: Node, counts_from_1904: bool) -> Points {
    let mut levels = elements(data, "lvl").map(|level| points(level, counts_from_1904));
    let mut labels = levels.next().unwrap_or_else(|| points(data, counts_from_1904));
    for level in levels {
        for (index, label) in &mut labels {
            if let Some((_, outer)) = level.range(..=index).next_back() {
                *label = format!("{outer} {label}");
            }
        }
    }
    labels
}

fn spell(series: &Series, rows: &BTreeSet<(u32, String)>) -> String {
    let point = |(index, text): (usize, &str)| format!(r#"<pt idx="{index}"><v>{}</v></pt>"#, escape(text));
    let categories: String = rows.iter().map(|(_, label)| label.as_str()).enumerate().map(point).collect();
    let values = rows.iter().map(|row| series.values.get(row).map_or("", String::as_str));
    let values: String = values.enumerate().map(point).collect();
    format!("<tx><v>{}</v></tx><cat>{categories}</cat><val>{values}</val>", escape(series.name.as_str()))
}
