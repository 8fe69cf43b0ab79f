//! Replaces text in drawings: slides, the titles of charts, and SmartArt.

use roxmltree::Node;

use super::{Paragraph, Prose, Replacement, Segment, Story, Tally, is_spare_copy};
use crate::Result;
use crate::blocks::Blocks;
use crate::package::Package;
use crate::xml::{self, Splices};

/// The charts and SmartArt drawn in `stories`.
pub fn graphics(package: &mut Package, stories: &[Story]) -> Vec<Story> {
    let mut found = Vec::new();
    for story in stories {
        found.extend(Story::each(package.related(&story.part, "chart"), "charts"));
        found.extend(Story::each(package.related(&story.part, "diagramData"), "SmartArt"));
        let pictures = Story::each(package.related(&story.part, "diagramDrawing"), "SmartArt");
        found.extend(pictures.map(|picture| Story { is_spare_copy: true, ..picture }));
    }
    found
}

pub fn replace(
    package: &mut Package,
    prose: &mut Blocks<Prose>,
    stories: &[Story],
    replacement: &Replacement,
    tally: &mut Tally,
) -> Result<()> {
    for story in stories {
        prose.search(package, &story.part, tally.needle, |root, splices| {
            for paragraph in Paragraph::all(root) {
                let matches = tally.search(&paragraph.text);
                if !story.is_spare_copy && !is_spare_copy(paragraph.node) {
                    tally.count(&story.label, &paragraph.text, &matches);
                }
                for (piece, segments) in replacement.share_out(&paragraph, &matches) {
                    rewrite(piece, &Segment::outcome(&segments), splices);
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Here a run holds one text, and a line break stands between runs.
fn rewrite(piece: Node, text: &str, splices: &mut Splices) {
    let run = piece.parent().filter(|_| xml::name(piece) == "t").unwrap_or(piece);
    let a = xml::written_name(run).trim_end_matches(xml::name(run));
    let format = xml::child(run, "rPr").map_or("", xml::source);
    let line = |line: &str| match line {
        "" => String::new(),
        _ => format!("<{a}r>{format}<{a}t>{}</{a}t></{a}r>", xml::escape(line)),
    };
    let lines: Vec<String> = text.split('\n').map(line).collect();
    splices.replace(run.range(), lines.join(&format!("<{a}br>{format}</{a}br>")));
}
