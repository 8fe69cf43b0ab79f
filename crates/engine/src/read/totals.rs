//! Adds up a column.

use porchlight_convert::{Selection, SummaryRequest, Totals};

use crate::worker::tasks::Summarize;
use crate::{Call, Result, web};
use porchlight_api::{Act, Effect};

impl Call {
    /// Totals a column of the workbook or CSV file at a path or URL, and gives its real path.
    pub fn summarize(&self, source: &str, wanted: &SummaryRequest) -> Result<(String, Totals)> {
        let intent =
            if web::is_url(source) { web::fetching(source) } else { Effect::new(Act::Total, source) };
        self.attempt(intent, |effect| {
            let mut opened = self.open(source, None)?;
            effect.path.clone_from(&opened.name);
            let task = Summarize(opened.request(Selection::Whole), wanted.clone());
            let (totals, _) = self.engine.extractor.run(&task, &mut opened, self.deadline())?;
            Ok((opened.name, totals))
        })
    }
}
