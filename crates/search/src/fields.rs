//! What the index holds of a passage.

use std::sync::Arc;

use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STRING, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::tokenizer::{PreTokenizedStream, PreTokenizedString, Token, Tokenizer, TokenizerManager};

use crate::forms::{Language, grouped_figures};
use crate::words::{Word, parted, words};

/// In the order of [`schema`].
pub(crate) const ID: Field = Field::from_field_id(0);
pub(crate) const MODIFIED: Field = Field::from_field_id(1);
pub(crate) const EXTENSION: Field = Field::from_field_id(2);
/// The file's path, and that of each folder above it.
pub(crate) const WITHIN: Field = Field::from_field_id(3);
pub(crate) const NAME: Field = Field::from_field_id(4);
pub(crate) const BODY: Field = Field::from_field_id(5);
/// Stems, tails and values, of both name and body.
pub(crate) const FORMS: Field = Field::from_field_id(6);

pub(crate) fn schema() -> Schema {
    let mut schema = Schema::builder();
    schema.add_i64_field("id", INDEXED | FAST);
    schema.add_i64_field("modified", FAST);
    schema.add_text_field("extension", STRING);
    schema.add_text_field("within", STRING);
    let positions = IndexRecordOption::WithFreqsAndPositions;
    for (name, kept) in [("name", positions), ("body", positions), ("forms", IndexRecordOption::WithFreqs)] {
        let indexing = TextFieldIndexing::default().set_tokenizer(name).set_index_option(kept);
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing));
    }
    schema.build()
}

pub(crate) fn tokenizers() -> TokenizerManager {
    let tokenizers = TokenizerManager::default();
    tokenizers.register("name", Cutter(Arc::new(name_tokens)));
    tokenizers.register("body", Cutter(Arc::new(|text| spelt(&words(text)))));
    tokenizers.register("forms", Cutter(Arc::new(form_tokens)));
    tokenizers
}

type Cut = dyn Fn(&str) -> Vec<Token> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Cutter(pub Arc<Cut>);

impl Tokenizer for Cutter {
    type TokenStream<'a> = PreTokenizedStream;

    fn token_stream(&mut self, text: &str) -> PreTokenizedStream {
        PreTokenizedString { text: String::new(), tokens: self.0(text) }.into()
    }
}

fn token(position: usize, text: String) -> Token {
    Token { position, text, ..Token::default() }
}

fn spelt(words: &[Word]) -> Vec<Token> {
    let each = words.iter().enumerate().flat_map(|(position, word)| {
        let pair = words.get(position + 1).and_then(|next| word.paired_with(next));
        word.spellings().chain(pair).map(move |text| token(position, text))
    });
    each.collect()
}

/// Its words apart, and also run together: as they stand, and each with the next.
fn name_tokens(name: &str) -> Vec<Token> {
    let parts = words(&parted(name));
    let mut together: Vec<String> = words(name).iter().flat_map(Word::spellings).collect();
    together
        .extend(parts.windows(2).filter(|pair| pair[0].is_plain()).map(|pair| pair[0].joined_to(&pair[1])));
    let mut tokens = spelt(&parts);
    for text in together {
        if tokens.iter().all(|token| token.text != text) {
            // Apart from each other, so that they make no phrase.
            tokens.push(token(2 * tokens.len() + 1, text));
        }
    }
    tokens
}

fn form_tokens(text: &str) -> Vec<Token> {
    let words = words(text);
    let language = Language::of(&words);
    let forms = words.iter().flat_map(|word| language.stems(word).into_iter().chain(language.tails(word)));
    forms.chain(grouped_figures(&words).map(|(_, form)| form)).map(|form| token(0, form)).collect()
}
