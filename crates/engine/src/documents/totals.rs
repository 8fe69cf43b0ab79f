use porchlight_convert::{Selection, SummaryRequest, Totals};

use super::MOST_BYTES;
use super::worker::Task;
use crate::deed::{Deed, Verb};
use crate::{Call, Result};

impl Call {
    /// Totals a column of the workbook or CSV file at a path or URL, and gives its real path.
    pub fn summarize(&self, source: &str, wanted: &SummaryRequest) -> Result<(String, Totals)> {
        self.attempt(Deed::on(Verb::TOTAL, source), |deed| {
            let mut opened = self.open(source, None)?;
            deed.located(source, opened.name.as_ref());
            let bytes = opened.bytes(MOST_BYTES, "totalling")?;
            let (totals, _) =
                self.work(Task::Summarize(opened.request(Selection::Whole), wanted.clone()), &bytes, source)?;
            Ok((opened.name, totals))
        })
    }
}
