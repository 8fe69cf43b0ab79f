//! Fills in a template for each row of a list, as one change.

use std::collections::HashSet;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf, is_separator};

use porchlight_api::{Act, Effect};
use porchlight_sandbox::Link;

use crate::actions::{Action, Done, NewFile, NewFiles, TIME_ALLOWED, told_apart};
use crate::extract::MOST_BYTES;
use crate::names::{folded, windows_substitute};
use crate::source::check_size;
use crate::tables::TableSource;
pub use crate::worker::filling::List;
use crate::worker::filling::{Fill, Rows};
use crate::{Call, Error, Result, words};

/// Leaves room, in the 255 bytes that a name may have, for the words around it.
const MOST_VALUE_BYTES: usize = 100;
const NO_VALUE: &str = "Unnamed";

pub enum RowSource {
    Table(TableSource),
    Given(List),
}

pub struct Letters {
    /// Of all the files together.
    pub done: Done,
    pub paths: Vec<PathBuf>,
    pub rows: usize,
}

/// A destination such as `Letters/{Name}.pdf`.
struct Naming<'d> {
    /// The part before the first name with a column in it.
    folder: &'d str,
    /// Fixed text and the names of columns, by turns.
    rest: Vec<&'d str>,
}

impl Call {
    pub fn fill_template(
        &self,
        template: &str,
        rows: RowSource,
        destination: &str,
        overwrite: bool,
    ) -> Result<Letters> {
        let destination = destination.replace("{{", "{").replace("}}", "}");
        let naming = Naming::of(&destination)?;
        let extension =
            Path::new(&destination).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let intent = || Effect::new(Act::Create, &destination);
        let failed = |error| self.note_failure(intent(), error);
        // With a name in it, so that a relative path means what it does for any other new file.
        let beside = self.resolve(&format!("{}{NO_VALUE}", naming.folder), Link::Keep).map_err(failed)?;
        let folder = beside.path().with_file_name("");

        let mut inputs = vec![self.with_file(Act::Read, template, |opened| {
            check_size(&opened.name, opened.len, MOST_BYTES, "templates").map(|()| opened)
        })?];
        let (is_form, download_mark) = (inputs[0].is_pdf(), inputs[0].download_mark());
        if extension != "pdf" && (is_form || extension != "docx") {
            return Err(Error::invalid(
                "`destination` ends in .pdf, or for a Word template in .docx, like Letters/{Name}.pdf.",
            ));
        }
        let rows = match rows {
            RowSource::Given(list) => Rows::Given(list),
            RowSource::Table(source) => {
                let (input, opened) = self.open_table(&source, Act::Read)?;
                check_size(&opened.name, opened.len, MOST_BYTES, "lists")?;
                inputs.push(opened);
                Rows::Table(input.into())
            }
        };
        let task = Fill { rows, is_form, makes_pdf: extension == "pdf", naming: naming.columns() };
        let deadline = self.watch().deadline_in(TIME_ALLOWED);
        let (mut filled, bytes) = self
            .engine
            .extractor
            .workers
            .run(&task, inputs.iter_mut().collect(), deadline)
            .map_err(failed)?;
        let sources: HashSet<String> = inputs.into_iter().map(|input| folded(&input.name)).collect();

        let wanted: Vec<PathBuf> =
            filled.files.iter().map(|(_, values)| folder.join(naming.path(values))).collect();
        let paths = told_apart(&wanted);
        if let Some(source) = paths.iter().find(|path| sources.contains(&folded(&path.to_string_lossy()))) {
            return Err(Error::invalid(format!(
                "{} is the template or the list, and those are never changed. Choose another destination.",
                source.display()
            )));
        }
        let numbered: Vec<String> = paths
            .iter()
            .zip(&wanted)
            .filter(|(path, wanted)| path != wanted)
            .map(|(path, _)| words::name(path))
            .collect();
        filled.notes.extend((!numbered.is_empty()).then(|| {
            format!(
                "Some rows would have had one name, so these are numbered: {}.",
                words::some_of(&numbered, 10)
            )
        }));
        let mut rest = &bytes[..];
        let file = |(path, (length, _)): (&PathBuf, &(usize, _))| {
            let bytes = rest.split_off(..*length).unwrap_or_default().to_vec();
            NewFile { path: path.clone(), bytes, modified: None, download_mark: download_mark.clone() }
        };
        let files = paths.iter().zip(&filled.files).map(file).collect();
        let done = self.apply_one(&Action::Create(NewFiles { files, overwrite }))?;
        Ok(Letters {
            done: Done { notes: filled.notes, pages: filled.pages, ..done },
            paths,
            rows: filled.rows,
        })
    }
}

impl<'d> Naming<'d> {
    fn of(destination: &'d str) -> Result<Self> {
        let fixed = destination.find('{').map_or(destination, |first| &destination[..first]);
        let (folder, rest) = destination.split_at(fixed.rfind(is_separator).map_or(0, |last| last + 1));
        let braces: Vec<char> = rest.chars().filter(|sign| matches!(sign, '{' | '}')).collect();
        if braces.chunks(2).any(|pair| pair != ['{', '}']) {
            return Err(Error::invalid(
                "In `destination`, the name of each column stands in braces, like Letters/{Name}.pdf.",
            ));
        }
        Ok(Self { folder, rest: rest.split(['{', '}']).collect() })
    }

    fn columns(&self) -> Vec<String> {
        self.rest.iter().skip(1).step_by(2).map(|name| name.trim().to_owned()).collect()
    }

    fn path(&self, values: &[String]) -> String {
        let mut values = values.iter().map(|value| as_name(value));
        let path: String = self
            .rest
            .iter()
            .step_by(2)
            .map(|fixed| format!("{fixed}{}", values.next().unwrap_or_default()))
            .collect();
        let usable = |name: &str| windows_substitute(name).unwrap_or_else(|| name.to_owned());
        path.split(is_separator)
            .filter(|name| !name.is_empty())
            .map(usable)
            .collect::<Vec<_>>()
            .join(MAIN_SEPARATOR_STR)
    }
}

/// It can lead to no other folder, hide no file and disguise no extension.
fn as_name(value: &str) -> String {
    let is_unseen = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name = value.replace(['/', '\\'], "-").replace(is_unseen, " ");
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let name = name[..name.floor_char_boundary(MOST_VALUE_BYTES)]
        .trim_start_matches(['.', '~', ' '])
        .trim_end_matches(['.', ' ']);
    if name.is_empty() { NO_VALUE } else { name }.to_owned()
}
