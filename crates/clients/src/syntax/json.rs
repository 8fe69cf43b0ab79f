//! JSON, with or without comments.
//!
//! An edit splices the text at positions that `jsonc-parser` reports, so every other byte stays. Its own
//! editing tree would spread a one-line file over many.

use std::borrow::Cow;
use std::ops::Range;

use jsonc_parser::ast::{self, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Map, Serializer, Value, json};

use super::{Fault, line_end};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Strict,
    Comments,
    CommentsAndTrailingCommas,
}

/// One step of a path into a document.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> From<&'a str> for Step<'a> {
    fn from(key: &'a str) -> Self {
        Self::Key(key)
    }
}

impl Dialect {
    pub fn parse(self, text: &str) -> Result<Value, Fault> {
        let masked = mask_lone_surrogates(text);
        Ok(Parsed::new(text, &masked, self)?.root.map_or_else(|| json!({}), Value::from))
    }

    /// Sets `fields` in the object `table.name`, creating what is missing and keeping its other fields.
    pub fn set(
        self,
        text: &str,
        [table, name]: [&str; 2],
        fields: &Map<String, Value>,
    ) -> Result<String, Fault> {
        let mut text = text.to_owned();
        for (key, value) in fields {
            text = self.edit(&text, &[table, name, key], value.clone(), |parsed, node| {
                let unchanged = Value::from(node.clone()) == *value;
                let new = if unchanged { node.text(parsed.text).to_owned() } else { value.to_string() };
                Ok(splice(parsed.text, span(node), &new))
            })?;
        }
        Ok(text)
    }

    /// Adds `element` to the array at `path`, creating what is missing.
    pub fn push(self, text: &str, path: &[&str], element: &Value) -> Result<String, Fault> {
        self.edit(text, path, json!([element]), |parsed, node| match node {
            Node::Array(_) => Ok(parsed.append(node, None, element)),
            _ => Err(parsed.fault(node, "a list in square brackets belongs here")),
        })
    }

    /// Removes what is at `path`, and with it each container below the root that holds nothing else.
    pub fn remove(self, text: &str, path: &[Step]) -> Result<String, Fault> {
        let masked = mask_lone_surrogates(text);
        let parsed = Parsed::new(text, &masked, self)?;
        let mut doomed = None;
        let mut node = parsed.root.as_ref();
        for step in path {
            let Some((container, (index, child))) = node.and_then(|node| Some((node, child(node, *step)?)))
            else {
                return Ok(text.to_owned());
            };
            if doomed.is_none() || members(container).len() > 1 || parsed.has_own_comment(container) {
                doomed = Some((container, index));
            }
            node = Some(child);
        }
        let Some((container, index)) = doomed else { return Ok(text.to_owned()) };
        // Once more, in case a repeated key was hiding an earlier one.
        let shorter = parsed.without(container, index);
        if matches!(path.last(), Some(Step::Key(_))) { self.remove(&shorter, path) } else { Ok(shorter) }
    }

    /// Applies `change` to the node at `path`, or creates that node with the value `initial`.
    fn edit(
        self,
        text: &str,
        path: &[&str],
        initial: Value,
        change: impl FnOnce(&Parsed, &Node) -> Result<String, Fault>,
    ) -> Result<String, Fault> {
        let masked = mask_lone_surrogates(text);
        let parsed = Parsed::new(text, &masked, self)?;
        let Some(mut node) = parsed.root.as_ref() else {
            let end = line_end(text);
            let comments =
                if text.trim().is_empty() { String::new() } else { format!("{}{end}", text.trim_end()) };
            return self.edit(&format!("{comments}{{}}{end}"), path, initial, change);
        };
        for (depth, key) in path.iter().enumerate() {
            let nested =
                || path[depth + 1..].iter().rev().fold(initial.clone(), |inner, key| json!({ *key: inner }));
            if !matches!(node, Node::Object(_)) {
                return Err(parsed.fault(node, "settings in curly braces belong here"));
            }
            node = match child(node, Step::Key(key)) {
                None => return Ok(parsed.append(node, Some(key), &nested())),
                Some((_, null @ Node::NullKeyword(_))) => {
                    return Ok(splice(text, span(null), &nested().to_string()));
                }
                Some((_, child)) => child,
            };
        }
        change(&parsed, node)
    }
}

struct Parsed<'a> {
    text: &'a str,
    /// An object, unless the text holds only comments or nothing.
    root: Option<Node<'a>>,
    tokens: Vec<TokenAndRange<'a>>,
}

