//! Spells one line.

use std::borrow::Cow;

use image::RgbImage;
use image::imageops::{FilterType, interpolate_bilinear, resize};
use porchlight_convert::scan::Line;
use rten::Model;
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use yaml_rust2::YamlLoader;

use crate::{Broken, Network};

/// The model reads a strip of this height.
const HEIGHT: usize = 48;
const MOST_WIDTH: usize = 3200;
/// Blank columns after the strip, without which the model can drop the last letter.
const PADDING: usize = 16;
/// Time goes with a strip's width, and prose reads as well with this many columns to a letter as with its natural twenty.
const NARROW_LETTER: f32 = 12.0;
/// With fewer, letters may have been dropped.
const NARROWEST_LETTER: f32 = 10.5;

pub struct Recogniser<'a> {
    network: Network,
    /// By the model's numbers, where 0 is no letter.
    letters: Vec<&'a str>,
    picture: Cow<'a, RgbImage>,
    scale: f32,
    /// How much the last line could have been narrowed, if it was prose.
    narrowing: Option<f32>,
}

pub struct Spelled {
    pub text: String,
    pub confidence: f32,
}

impl Spelled {
    /// Sure, in Latin letters, and with no figure: a narrow strip can lose one of two like digits.
    fn is_prose(&self) -> bool {
        let is_plain = |letter: char| !letter.is_numeric() && (letter < 'ɐ' || !letter.is_alphabetic());
        self.confidence >= 0.97 && self.text.chars().all(is_plain)
    }

    fn letters(&self) -> f32 {
        self.text.chars().count() as f32
    }
}

impl<'a> Recogniser<'a> {
    pub fn new(network: Network, alphabet: &'a str, picture: &'a RgbImage, lines: &[Line]) -> Self {
        let mut heights: Vec<f32> = lines.iter().map(|line| line.height).collect();
        heights.sort_by(f32::total_cmp);
        // Picking pixels out of a far larger picture would miss thin strokes.
        let scale =
            Some(HEIGHT as f32 / heights[heights.len() / 2]).filter(|scale| *scale < 0.6).unwrap_or(1.0);
        let scaled = |side: u32| ((side as f32 * scale) as u32).max(1);
        let picture = match scale < 1.0 {
            true => Cow::Owned(resize(
                picture,
                scaled(picture.width()),
                scaled(picture.height()),
                FilterType::Triangle,
            )),
            false => Cow::Borrowed(picture),
        };
        Self {
            network,
            letters: [""].into_iter().chain(alphabet.split('\n')).chain([" "]).collect(),
            picture,
            scale,
            narrowing: None,
        }
    }

    /// A line that follows prose is tried in a narrow strip first.
    pub fn spell_next(&mut self, line: &Line) -> Result<Spelled, Broken> {
        let width = natural_width(line);
        let narrow =
            self.narrowing.map(|narrowing| narrowing * width).filter(|_| line.width > 10.0 * line.height);
        let quick = narrow.map(|narrow| self.spell_at(line, narrow)).transpose()?;
        let is_sound =
            |quick: &Spelled| quick.is_prose() && narrow >= Some(NARROWEST_LETTER * quick.letters());
        let spelled = quick.filter(is_sound).map_or_else(|| self.spell(line), Ok)?;
        self.narrowing = Some((NARROW_LETTER * spelled.letters() / width).max(0.5))
            .filter(|narrowing| *narrowing < 0.85 && spelled.is_prose());
        Ok(spelled)
    }

    pub fn spell(&self, line: &Line) -> Result<Spelled, Broken> {
        self.spell_at(line, natural_width(line))
    }

    fn spell_at(&self, line: &Line, width: f32) -> Result<Spelled, Broken> {
        let scores = self.network.run(self.strip(line, (width as usize).clamp(8, MOST_WIDTH)))?;
        if scores.shape().last() != Some(&self.letters.len()) {
            return Err(Broken);
        }
        let (mut text, mut sureness, mut last) = (String::new(), Vec::new(), 0);
        for step in scores.into_data().chunks(self.letters.len()) {
            // The scores add up to 1, so one over a half is the best, and it is nearly always an early one.
            let best = || step.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
            let (letter, &score) =
                step.iter().enumerate().find(|(_, score)| **score > 0.5).or_else(best).ok_or(Broken)?;
            // A letter that is wider than one step is given again.
            if letter != 0 && letter != last {
                text += self.letters[letter];
                sureness.push(score);
            }
            last = letter;
        }
        Ok(Spelled {
            text: text.trim().to_owned(),
            confidence: sureness.iter().sum::<f32>() / sureness.len().max(1) as f32,
        })
    }

    fn strip(&self, line: &Line, width: usize) -> NdTensor<f32, 4> {
        let mut strip = NdTensor::zeros([1, 3, HEIGHT, (width + PADDING).next_multiple_of(8)]);
        let [right, bottom] = [self.picture.width(), self.picture.height()].map(|side| side as f32 - 1.0);
        for (row, column) in (0..HEIGHT).flat_map(|row| (0..width).map(move |column| (row, column))) {
            let [x, y] = line
                .point((column as f32 + 0.5) / width as f32, (row as f32 + 0.5) / HEIGHT as f32)
                .map(|place| place * self.scale - 0.5);
            let pixel = interpolate_bilinear(&*self.picture, x.clamp(0.0, right), y.clamp(0.0, bottom));
            for (colour, value) in pixel.into_iter().flat_map(|pixel| pixel.0.into_iter().rev().enumerate()) {
                strip[[0, colour, row, column]] = f32::from(value) / 127.5 - 1.0;
            }
        }
        strip
    }
}

fn natural_width(line: &Line) -> f32 {
    HEIGHT as f32 * line.width / line.height
}

/// From the makers' `inference.yml`, a letter to a line.
pub fn alphabet_in_settings(settings: &str) -> Option<String> {
    let settings = YamlLoader::load_from_str(settings).ok()?;
    let letters = settings.first()?["PostProcess"]["character_dict"].as_vec()?;
    Some(letters.iter().map(|letter| letter.as_str()).collect::<Option<Vec<_>>>()?.join("\n"))
}

/// From a recogniser that carries its own.
pub fn alphabet_in_model(model: Vec<u8>) -> Option<String> {
    Some(Model::load(model).ok()?.metadata().get("character")?.trim_end_matches('\n').to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_alphabet_is_read_from_the_settings_with_its_quoted_and_wide_signs() {
        let settings = "PostProcess:\n  name: CTCLabelDecode\n  character_dict:\n  - '!'\n  - ''''\n  - '0'\n  - n\n  - \u{3000}\n";
        assert_eq!(super::alphabet_in_settings(settings).unwrap(), "!\n'\n0\nn\n\u{3000}");
    }
}
