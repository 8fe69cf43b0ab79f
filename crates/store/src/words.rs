//! What the person types into the search field of a list.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// They match in any order and letter case, with or without accents.
pub struct Words(Vec<String>);

impl Words {
    pub fn typed(text: &str) -> Self {
        Self(plain(text).split_whitespace().map(str::to_owned).collect())
    }

    pub fn are_in(&self, text: &str) -> bool {
        self.0.is_empty() || self.count_in(text) == self.0.len()
    }

    pub fn count_in(&self, text: &str) -> usize {
        let text = plain(text);
        self.0.iter().filter(|word| text.contains(*word)).count()
    }
}

fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // These letters carry their stroke in themselves, so decomposing leaves it on.
    let unstroked = |letter| match letter {
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        'ı' => 'i',
        'ς' => 'σ',
        other => other,
    };
    let letters = text.nfkd().filter(|&letter| !is_combining_mark(letter)).flat_map(char::to_lowercase);
    letters.map(unstroked).collect::<String>().replace('ß', "ss")
}
