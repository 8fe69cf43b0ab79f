//! The other forms under which a word is found: its stem, the tails of a compound, and a number's value.
//!
//! A stem is filed under its language, as "de:haus". A passage's language is detected, but a query is too short
//! for that, so its words are stemmed in every language.

use std::ops::Range;

use frostem::{Algorithm, Stemmer};
use whatlang::{Detector, Lang, Script};

use crate::amounts::values;
use crate::words::{Word, folded};

/// Those in Latin letters. The first [`COMMONEST`] are tried on a text that is too short to tell.
const LANGUAGES: [(Lang, Algorithm); 16] = [
    (Lang::Eng, Algorithm::English),
    (Lang::Deu, Algorithm::German),
    (Lang::Fra, Algorithm::French),
    (Lang::Spa, Algorithm::Spanish),
    (Lang::Ita, Algorithm::Italian),
    (Lang::Por, Algorithm::Portuguese),
    (Lang::Nld, Algorithm::Dutch),
    (Lang::Pol, Algorithm::Polish),
    (Lang::Swe, Algorithm::Swedish),
    (Lang::Tur, Algorithm::Turkish),
    (Lang::Ces, Algorithm::Czech),
    (Lang::Dan, Algorithm::Danish),
    (Lang::Fin, Algorithm::Finnish),
    (Lang::Hun, Algorithm::Hungarian),
    (Lang::Nob, Algorithm::Norwegian),
    (Lang::Ron, Algorithm::Romanian),
];
const COMMONEST: usize = 10;
const COMPOUNDING: [Lang; 7] = [Lang::Deu, Lang::Nld, Lang::Swe, Lang::Dan, Lang::Nob, Lang::Fin, Lang::Hun];
const SHORT_BYTES: usize = 200;
const SAMPLE_BYTES: usize = 500;
/// In letters. Shorter stems and parts of compounds belong to too many words.
const LEAST_PART: usize = 4;
const LEAST_HEAD: usize = 3;

/// How the words of one text are treated.
pub(crate) struct Language {
    main: (Lang, Algorithm),
    /// If it is in doubt, with the shortest stem that is trusted in each.
    others: Vec<((Lang, Algorithm), usize)>,
    least_compound: usize,
}

impl Language {
    pub fn of(words: &[Word]) -> Self {
        let mut sample = String::new();
        for word in words.iter().filter(|word| word.is_plain() && own_language(word).is_none()) {
            if sample.len() < SAMPLE_BYTES {
                sample.extend([&word.text, " "]);
            }
        }
        let detected =
            Detector::with_allowlist(LANGUAGES.map(|(language, _)| language).to_vec()).detect(&sample);
        let guess = detected.as_ref().map_or(Lang::Eng, whatlang::Info::lang);
        let guessed = LANGUAGES.into_iter().find(|(language, _)| *language == guess).unwrap_or(LANGUAGES[0]);
        let is_short = sample.len() < SHORT_BYTES;
        let is_sure = !is_short && detected.is_some_and(|detected| detected.is_reliable());
        let tried = if is_short { COMMONEST } else { 0 };
        let others = LANGUAGES.into_iter().enumerate().skip(1);
        Self {
            main: if is_sure { guessed } else { LANGUAGES[0] },
            others: others
                .filter(|&(index, other)| !is_sure && (index < tried || other == guessed))
                .map(|(_, other)| (other, LEAST_PART - usize::from(other == guessed)))
                .collect(),
            least_compound: match (COMPOUNDING.contains(&guess), is_sure) {
                (true, true) => 8,
                (true, false) => 10,
                (false, false) => 12,
                (false, true) => usize::MAX,
            },
        }
    }

    pub fn stems(&self, word: &Word) -> Vec<String> {
        match own_language(word) {
            _ if word.is_unspaced => Vec::new(),
            _ if !word.is_plain() => of_figure(word),
            Some(own) => Vec::from_iter(stem(word, own, 1)),
            None => {
                let others = self.others.iter().filter_map(|&(other, least)| stem(word, other, least));
                stem(word, self.main, 1).into_iter().chain(others).collect()
            }
        }
    }

