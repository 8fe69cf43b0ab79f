//! Word's fields: a code, such as `DATE` or `MERGEFIELD Name`, and the result that was last shown for it.

use roxmltree::Node;

use crate::xml;

pub struct Field<'a, 'i> {
    pub code: String,
    /// The elements that begin, hold the code of, divide and end it, or the one that is around it all.
    pub marks: Vec<Node<'a, 'i>>,
    /// The elements that show its result.
    pub result: Vec<Node<'a, 'i>>,
    /// It is in the code of another field.
    pub is_argument: bool,
    has_result: bool,
}

impl<'a, 'i> Field<'a, 'i> {
    /// Those that are not deleted, each before any that it is in.
    pub fn all(root: Node<'a, 'i>) -> Vec<Self> {
        let (mut open, mut closed) = (Vec::<Self>::new(), Vec::new());
        for node in root.descendants() {
            let step = match xml::name(node) {
                "fldChar" if xml::enclosing(node, "del").is_some() => continue,
                "fldChar" => xml::attribute(node, "fldCharType").unwrap_or_default(),
                name => name,
            };
            let is_argument = open.last().is_some_and(|outer| !outer.has_result);
            let new = || Self {
                code: String::new(),
                marks: vec![node],
                result: Vec::new(),
                is_argument,
                has_result: false,
            };
            match (step, open.last_mut()) {
                ("begin", _) => open.push(new()),
                ("fldSimple", _) => closed.push(Self {
                    code: xml::attribute(node, "instr").unwrap_or_default().to_owned(),
                    result: node.descendants().filter(is_shown).collect(),
                    ..new()
                }),
                ("instrText" | "separate" | "end", Some(field)) => {
                    field.marks.push(node);
                    field.code += node.text().filter(|_| step == "instrText").unwrap_or_default();
                    field.has_result |= step == "separate";
                    closed.extend(open.pop_if(|_| step == "end"));
                }
                _ if is_shown(&node) => open.iter_mut().for_each(|field| field.result.push(node)),
                _ => {}
            }
        }
        closed.into_iter().chain(open.into_iter().rev()).collect()
    }

    /// It begins and ends in one paragraph.
    pub fn is_short(&self) -> bool {
        let last = self.marks[self.marks.len() - 1];
        let is_closed = xml::name(last) == "fldSimple" || xml::attribute(last, "fldCharType") == Some("end");
        is_closed && xml::enclosing(last, "p") == xml::enclosing(self.marks[0], "p")
    }

    /// The first word of its code, in capitals.
    pub fn kind(&self) -> String {
        self.words().next().unwrap_or_default().to_uppercase()
    }

    /// Quotes make one word of several.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.code.split('"').enumerate().flat_map(|(index, stretch)| match index % 2 {
            0 => stretch.split_whitespace().collect(),
            _ => vec![stretch],
        })
    }

    pub fn is_simple(&self) -> bool {
        xml::name(self.marks[0]) == "fldSimple"
    }
}

fn is_shown(node: &Node) -> bool {
    matches!(xml::name(*node), "t" | "tab" | "br" | "cr" | "noBreakHyphen" | "softHyphen")
        && node.parent().is_some_and(|run| xml::name(run) == "r")
}