impl<'a> Parsed<'a> {
    fn new(text: &'a str, masked: &'a str, dialect: Dialect) -> Result<Self, Fault> {
        let options = ParseOptions {
            allow_comments: dialect != Dialect::Strict,
            allow_trailing_commas: dialect == Dialect::CommentsAndTrailingCommas,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        // Collecting comments as tokens would let them through even where they are not allowed.
        let comments = if options.allow_comments {
            CommentCollectionStrategy::AsTokens
        } else {
            CommentCollectionStrategy::Off
        };
        let result = parse_to_ast(masked, &CollectOptions { comments, tokens: true }, &options)
            .map_err(|error| Fault::at(text.as_bytes(), error.range().start, error.kind().to_string()))?;
        let parsed = Self { text, root: result.value, tokens: result.tokens.unwrap_or_default() };
        match &parsed.root {
            None | Some(Node::Object(_)) => Ok(parsed),
            Some(other) => Err(parsed.fault(other, "settings in curly braces belong here")),
        }
    }

    /// Adds a last member to `container`, laid out like the one before it.
    fn append(&self, container: &Node, key: Option<&str>, value: &Value) -> String {
        let text = self.text;
        let closing = container.end() - 1;
        let at = self.space_before(closing).start;
        let last = members(container).pop();
        let one_line = match (&last, &self.root) {
            (Some(_), _) => !container.text(text).contains('\n'),
            (None, Some(root)) => root.range() != container.range() && !root.text(text).contains('\n'),
            (None, None) => false,
        };

        let mut new = if one_line {
            let space = last.as_ref().map_or("", |last| &text[self.space_before(last.start)]);
            format!("{space}{}{value}", key.map(|key| format!("{}:", json!(key))).unwrap_or_default())
        } else {
            let unit = self.indent_unit();
            let indent = match &last {
                Some(last) => self.indent_at(last.start).to_owned(),
                None => format!("{}{unit}", self.indent_at(container.start())),
            };
            let label = key.map(|key| format!("{}: ", json!(key))).unwrap_or_default();
            format!("\n{label}{}", pretty(value, unit)).replace('\n', &format!("{}{indent}", line_end(text)))
        };

        match last {
            Some(last) if self.comma_after(last.end).is_some() => splice(text, at..at, &format!("{new},")),
            Some(last) => splice(&splice(text, at..at, &new), last.end..last.end, ","),
            None => {
                if !one_line && !text[at..closing].contains('\n') {
                    new = format!("{new}{}{}", line_end(text), self.indent_at(container.start()));
                }
                splice(text, at..at, &new)
            }
        }
    }

    /// The reverse of [`Self::append`], for a member in any position.
    fn without(&self, container: &Node, index: usize) -> String {
        let members = members(container);
        if members.len() == 1 && !self.has_own_comment(container) {
            return splice(self.text, container.start() + 1..container.end() - 1, "");
        }
        let member = &members[index];
        let own_comma = self.comma_after(member.end);
        let rest = &self.text[own_comma.as_ref().map_or(member.end, |comma| comma.end)..];
        let ends_line = rest.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
        let follows_line_comment = self
            .tokens
            .iter()
            .rfind(|token| token.range.end <= member.start)
            .is_some_and(|token| matches!(token.token, Token::CommentLine(_)));
        // Without the line break, whatever follows would become part of that comment.
        let start = if follows_line_comment && !ends_line {
            member.start
        } else {
            self.space_before(member.start).start
        };

        let comma = own_comma.or_else(|| self.comma_after(members.get(index.checked_sub(1)?)?.end));
        let mut cuts: Vec<_> = comma.into_iter().chain(std::iter::once(start..member.end)).collect();
        cuts.sort_by_key(|cut| cut.start);
        cuts.into_iter().rev().fold(self.text.to_owned(), |text, cut| splice(&text, cut, ""))
    }

    /// Whether there is a comment inside `container` but outside its members.
    fn has_own_comment(&self, container: &Node) -> bool {
        let members = members(container);
        let mut comments =
            self.tokens.iter().filter(|token| is_comment(token)).map(|token| token.range.start);
        comments.any(|at| span(container).contains(&at) && !members.iter().any(|member| member.contains(&at)))
    }

    fn comma_after(&self, position: usize) -> Option<Range<usize>> {
        let next = self.tokens.iter().find(|token| token.range.start >= position && !is_comment(token))?;
        matches!(next.token, Token::Comma).then_some(next.range.start..next.range.end)
    }

    fn space_before(&self, position: usize) -> Range<usize> {
        self.text[..position].trim_end().len()..position
    }

    /// The indentation of the line that `position` is on.
    fn indent_at(&self, position: usize) -> &str {
        let line = self.text[..position].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn indent_unit(&self) -> &str {
        let first = self.root.as_ref().and_then(|root| members(root).into_iter().next());
        first.map(|first| self.indent_at(first.start)).filter(|indent| !indent.is_empty()).unwrap_or("  ")
    }

    fn fault(&self, node: &Node, cause: &str) -> Fault {
        Fault::at(self.text.as_bytes(), node.start(), cause)
    }
}

/// JavaScript writes half of an emoji as an escape such as `\ud83d`, and reads it back, but the parser refuses
/// it. It gets a text with another escape in that place, so all positions hold for the real one.
fn mask_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut masked = Cow::Borrowed(text);
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => next = at + 12,
            (Some(0xd800..=0xdfff), _) => masked.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    masked
}

/// Of a repeated key the last counts, as it does for the assistants.
fn child<'n, 'a>(node: &'n Node<'a>, step: Step) -> Option<(usize, &'n Node<'a>)> {
    match (node, step) {
        (Node::Object(ast::Object { properties, .. }), Step::Key(key)) => {
            let index = properties.iter().rposition(|property| property.name.as_str() == key)?;
            Some((index, &properties[index].value))
        }
        (Node::Array(array), Step::Index(index)) => Some((index, array.elements.get(index)?)),
        _ => None,
    }
}

fn members(container: &Node) -> Vec<Range<usize>> {
    match container {
        Node::Object(object) => object.properties.iter().map(span).collect(),
        Node::Array(array) => array.elements.iter().map(span).collect(),
        _ => Vec::new(),
    }
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn is_comment(token: &TokenAndRange) -> bool {
    matches!(token.token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn splice(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

fn pretty(value: &Value, indent: &str) -> String {
    let mut bytes = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    value
        .serialize(&mut Serializer::with_formatter(&mut bytes, formatter))
        .expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}
