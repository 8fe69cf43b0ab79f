//! Refuses what Word would not let a person do.

use roxmltree::Node;

use super::value;
use crate::package::Package;
use crate::{Edit, Error, Result, xml};

/// Returns whether Track Changes is on.
pub fn check(package: &mut Package, edits: &[Edit], tracked: bool) -> Result<bool> {
    let Some(part) = package.related_to_main("settings").pop() else { return Ok(false) };
    let only_comments = edits.iter().all(|edit| matches!(edit, Edit::Comment { .. }));
    let only_fields = edits.iter().all(|edit| matches!(edit, Edit::SetField { .. }));
    let settles = edits.iter().any(|edit| matches!(edit, Edit::Settle { .. }));
    let allows_only = |what: &str| {
        Err(Error::unsupported(format!(
            "This document is protected against changes, and allows only {what}. For anything else, ask its owner to turn the protection off."
        )))
    };
    package.read(&part, |settings| {
        let has_password = xml::child(settings, "writeProtection")
            .is_some_and(|lock| lock.attributes().any(|found| found.name().starts_with("hash")));
        match allowed(settings) {
            _ if has_password => Err(Error::protected("This document")),
            Some("readOnly") => Err(Error::protected("This document")),
            Some("comments") if !only_comments => allows_only("comments"),
            Some("forms") if !only_fields => allows_only("filling in its form, with `field` and `value`"),
            Some("trackedChanges") if settles => allows_only("tracked changes and comments"),
            Some("trackedChanges") if !tracked && !only_comments => {
                Err(Error::invalid("This document allows only tracked changes. Set trackChanges to true."))
            }
            _ => Ok(xml::child(settings, "trackRevisions")
                .is_some_and(|on| value(on).is_none() || xml::is_on(on, "val"))),
        }
    })
}

/// Whether nothing but real form fields may change.
pub fn is_for_forms(package: &mut Package) -> Result<bool> {
    let Some(part) = package.related_to_main("settings").pop() else { return Ok(false) };
    package.read(&part, |settings| Ok(allowed(settings) == Some("forms")))
}

fn allowed<'a>(settings: Node<'a, '_>) -> Option<&'a str> {
    let protection =
        xml::child(settings, "documentProtection").filter(|lock| xml::is_on(*lock, "enforcement"));
    xml::attribute(protection?, "edit")
}
