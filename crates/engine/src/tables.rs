//! Answers questions about the tables in sheets, CSV files and documents.

use std::path::{Path, PathBuf};

use porchlight_api::{Act, Effect};
use porchlight_convert::Selection;
use porchlight_convert::records::TableRequest;
use porchlight_convert::{Request, region};
pub use porchlight_query::{Answer, Description, Field};

use crate::actions::{Action, Contents, Put, WriteMode};
use crate::extract::{Converting, MOST_BYTES, Wanted};
use crate::source::{Opened, check_size};
pub use crate::worker::querying::Queried;
use crate::worker::querying::{Query, Saving, TableInput};
use crate::{Call, Code, Error, Result, words};

const MOST_TABLES: usize = 200;

/// One table in one file.
pub struct TableSource {
    pub path: String,
    /// The pages of a document.
    pub selection: Selection,
    pub wanted: TableRequest,
}

impl Call {
    /// `tables` are each with what `sql` calls them. Without `sql`, describes them. Also gives the file that it saved.
    pub fn query_tables(
        &self,
        tables: &[(String, TableSource)],
        sql: Option<&str>,
        save_as: Option<&str>,
    ) -> Result<(Queried, Option<PathBuf>)> {
        if !(1..=MOST_TABLES).contains(&tables.len()) {
            return Err(Error::invalid(format!(
                r#"`tables` takes from 1 to {MOST_TABLES} files, each like {{"path":"bank.csv","name":"bank"}}."#
            )));
        }
        let saving = save_as.map(|path| saving(path, sql)).transpose()?;
        let (mut inputs, mut files, mut seen) = (Vec::new(), Vec::new(), Vec::new());
        for (name, source) in tables {
            let (mut input, opened) = self.open_table(source, Act::Total)?;
            if tables
                .iter()
                .any(|(_, other)| other.path != source.path && words::name(&other.path) == input.file)
            {
                input.file.clone_from(&source.path);
            }
            let key = (name.to_lowercase(), opened.name.clone(), &source.selection, &source.wanted);
            if seen.contains(&key) {
                return Err(Error::invalid(format!(
                    "{} is given twice as {name}, and would count twice. Give it once.",
                    input.file
                )));
            }
            seen.push(key);
            inputs.push((name.clone(), input));
            files.push(opened);
            check_size(
                "What this query reads",
                files.iter().map(|file| file.len).sum(),
                MOST_BYTES,
                "one query",
            )?;
        }
        let task =
            Query { tables: inputs, sql: sql.map(String::from), saving, time: self.watch().time_left() };
        let intent = Effect::new(Act::Total, &files[0].name);
        let outcome = self.engine.extractor.workers.run(&task, files.iter_mut().collect(), self.deadline());
        let (queried, bytes) = outcome.map_err(|error| self.note_failure(intent, error))?;
        drop(files);
        let Some(path) = save_as else { return Ok((queried, None)) };
        let put = Put {
            path: path.into(),
            contents: Contents::Bytes(bytes),
            mode: WriteMode::CreateNew,
            replace_document: false,
            formulas: false,
            checksum: None,
        };
        let done = self.apply_one(&Action::Put(put)).map_err(|error| match error.code {
            Code::AlreadyExists => Error {
                message: format!("{path} exists already, and save_as replaces nothing. Choose another name."),
                ..error
            },
            _ => error,
        })?;
        Ok((queried, Some(done.path)))
    }

    /// A sheet or CSV file as it is, and any other document as its Markdown.
    pub(crate) fn open_table(&self, source: &TableSource, act: Act) -> Result<(TableInput, Opened)> {
        self.with_file(act, &source.path, |mut opened| {
            let file = words::name(&opened.name);
            let input = |request| TableInput { file: file.clone(), request, wanted: source.wanted.clone() };
            let wanted = &source.wanted;
            let cells =
                opened.as_cells(true).map(|cells| Request { charset: wanted.encoding.clone(), ..cells });
            let has_cells = cells.is_some();
            let (chooses_cells, chooses_pages) = (
                wanted.sheet.is_some() || wanted.range.is_some(),
                source.selection != Selection::Whole || wanted.table.is_some(),
            );
            if has_cells && chooses_pages || !has_cells && chooses_cells {
                return Err(Error::invalid(format!(
                    "{file}: `sheet` and `range` are for spreadsheets, and `pages` and `table` for documents."
                )));
            }
            if has_cells {
                return Ok((input(cells), opened));
            }
            let wanted =
                Wanted { selection: source.selection.clone(), ..Wanted::converted(Converting::AllItCan) };
            let text = self.extract(&mut opened, &wanted)?;
            let advice =
                (text.scanned_pages() > 0).then(|| format!("[Note: {}]\n\n", self.advice_on_scans()));
            let markdown = advice.unwrap_or_default() + &text.whole(MOST_BYTES)?;
            Ok((input(None), Opened::bytes_named(markdown.into(), &opened.name)?))
        })
    }
}

fn saving(path: &str, sql: Option<&str>) -> Result<Saving> {
    match Path::new(path).extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        _ if sql.is_none() => Err(Error::invalid(
            "`save_as` saves the result of `sql`. Give one, such as SELECT * FROM a table.",
        )),
        Some("xlsx") => Ok(Saving::Workbook(region::paper())),
        Some("csv") => Ok(Saving::Csv),
        _ => Err(Error::invalid("`save_as` takes a name that ends in .xlsx or .csv.")),
    }
}
