//! Takes apart what a person types. Only quotation marks and a final star are syntax.

use unicode_normalization::UnicodeNormalization;

use crate::amounts::{SEPARATORS, values};
use crate::forms::{possible_figures, possible_stems, starts_of_tails};
use crate::words::{Word, folded, parted, words};

const MOST_BYTES: usize = 2000;
const MOST_WISHES: usize = 96;
/// They are in nearly every English passage or question, and say nothing of what is wanted.
const FILLERS: &str = "a about an and are as at be been by did do does for from had has have he her his how i in is it its me my of on \
                       or our s she that the their there they this to was we were what when where which who why with you your";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Need {
    /// A quoted phrase or a prefix.
    Always,
    /// Unless no passage has them all.
    #[default]
    IfPossible,
    /// It only adds to the score.
    Never,
}

/// One thing that is asked for, with all the ways in which a passage can have it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wish {
    pub need: Need,
    /// Runs of words, as the index spells them.
    pub exact: Vec<Vec<String>>,
    pub prefix: Option<String>,
    pub stems: Vec<String>,
    pub starts_of_tails: Vec<String>,
    /// Other single words that will do: it run together with its neighbour, or the commonest with its prefix.
    pub longer: Vec<String>,
    /// If it is one word, which may be misspelt.
    pub word: Option<Word>,
    /// What is looked for as well, because it may be.
    pub instead: Vec<Wish>,
}

impl Wish {
    pub fn for_word(word: &Word) -> Self {
        Self {
            exact: word.spellings().map(|spelling| vec![spelling]).collect(),
            stems: possible_stems(word),
            word: Some(word.clone()),
            ..Self::default()
        }
    }

    pub fn for_run(run: &[Word], need: Need) -> Self {
        // By its pair, a character is tied to the next with no comma between them.
        let spelt = |(index, word): (usize, &Word)| {
            let pair =
                run.get(index + 1).filter(|_| word.is_unspaced).and_then(|next| word.paired_with(next));
            pair.unwrap_or_else(|| folded(&word.text))
        };
        Self { need, exact: vec![run.iter().enumerate().map(spelt).collect()], ..Self::default() }
    }

    /// Such as "INV-2041" and "1,250.00". Its digits stay as they are, but what parts them may differ.
    fn for_figure(run: &[Word]) -> Self {
        let mut wish = Self::for_run(run, Need::IfPossible);
        match run {
            [only] => {
                wish.stems = possible_figures(only);
                wish.longer = values(&only.text);
                let parts = words(&parted(&only.text.replace(SEPARATORS, " ")));
                // A day and month such as "15.03" is in a date, but "1,250" is not 1 and 250.
                let may_be_parted = parts.len() > 1
                    && (wish.longer.is_empty() || only.text.len() == 5 && parts[0].text.len() == 2);
                wish.exact.extend(
                    may_be_parted.then(|| Self::for_run(&parts, Need::Never).exact).into_iter().flatten(),
                );
            }
            // A date, with its year at the other end.
            [first, month, last]
                if run.iter().all(Word::is_digits)
                    && month.text.len() == 2
                    && matches!([first.text.len(), last.text.len()], [2, 4] | [4, 2]) =>
            {
                wish.exact.push([last, month, first].map(|part| part.text.clone()).into());
            }
            _ if run.iter().all(Word::is_digits) => {}
            _ => wish.longer = vec![run.iter().map(|word| folded(&word.text)).collect()],
        }
        wish
    }
}

#[derive(Debug, Default)]
pub(crate) struct Query {
    pub wishes: Vec<Wish>,
    /// All the words outside quotation marks, if there are several: the best kind of match.
    pub in_order: Option<Wish>,
    /// It was too long, and its end is left out.
    pub is_shortened: bool,
}

impl Query {
    pub fn parse(text: &str, is_typing: bool) -> Self {
        let mut is_shortened = text.len() > MOST_BYTES;
        let text: String = text[..text.floor_char_boundary(MOST_BYTES)].nfc().collect();
        let stretches: Vec<_> = text.split(['"', '“', '”', '„', '«', '»']).collect();
        let (mut wishes, mut loose) = (Vec::new(), Vec::new());
        for (index, stretch) in stretches.iter().enumerate() {
            // A quote that is never closed quotes nothing.
            if index % 2 == 1 && index + 1 < stretches.len() {
                let run = words(stretch);
                wishes.extend((!run.is_empty()).then(|| Wish::for_run(&run, Need::Always)));
                continue;
            }
            for typed in stretch.split_whitespace() {
                let mut run = words(typed);
                let start = run.pop_if(|last| typed.ends_with('*') && !last.is_unspaced);
                wishes.extend(run.chunk_by(|a, b| a.is_unspaced == b.is_unspaced).flat_map(wishes_for));
                wishes.extend(start.map(|start| Wish {
                    need: Need::Always,
                    prefix: Some(folded(&start.text)),
                    ..Wish::default()
                }));
                loose.extend(run);
            }
        }
        if let Some(last) = wishes.last_mut().filter(|_| is_typing && text.ends_with(char::is_alphabetic)) {
            last.prefix = last.word.as_ref().map(|word| folded(&word.text));
        }
        is_shortened |= wishes.len() > MOST_WISHES;
        wishes.truncate(MOST_WISHES);
        for pair in loose.windows(2).filter(|pair| pair.iter().all(Word::is_plain)) {
            let is_part = |wish: &&mut Wish| {
                pair.iter().any(|part| wish.word.as_ref().is_some_and(|word| word.text == part.text))
            };
            wishes.iter_mut().filter(is_part).for_each(|wish| wish.longer.push(pair[0].joined_to(&pair[1])));
        }
        let is_filler = |wish: &Wish| {
            wish.word.as_ref().is_some_and(|word| FILLERS.split(' ').any(|filler| word.text == filler))
        };
        if !wishes.iter().all(is_filler) {
            wishes.retain(|wish| !is_filler(wish));
        }
        Self {
            wishes,
            is_shortened,
            in_order: (2..MOST_WISHES).contains(&loose.len()).then(|| Wish::for_run(&loose, Need::Never)),
        }
    }
}

/// For words that were typed without a space, all in scripts with spaces or all in others.
fn wishes_for(run: &[Word]) -> Vec<Wish> {
    if run.iter().all(Word::is_plain) {
        return run
            .iter()
            .map(|word| Wish { starts_of_tails: starts_of_tails(word), ..Wish::for_word(word) })
            .collect();
    }
    if !run[0].is_unspaced {
        return vec![Wish::for_figure(run)];
    }
    let pairs = run.windows(2).filter_map(|pair| pair[0].paired_with(&pair[1]));
    let mut wishes: Vec<_> = pairs.map(|pair| Wish { exact: vec![vec![pair]], ..Wish::default() }).collect();
    let need = if wishes.is_empty() { Need::IfPossible } else { Need::Never };
    wishes.extend(run.chunks(1).map(|character| Wish::for_run(character, need)));
    wishes
}
