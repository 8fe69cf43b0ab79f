//! Refuses new formulas over which Excel would offer to repair the file, or ask for another.

use std::collections::{HashMap, HashSet};

use super::functions;
use super::snapshot::{Formula, Snapshot};
use crate::sheet::Book;
use crate::sheet::formula::{Call, Calls, Kind, tokens};
use crate::{Error, Result, counted};

impl Book<'_, '_> {
    pub(in crate::sheet) fn check_new_formulas(&mut self, snapshot: &Snapshot) -> Result<()> {
        let is_new = |formula: &&Formula| self.written.get(&formula.place()).is_some_and(|was| was.is_typed);
        let (new, old): (Vec<&Formula>, Vec<&Formula>) = snapshot.formulas.iter().partition(is_new);
        // Macros and add-ins bring functions of their own.
        let old_shapes: HashSet<usize> = old.iter().map(|formula| formula.shape).collect();
        let in_use: HashSet<&str> =
            old_shapes.into_iter().flat_map(|shape| snapshot.shapes[shape].calls.names()).collect();
        let has_macros = !self.package.related_to_main("vbaProject").is_empty();
        let mut verdicts = HashMap::new();
        for formula in new {
            let refusal = |fault: String| Error::invalid(format!("The formula for {} {fault}.", formula.at));
            let mut defined = HashSet::new();
            for token in tokens(&formula.written) {
                if token
                    .sheet()
                    .is_some_and(|run| run.split(':').any(|name| snapshot.names.sheet_called(name).is_none()))
                {
                    let error =
                        refusal("names a sheet that is not there. Use one of the workbook's sheets".into());
                    return Err(self.no_such_sheet(&error.message));
                }
                let is_known =
                    || token.text.starts_with("_xlpm.") || snapshot.names.knows(&token, formula.place());
                match token.kind {
                    Kind::Columns { .. } | Kind::Name if !is_known() => {
                        let fault = "has a name, table or column that the workbook lacks. Correct it, and put text in double quotes";
                        return Err(refusal(fault.into()).with_excerpt(token.text.to_owned()));
                    }
                    Kind::Function if is_known() => _ = defined.insert(token.text.to_uppercase()),
                    _ => {}
                }
            }
            for Call { name, arguments } in Calls::of(&formula.written).functions {
                let count = arguments.len();
                match *verdicts.entry((name.clone(), count)).or_insert_with(|| functions::takes(&name, count))
                {
                    Some(true) => {}
                    Some(false) => {
                        let given = counted(count, "argument");
                        return Err(refusal(format!(
                            "gives {name} {given}, which it does not take. Correct it"
                        )));
                    }
                    None if has_macros || defined.contains(&name) || in_use.contains(&*name) => {}
                    None => {
                        return Err(refusal(format!(
                            "calls {name}, which is not one of Excel's functions. Use their English names"
                        )));
                    }
                }
            }
        }
        Ok(())
    }
}
