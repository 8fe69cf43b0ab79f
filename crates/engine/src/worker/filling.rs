//! The task that fills in a template for each row of a list.

use porchlight_convert::picture::Adjustment;
use porchlight_office::Template;
use porchlight_pdf::{Binder, Form};
use serde::{Deserialize, Serialize};

use super::querying::TableInput;
use super::{Job, Task};
use crate::names::folded;
use crate::{Code, Error, Result, words};

const MOST_ROWS: usize = 5000;
const MOST_BYTES: usize = 500_000_000;
const MOST_NAMED: usize = 40;
const PLAIN_DATES: &str = "The list's dates read like 2026-03-05, also where a workbook leaves their form to the computer's language. For another form, give `rows` an `sql` with written(Date, '%-d %B %Y'), or give the column a numberFormat with edit_document.";

/// The first input is the template. Gives the files one after another.
#[derive(Serialize, Deserialize)]
pub(crate) struct Fill {
    pub rows: Rows,
    pub is_form: bool,
    pub makes_pdf: bool,
    /// The columns that the files are named by. With none, all rows go into one file.
    pub naming: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Rows {
    /// The second input.
    Table(Box<TableInput>),
    Given(List),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct List {
    pub columns: Vec<String>,
    /// Each with the number that it has for the person. A value that cannot be known is `None`.
    pub rows: Vec<(u32, Vec<Option<String>>)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Filled {
    /// Each file's length, and the values that it is named by.
    pub files: Vec<(usize, Vec<String>)>,
    pub rows: usize,
    /// Of the one PDF of all rows.
    pub pages: Option<usize>,
    pub notes: Vec<String>,
}

enum Blank<'a> {
    Word(Box<Template<'a>>),
    Form(Box<Form>),
}

impl Task for Fill {
    const NAME: &str = "fill";
    const DOING: &str = "Filling in";
    type Output = Filled;

    fn perform(self, job: &Job) -> Result<(Filled, Vec<u8>)> {
        let (template, mut filled) = (job.bytes(0)?, Filled::default());
        let list = self.list(job, &mut filled.notes)?;
        let blank = if self.is_form {
            Blank::Form(Form::open(&template)?.into())
        } else {
            Blank::Word(Template::open(&template)?.into())
        };
        let used = blank.columns(&list, &mut filled.notes)?;
        let naming = list.columns_called(self.naming.iter().map(String::as_str), "`destination`")?;
        let mut all = [&used[..], &naming].concat();
        all.sort_unstable();
        all.dedup();
        for column in all {
            filled.notes.extend(list.check(column, matches!(self.rows, Rows::Given(_)))?);
        }
        let is_plain_date = |value: &Option<String>| {
            value
                .as_ref()
                .is_some_and(|value| value.parse::<jiff::civil::Date>().is_ok() && value.contains('-'))
        };
        if matches!(self.rows, Rows::Table(_))
            && used.iter().any(|column| list.rows.iter().any(|(_, row)| is_plain_date(&row[*column])))
        {
            filled.notes.push(PLAIN_DATES.into());
        }
        if naming.is_empty() && !self.makes_pdf && list.rows.len() > 1 {
            return Err(Error::invalid(format!(
                "Each row needs a file of its own. Name a column in `destination`, like Letters/{{{}}}.docx, or make one PDF of all.",
                list.columns[0]
            )));
        }

        let (mut bytes, mut joined) =
            (Vec::new(), (naming.is_empty() && self.makes_pdf).then(Binder::default));
        let mut size = 0;
        for (done, (number, row)) in list.rows.iter().enumerate() {
            job.progress(done as u64, list.rows.len() as u64);
            let values = |columns: &[usize]| {
                columns.iter().map(|column| row[*column].as_deref().unwrap_or_default()).collect::<Vec<_>>()
            };
            let in_row =
                |error: Error| Error { message: format!("Row {number}: {}", error.message), ..error };
            let (mut file, mut notes) = blank.fill(&list, &used, &values(&used)).map_err(in_row)?;
            if self.makes_pdf && !self.is_form {
                let mut binder = Binder::default();
                notes.extend(
                    binder.add_word(&file, &Adjustment::default()).map_err(|error| in_row(error.into()))?,
                );
                file = binder.finish()?;
            }
            size += file.len();
            match &mut joined {
                Some(binder) => notes.extend(binder.add_pdf(&file, None, &Adjustment::default())?),
                None => {
                    filled.files.push((file.len(), values(&naming).into_iter().map(String::from).collect()));
                    bytes.extend(file);
                }
            }
            if size > MOST_BYTES {
                return Err(Error::new(
                    Code::LimitExceeded,
                    format!(
                        "The files would be over {} together. Give fewer rows at a time, with `range`.",
                        words::size(MOST_BYTES as u64)
                    ),
                ));
            }
            for note in notes {
                if !filled.notes.contains(&note) {
                    filled.notes.push(note);
                }
            }
        }
        if let Some(binder) = joined {
            filled.pages = Some(binder.page_count());
            bytes = binder.finish()?;
            filled.files.push((bytes.len(), Vec::new()));
        }
        Ok((Filled { rows: list.rows.len(), ..filled }, bytes))
    }
}

impl Fill {
    fn list(&self, job: &Job, notes: &mut Vec<String>) -> Result<List> {
        let check_count = |count: usize| match count {
            0 => {
                Err(Error::invalid("`rows` has no rows under its headings, so there is nothing to fill in."))
            }
            1..=MOST_ROWS => Ok(()),
            _ => Err(Error::new(
                Code::LimitExceeded,
                format!(
                    "There are {count} rows, and one call takes {MOST_ROWS} at most. Choose some with `range`."
                ),
            )),
        };
        let input = match &self.rows {
            Rows::Given(list) => return check_count(list.rows.len()).map(|()| list.clone()),
            Rows::Table(input) => input,
        };
        let (bytes, spare) = (job.bytes(1)?, Default::default());
        let table = input.read(&bytes, &spare)?;
        check_count(table.record_count() as usize)?;
        let columns: Vec<_> = table.columns.iter().filter(|column| !column.is_derived).collect();
        let mut list =
            List { columns: columns.iter().map(|column| column.name.clone()).collect(), rows: Vec::new() };
        table.each_record(|record| {
            list.rows.push((
                record.row_number(),
                columns.iter().map(|column| record.shown(column).map(String::from)).collect(),
            ));
            Result::Ok(())
        })?;
        notes.extend(table.notes.iter().map(|note| format!("{}: {note}", input.file)));
        Ok(list)
    }
}

impl List {
    /// Word writes "First_Name" for the column "First Name", so only letters and digits have to agree.
    fn column_called(&self, name: &str) -> Option<usize> {
        let essence = |name: &str| folded(name).replace(|letter: char| !letter.is_alphanumeric(), "");
        let mut alike =
            (0..self.columns.len()).filter(|column| essence(&self.columns[*column]) == essence(name));
        let only = alike.next().filter(|_| alike.next().is_none());
        self.columns.iter().position(|column| column == name).or(only)
    }

    fn columns_called<'n>(&self, names: impl Iterator<Item = &'n str>, whose: &str) -> Result<Vec<usize>> {
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for name in names {
            match self.column_called(name) {
                Some(column) => found.push(column),
                None if missing.contains(&name.to_owned()) => {}
                None => missing.push(name.to_owned()),
            }
        }
        if missing.is_empty() {
            return Ok(found);
        }
        let (missing, columns) =
            (words::some_of(&missing, MOST_NAMED), words::some_of(&self.columns, MOST_NAMED));
        Err(Error::invalid(format!(
            "Nothing was written, because {whose} asks for what no column is called: {missing}. The columns are: {columns}."
        )))
    }

    /// Says where a column is empty. Rows that were given or selected do not have the numbers of any sheet.
    fn check(&self, column: usize, is_given: bool) -> Result<Option<String>> {
        let rows = |test: fn(&Option<String>) -> bool| {
            self.rows
                .iter()
                .filter(|(_, row)| test(&row[column]))
                .map(|(number, _)| number.to_string())
                .collect::<Vec<_>>()
        };
        let (name, unknown) =
            (&self.columns[column], rows(|value| value.as_ref().is_none_or(|value| is_failure(value))));
        if !unknown.is_empty() {
            return Err(Error::invalid(format!(
                "Nothing was written, because “{name}” has a formula that failed or was saved without its result, in row {}. Ask the person to open the workbook, check it and save it.",
                words::some_of(&unknown, MOST_NAMED)
            )));
        }
        let empty = rows(|value| value.as_ref().is_some_and(|value| value.trim().is_empty()));
        let whose = if is_given { " of those to fill in" } else { "" };
        Ok((!empty.is_empty())
            .then(|| format!("“{name}” is empty in row {}{whose}.", words::some_of(&empty, MOST_NAMED))))
    }
}

fn is_failure(value: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"].contains(&value)
}

impl Blank<'_> {
    /// The column for each mark of a Word file, or those that a form has a field for.
    fn columns(&self, list: &List, notes: &mut Vec<String>) -> Result<Vec<usize>> {
        let form = match self {
            Self::Word(template) => return list.columns_called(template.marks(), "the template"),
            Self::Form(form) => form,
        };
        let (used, unused): (Vec<usize>, Vec<usize>) =
            (0..list.columns.len()).partition(|column| form.has_field(&list.columns[*column]));
        let others = form.fields_besides(used.iter().map(|column| &*list.columns[*column]));
        let (others, unused) = (
            words::some_of(&others, MOST_NAMED),
            unused.iter().map(|column| list.columns[*column].clone()).collect::<Vec<_>>(),
        );
        if used.is_empty() {
            return Err(Error::invalid(format!(
                "Nothing was written, because no field of the form is named like a column. The fields are: {others}. The columns are: {}.",
                words::some_of(&unused, MOST_NAMED)
            )));
        }
        notes.extend(
            (!others.is_empty())
                .then(|| format!("These fields have no column, and are left as they are: {others}.")),
        );
        notes.extend(
            (!unused.is_empty())
                .then(|| format!("These columns have no field: {}.", words::some_of(&unused, MOST_NAMED))),
        );
        Ok(used)
    }

    fn fill(&self, list: &List, columns: &[usize], values: &[&str]) -> Result<(Vec<u8>, Vec<String>)> {
        let mut form = match self {
            Self::Word(template) => {
                return Ok(template.fill(values).map(|letter| (letter.bytes, letter.notes))?);
            }
            Self::Form(form) => form.clone(),
        };
        for (column, value) in columns.iter().zip(values) {
            form.set(&list.columns[*column], value)?;
        }
        Ok(form.save()?)
    }
}
