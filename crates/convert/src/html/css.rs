//! As much of a page's style sheets as bears on what its text says, on a wide screen.

use std::collections::HashMap;

use cssparser::{ParseError, Parser, Token};
use dom_query::{Matcher, NodeRef};

const PROPERTIES: [&str; 12] = [
    "content",
    "display",
    "visibility",
    "font-size",
    "font-family",
    "font-variant-position",
    "vertical-align",
    "position",
    "top",
    "bottom",
    "text-decoration",
    "text-decoration-line",
];
/// Rules that name no class are tried on every element.
const MAX_GENERAL_RULES: usize = 300;
const MAX_NESTING: usize = 8;

#[derive(Clone)]
struct Declaration {
    property: &'static str,
    /// In lower case, but for the text of `content`.
    value: String,
    is_important: bool,
}

struct Rule {
    matcher: Matcher,
    /// Its specificity, then its place among the rules.
    rank: (u32, usize),
    declarations: Vec<Declaration>,
}

#[derive(Default)]
pub struct StyleSheet {
    /// By a class that an element must have to match.
    by_class: HashMap<String, Vec<Rule>>,
    general: Vec<Rule>,
    count: usize,
}

/// What is declared for one element, from the weakest to the strongest.
pub struct Declared(Vec<Declaration>);

impl Declared {
    pub fn get(&self, property: &str) -> Option<&str> {
        self.0.iter().rfind(|found| found.property == property).map(|found| found.value.as_str())
    }
}

impl StyleSheet {
    pub fn add(&mut self, css: &str) {
        self.add_rules(&mut Parser::new(css), 0);
    }

    pub fn declared(&self, element: NodeRef) -> Declared {
        let classes = element.class().unwrap_or_default();
        let by_class =
            classes.split_ascii_whitespace().filter_map(|class| self.by_class.get(class)).flatten();
        let mut rules: Vec<&Rule> =
            by_class.chain(&self.general).filter(|rule| element.is_match(&rule.matcher)).collect();
        rules.sort_by_key(|rule| rule.rank);
        let own =
            element.attr("style").map(|style| declarations(&mut Parser::new(&style))).unwrap_or_default();
        let mut all: Vec<Declaration> =
            rules.iter().flat_map(|rule| rule.declarations.clone()).chain(own).collect();
        all.sort_by_key(|declaration| declaration.is_important);
        Declared(all)
    }

    fn add_rules(&mut self, parser: &mut Parser, depth: usize) {
        let mut start = parser.position();
        while let (end, Ok(token)) = (parser.position(), parser.next().cloned()) {
            match token {
                Token::CurlyBracketBlock => {
                    let prelude = parser.slice(start..end);
                    inside(parser, |block| self.add_block(prelude, block, depth));
                }
                Token::Semicolon | Token::CDO | Token::CDC => {}
                Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock => {
                    inside(parser, |_| ());
                    continue;
                }
                _ => continue,
            }
            start = parser.position();
        }
    }

    fn add_block(&mut self, prelude: &str, block: &mut Parser, depth: usize) {
        let mut selectors = Parser::new(prelude);
        if let Ok(Token::AtKeyword(_)) = Parser::new(prelude).next() {
            let elsewhere =
                ["print", "max-", "prefers-", "not ", "portrait", "<", "keyframes", "@page", "@font"];
            if depth < MAX_NESTING && !elsewhere.iter().any(|word| prelude.contains(word)) {
                self.add_rules(block, depth + 1);
            }
            return;
        }
        let declarations = declarations(block);
        while !declarations.is_empty() && !selectors.is_exhausted() {
            let (selector, specificity, class) = next_selector(&mut selectors);
            let (selector, declarations) = of_element(selector, &declarations);
            let Some(matcher) = Matcher::new(selector).ok().filter(|_| !declarations.is_empty()) else {
                continue;
            };
            self.count += 1;
            let rule = Rule { matcher, rank: (specificity, self.count), declarations };
            match class {
                Some(class) => self.by_class.entry(class).or_default().push(rule),
                None if self.general.len() < MAX_GENERAL_RULES => self.general.push(rule),
                None => {}
            }
        }
    }
}

/// What a rule adds before or after an element becomes that element's property "before" or "after".
fn of_element<'s>(selector: &'s str, declarations: &[Declaration]) -> (&'s str, Vec<Declaration>) {
    for side in ["before", "after"] {
        if let Some(element) = selector.strip_suffix(side).filter(|element| element.ends_with(':')) {
            let content = declarations.iter().filter(|found| found.property == "content");
            let added = content.map(|found| Declaration { property: side, ..found.clone() });
            return (element.trim_end_matches(':'), added.collect());
        }
    }
    (selector, declarations.to_vec())
}

/// Reads the block that the last token opened.
fn inside<'i>(parser: &mut Parser<'i>, read: impl FnOnce(&mut Parser<'i>)) {
    // What is left unread in the block counts as an error, and is passed over.
    let _ = parser.parse_nested_block(|block| {
        read(block);
        Ok::<(), ParseError<()>>(())
    });
}

/// The selector up to the next comma, its specificity, and a class of the element that it selects.
fn next_selector<'i>(parser: &mut Parser<'i>) -> (&'i str, u32, Option<String>) {
    parser.skip_whitespace();
    let (start, mut specificity, mut class) = (parser.position(), 0, None);
    let mut last = Token::Comma;
    loop {
        let end = parser.position();
        let token = parser.next_including_whitespace().cloned().unwrap_or(Token::Comma);
        let starts_compound = matches!(last, Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~'));
        match (&last, &token) {
            (_, Token::Comma) => return (parser.slice(start..end).trim(), specificity, class),
            _ if starts_compound => class = None,
            (Token::Delim('.'), Token::Ident(name)) => class = Some(name.to_string()),
            _ => {}
        }
        specificity += match (&last, &token) {
            (_, Token::IDHash(_)) => 10_000,
            (Token::Delim('.') | Token::Colon, _) | (_, Token::SquareBracketBlock) => 100,
            (_, Token::Ident(_)) => 1,
            _ => 0,
        };
        if matches!(token, Token::Function(_) | Token::SquareBracketBlock) {
            inside(parser, |_| ());
        }
        last = token;
    }
}

fn declarations(parser: &mut Parser) -> Vec<Declaration> {
    let mut found = Vec::new();
    while !parser.is_exhausted() {
        let start = parser.position();
        while parser.next().is_ok_and(|token| *token != Token::Semicolon) {}
        let Some((name, value)) = parser.slice_from(start).split_once(':') else { continue };
        let name = name.rsplit("*/").next().unwrap_or(name).trim();
        if let Some(property) = PROPERTIES.into_iter().find(|known| known.eq_ignore_ascii_case(name)) {
            let (value, flag) = value.split_once('!').unwrap_or((value.trim_end_matches(';'), ""));
            let value = match property {
                "content" => Parser::new(value).expect_string().map(ToString::to_string).unwrap_or_default(),
                _ => value.trim().to_ascii_lowercase(),
            };
            found.push(Declaration { property, value, is_important: !flag.is_empty() });
        }
    }
    found
}
