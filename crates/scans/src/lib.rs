//! Pixels in, lines of text and their places out, by the PP-OCRv6 models.
//!
//! Start at [`read`]. One model finds the lines (`detection`), and another spells each (`recognition`).

mod detection;
mod recognition;

use std::sync::Arc;

use image::RgbImage;
use porchlight_convert::scan::{Doubt, Line, Scan, UNREAD};
use recognition::{Recogniser, Spelled};
pub use recognition::{alphabet_in_model, alphabet_in_settings};
use rten::{Model, RunOptions, ThreadPool};
use rten_tensor::{NdTensor, Tensor};

/// Smaller pictures are icons.
const LEAST_SIDE: u32 = 24;
/// So many of the longest lines are read both ways up, to see which way the page lies.
const TELLING_LINES: usize = 4;
/// A box up to so many times as wide as it is high may hold a single word.
const WORD_ROOM: f32 = 4.0;

/// A model is damaged.
#[derive(Debug)]
pub struct Broken;

pub trait Models {
    fn detector(&self) -> Result<Vec<u8>, Broken>;
    /// Asked for only if there is text. With its alphabet, a letter to a line.
    fn recogniser(&self) -> Result<(Vec<u8>, String), Broken>;
}

pub fn read(picture: &RgbImage, models: &dyn Models, on_one_core: bool) -> Result<Scan, Broken> {
    let blank = Scan { size: [picture.width() as f32, picture.height() as f32], ..Scan::default() };
    if picture.width().min(picture.height()) < LEAST_SIDE {
        return Ok(blank);
    }
    let threads = on_one_core.then(|| Arc::new(ThreadPool::with_num_threads(1)));
    let detector = Network::new(models.detector()?, threads.clone())?;
    let mut lines = detection::lines(picture, &detector)?;
    drop(detector);
    if lines.is_empty() {
        return Ok(blank);
    }
    lines.sort_by(|a, b| (b.width / b.height).total_cmp(&(a.width / a.height)));

    let (model, alphabet) = models.recogniser()?;
    let mut recogniser = Recogniser::new(Network::new(model, threads)?, &alphabet, picture, &lines);
    if lies_upside_down(&lines, &recogniser)? {
        lines = lines.iter().map(Line::upside_down).collect();
    }

    let (mut read, mut all_room, mut unread_room) = (Vec::new(), 0.0, 0.0);
    for line in lines {
        let (Spelled { text, confidence }, room) = (recogniser.spell_next(&line)?, line.width / line.height);
        let letters = text.chars().filter(|letter| *letter != ' ').count() as f32;
        // Of letters that it does not know, the model gives few, or only the commas between them, and is sure of those.
        let is_read = if room > WORD_ROOM {
            letters > 0.5 * room && confidence >= 0.7
        } else {
            letters > 0.0 && confidence >= 0.6
        };
        // It knows the Greek letters of formulas, which are too few to spell with.
        let is_read = is_read && text.chars().filter(|letter| ('Α'..='ω').contains(letter)).count() < 3;
        if room > WORD_ROOM {
            all_room += room;
            unread_room += if is_read { 0.0 } else { room };
        }
        let text = if is_read { text } else { UNREAD.to_owned() };
        read.extend((is_read || room > WORD_ROOM).then_some(Line { text, ..line }));
    }
    let doubt = match unread_room / f32::max(all_room, 1.0) {
        // Such as a fence in a photo.
        _ if unread_room < 2.0 * WORD_ROOM => None,
        0.5.. => Some(Doubt::Illegible),
        0.05.. => Some(Doubt::Gaps),
        _ => None,
    };
    read.retain(|line| doubt.map_or(line.text != UNREAD, |doubt| doubt == Doubt::Gaps));
    Ok(Scan { lines: read, doubt, ..blank })
}

/// By the first of `lines`, which are the longest.
fn lies_upside_down(lines: &[Line], recogniser: &Recogniser) -> Result<bool, Broken> {
    let sureness = |count: usize, turn: fn(&Line) -> Line| -> Result<f32, Broken> {
        let each = |line| Ok(recogniser.spell(&turn(line).shortened(8.0))?.confidence);
        Ok(lines.iter().take(count).map(each).sum::<Result<f32, _>>()? / lines.len().min(count) as f32)
    };
    Ok(sureness(2, Line::clone)? < 0.97
        && sureness(TELLING_LINES, Line::upside_down)? > sureness(TELLING_LINES, Line::clone)?)
}

struct Network {
    model: Model,
    threads: Option<Arc<ThreadPool>>,
}

impl Network {
    fn new(bytes: Vec<u8>, threads: Option<Arc<ThreadPool>>) -> Result<Self, Broken> {
        Ok(Self { model: Model::load(bytes).map_err(|_| Broken)?, threads })
    }

    fn run(&self, input: NdTensor<f32, 4>) -> Result<Tensor<f32>, Broken> {
        let options = RunOptions::default().with_thread_pool(self.threads.clone());
        self.model.run_one(input.into(), Some(options)).map_err(|_| Broken)?.try_into().map_err(|_| Broken)
    }
}
