//! Adds up a column.

use porchlight_convert::{Selection, SummaryRequest, Totals};

use crate::call::deed::{Deed, Verb};
use crate::worker::tasks::Summarize;
use crate::{Call, Result};

impl Call {
    /// Totals a column of the workbook or CSV file at a path or URL, and gives its real path.
    pub fn summarize(&self, source: &str, wanted: &SummaryRequest) -> Result<(String, Totals)> {
        self.attempt(Deed::on(Verb::TOTAL, source), |deed| {
            let mut opened = self.open(source, None)?;
            deed.located(source, opened.name.as_ref());
            let task = Summarize(opened.request(Selection::Whole), wanted.clone());
            let (totals, _) = self.engine.extractor.run(&task, &mut opened, self.deadline())?;
            Ok((opened.name, totals))
        })
    }
}
