//! The document properties and custom XML from which Word fills a content control whenever it opens the file.

use roxmltree::Node;

use crate::package::Package;
use crate::{Result, xml};

/// Word's ids for the properties that every document has.
const BUILT_IN: [(&str, &str); 2] = [
    ("{6C3C8BC8-F283-45AE-878A-BAB7291924A1}", "core-properties"),
    ("{6668398D-A668-4E3E-A5EB-62B293D839F1}", "extended-properties"),
];

#[derive(PartialEq, Eq, Hash)]
pub struct Binding {
    part: String,
    /// Each element's name, and which of that name it is, from 1.
    path: Vec<(String, usize)>,
}

impl Binding {
    /// `None` unless `link` leads plainly to an element that holds only text.
    pub fn of(link: Node, package: &mut Package) -> Option<Self> {
        let step = |step: &str| {
            let (name, number) =
                step.strip_suffix(']').map_or(Some((step, "1")), |step| step.split_once('['))?;
            Some((name.rsplit(':').next()?.to_owned(), number.parse().ok()?))
        };
        let path =
            xml::attribute(link, "xpath")?.strip_prefix('/')?.split('/').map(step).collect::<Option<_>>()?;
        let binding = Self { part: part_called(xml::attribute(link, "storeItemID")?, package)?, path };
        package.read(&binding.part, |root| Ok(binding.element(root).is_some())).ok()?.then_some(binding)
    }

    fn element<'a, 'i>(&self, root: Node<'a, 'i>) -> Option<Node<'a, 'i>> {
        let found = self.path.iter().try_fold(root.parent()?, |outer, (name, number)| {
            xml::children(outer, name).nth(number.checked_sub(1)?)
        });
        found.filter(|element| element.first_element_child().is_none())
    }

    pub fn set(&self, value: &str, package: &mut Package) -> Result<()> {
        let (text, mut splices) = (package.text(&self.part)?, xml::Splices::default());
        if let Some(element) = self.element(xml::parse(&text)?.root_element()) {
            splices.set_text(element, value);
        }
        package.set_text(&self.part, splices.apply(&text)?);
        Ok(())
    }
}

fn part_called(id: &str, package: &mut Package) -> Option<String> {
    if let Some((_, kind)) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(id)) {
        return package.related("", kind).pop();
    }
    package.related_to_main("customXml").into_iter().find(|part| {
        let is_called =
            |root: Node| Ok(xml::attribute(root, "itemID").is_some_and(|own| own.eq_ignore_ascii_case(id)));
        package.related(part, "customXmlProps").iter().any(|about| package.read(about, is_called) == Ok(true))
    })
}
