//! Renames a sheet.

use crate::sheet::Book;
use crate::sheet::formula::{self, Kind, prefix_for};
use crate::{Error, Result, xml};

impl Book<'_, '_> {
    pub(in crate::sheet) fn rename_sheet(&mut self, sheet: Option<&str>, name: &str) -> Result<Vec<String>> {
        let ((index, _), name) = (self.choose(sheet)?, name.trim());
        self.check_sheet_name(name, Some(index))?;
        let old = self.sheets[index].name.clone();
        let (folded, mut quoting) = (old.to_lowercase(), Vec::new());
        self.rewrite_formulas(&mut |text, home| {
            formula::rewritten(text, |token| {
                if matches!(token.kind, Kind::Constant)
                    && token.text.contains('!')
                    && token.text.to_lowercase().contains(&folded)
                {
                    quoting.push(home.clone());
                }
                let named =
                    token.sheet().filter(|named| named.split(':').any(|one| one.to_lowercase() == folded))?;
                let renamed: Vec<&str> = named
                    .split(':')
                    .map(|one| if one.to_lowercase() == folded { name } else { one })
                    .collect();
                Some(prefix_for(&renamed.join(":")) + token.text)
            })
        })?;
        self.package.change(&self.package.main.clone(), |root, splices| {
            let tab = xml::child(root, "sheets").and_then(|tabs| xml::children(tabs, "sheet").nth(index));
            splices.set_attribute(tab.ok_or_else(Error::damaged)?, "name", name);
            Ok(())
        })?;
        name.clone_into(&mut self.sheets[index].name);
        let mut notes = vec![format!("Renamed the sheet “{old}” to “{name}”.")];
        if !quoting.is_empty() {
            notes.push(format!(
                "These have the old name inside a text, which was left as it is: {}.",
                self.described(&quoting)
            ));
        }
        Ok(notes)
    }
}