    /// A compound, and all that is left of it without its first letters. Any part of it starts one of these.
    pub fn tails(&self, word: &Word) -> Vec<String> {
        if word.text.len() < self.least_compound || !word.is_plain() {
            return Vec::new();
        }
        let of = |spelling: String| {
            let starts = (LEAST_HEAD..=spelling.len().saturating_sub(LEAST_PART)).chain([0]);
            Vec::from_iter(starts.map(|start| format!("+{}", &spelling[start..])))
        };
        word.spellings().filter(|spelling| spelling.is_ascii()).flat_map(of).collect()
    }
}

/// An amount by its value, and by its whole part; a reference such as "RE20230099" by its digits.
fn of_figure(word: &Word) -> Vec<String> {
    let amounts = values(&word.text);
    let runs = word
        .text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|run| (LEAST_PART..word.text.len()).contains(&run.len()));
    let whole = amounts.first().and_then(|value| value.split_once('.')).map(|(whole, _)| whole);
    let parts = runs.filter(|_| amounts.is_empty()).chain(whole.filter(|whole| whole.len() >= LEAST_HEAD));
    amounts.iter().map(|value| format!("#{value}")).chain(parts.map(|part| format!("~{part}"))).collect()
}

/// Those under which a passage may have this number or reference.
pub(crate) fn possible_figures(word: &Word) -> Vec<String> {
    match &values(&word.text)[..] {
        [] => vec![format!("#{}", word.text), format!("~{}", word.text)],
        values => values.iter().map(|value| format!("#{value}")).collect(),
    }
}

/// Telephone numbers, accounts and amounts that are written in groups, each with where it stands.
pub(crate) fn grouped_figures(words: &[Word]) -> impl Iterator<Item = (Range<usize>, String)> {
    let is_group =
        |word: &Word| word.text.contains(|c: char| c.is_ascii_digit()) && !word.text.contains(['.', ',']);
    let runs = words.chunk_by(move |a, b| b.at.start == a.at.end + 1 && is_group(a) && is_group(b));
    let joined = |run: &[Word]| {
        (
            run[0].at.start..run[run.len() - 1].at.end,
            run.iter().fold("~".to_owned(), |all, word| all + &word.text),
        )
    };
    // "7 346,80" may as well be two numbers, so it is found as either.
    let spaced = words.windows(2).filter(|pair| pair[0].is_digits() && pair[1].follows_a_space);
    let amount = |pair: &[Word]| {
        let value = pair[1]
            .text
            .contains(['.', ','])
            .then(|| values(&format!("{}'{}", pair[0].text, pair[1].text)))?
            .pop()?;
        Some((pair[0].at.start..pair[1].at.end, format!("#{value}")))
    };
    runs.filter(|run| run.len() > 1)
        .map(joined)
        .filter(|(_, form)| (8..40).contains(&form.len()))
        .chain(spaced.filter_map(amount))
}

/// Its stem in each language that it could be in.
pub(crate) fn possible_stems(word: &Word) -> Vec<String> {
    let languages = own_language(word).map_or(LANGUAGES.to_vec(), |own| vec![own]);
    languages.into_iter().filter_map(|language| stem(word, language, 1)).collect()
}

/// How the tails start that hold this word. It may lose a short ending, as "Miete" does in "Mietvertrag".
pub(crate) fn starts_of_tails(word: &Word) -> Vec<String> {
    let without_ending = |spelling: String| {
        let stem = Stemmer::new(Algorithm::German).stem(&spelling).len();
        format!("+{}", &spelling[..stem.max(spelling.len() - 2).clamp(LEAST_PART, spelling.len())])
    };
    word.spellings()
        .filter(|spelling| spelling.is_ascii() && spelling.len() >= LEAST_PART)
        .map(without_ending)
        .collect()
}

/// For alphabets that have only one stemmer.
fn own_language(word: &Word) -> Option<(Lang, Algorithm)> {
    match (!word.text.is_ascii()).then(|| whatlang::detect_script(&word.text))?? {
        Script::Cyrillic => Some((Lang::Rus, Algorithm::Russian)),
        Script::Greek => Some((Lang::Ell, Algorithm::Greek)),
        Script::Arabic => Some((Lang::Ara, Algorithm::Arabic)),
        _ => None,
    }
}

fn stem(word: &Word, (language, algorithm): (Lang, Algorithm), least: usize) -> Option<String> {
    let stem = folded(&Stemmer::new(algorithm).stem(&word.text));
    (stem.len() >= least).then(|| [language.code(), ":", &stem].concat())
}
