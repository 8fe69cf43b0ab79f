//! Replaces text in cells. A changed cell gets text of its own, so the table of shared texts stays as it is.

use roxmltree::Node;

use super::cells::{Content, Write};
use super::{Book, grid, guards, rows};
use crate::text::{self, Paragraph, Pattern, Replacement, Segment, Story, Tally};
use crate::{Result, value, xml};

impl Book<'_, '_> {
    pub(super) fn replace(&mut self, old: &str, new: &str, all: bool) -> Result<Vec<String>> {
        let pattern = Pattern::new("oldText", old)?;
        (0..self.sheets.len()).try_for_each(|index| self.flush(index))?;
        let (sieve, shared) = (self.rows.layout.sieve, self.rows.layout.shared_texts.clone());

        let mut tally = Tally::of(pattern, sieve, |tally| {
            let replacement = Replacement::new(&tally.pattern, new)?;
            self.grids()
                .iter()
                .try_for_each(|(index, part)| self.replace_in(*index, part, &shared, &replacement, tally))
        })?;
        let mut others = Vec::new();
        for (_, part) in self.grids() {
            let drawings: Vec<Story> =
                Story::each(self.package.related(&part, "drawing"), "text boxes").collect();
            others.extend(text::drawing::graphics(self.package, &drawings).into_iter().chain(drawings));
            others.extend(Story::each(self.package.related(&part, "comments"), "comments"));
        }
        text::count_unreached(self.package, &mut self.prose, &[], &others, &mut tally)?;
        self.sheets.iter().for_each(|sheet| tally.leave("the names of sheets", &sheet.name));
        tally.replaced(all)
    }

    fn replace_in(
        &mut self,
        index: usize,
        part: &str,
        shared: &[Node],
        replacement: &Replacement,
        tally: &mut Tally,
    ) -> Result<()> {
        let Self { package, sheets, styles, rows: blocks, .. } = self;
        let needle = tally.needle;
        if !blocks.any(package, part, &|facts| facts.needles.has(needle))? {
            return Ok(());
        }
        let sheet = &mut sheets[index];
        let label = format!("the sheet “{}”", sheet.name);
        blocks.splice(package, part, &rows::with_rows(|all| rows::holding(all, needle)), |root, _| {
            let protected = guards::is_protected(root);
            for (at, cell) in grid::cells(root) {
                let Some(paragraph) = grid::text_holder(cell, shared).map(Paragraph::of) else {
                    let is_formula = xml::child(cell, "f").is_some();
                    let place = if is_formula {
                        "formulas (set those by cell)"
                    } else {
                        "numbers (set those by cell)"
                    };
                    ["f", "v"].into_iter().for_each(|name| tally.leave(place, grid::stored(cell, name)));
                    continue;
                };
                let matches = tally.search(&paragraph.text);
                if sheet.hidden {
                    tally.leave_count("hidden sheets", matches.len());
                } else if protected && styles.is_locked(xml::number(cell, "s").unwrap_or(0)) {
                    tally.leave_count("protected cells", matches.len());
                } else if !matches.is_empty() {
                    tally.count(&label, &paragraph.text, &matches);
                    let (runs, text) = rewritten(&paragraph, &replacement.share_out(&paragraph, &matches));
                    value::check_length(&text, at)?;
                    let content =
                        if text.is_empty() { Content::Typed(text) } else { Content::Rich { runs, text } };
                    sheet.pending.insert(at, Write::new(content));
                }
            }
            xml::children(root, "headerFooter").flat_map(|all| all.children()).for_each(|margin| {
                tally.leave("page headers and footers", margin.text().unwrap_or_default());
            });
            Ok(())
        })
    }
}

/// The runs of a cell after the change, and their text.
fn rewritten(paragraph: &Paragraph, changes: &[(Node, Vec<Segment>)]) -> (String, String) {
    let (mut runs, mut whole) = (String::new(), String::new());
    for piece in &paragraph.pieces {
        let change = changes.iter().find(|(node, _)| *node == piece.node);
        let text = change
            .map_or_else(|| paragraph.text[piece.range.clone()].to_owned(), |(_, new)| Segment::outcome(new));
        // The text is still as the file spells it, with codes such as _x000D_ unresolved.
        let element = format!(r#"<t xml:space="preserve">{}</t>"#, xml::escape(&text));
        match piece.node.parent().filter(|run| xml::name(*run) == "r") {
            Some(run) => {
                runs +=
                    &format!("<r>{}{element}</r>", xml::child(run, "rPr").map(unprefixed).unwrap_or_default())
            }
            None => runs += &element,
        }
        whole += &text;
    }
    (runs, whole)
}

/// A run's formatting moves to another part, where its prefix may mean nothing.
fn unprefixed(format: Node) -> String {
    let setting = |setting: Node| {
        let attributes = setting.attributes().filter(|found| found.namespace().is_none());
        let attributes: String = attributes
            .map(|found| format!(r#" {}="{}""#, found.name(), xml::escape(found.value())))
            .collect();
        format!("<{}{attributes}/>", xml::name(setting))
    };
    format!("<rPr>{}</rPr>", format.children().filter(Node::is_element).map(setting).collect::<String>())
}
