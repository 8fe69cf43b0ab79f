//! Finds where the lines of text are, as slanted rectangles.

use std::f32::consts::PI;

use image::RgbImage;
use image::imageops::{FilterType, resize};
use porchlight_convert::scan::Line;
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use crate::{Broken, Network};

/// How many pixels the model looks at: first only to see whether there is any text, and then to place it.
const GLANCE_PIXELS: f32 = 160_000.0;
const LOOK_PIXELS: f32 = 800_000.0;
/// The model's settings, as its makers give them. Colours are blue, green and red.
const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];
const INK: f32 = 0.2;
const LEAST_SCORE: f32 = 0.45;
const GROWTH: f32 = 1.4;
const MOST_LINES: usize = 3000;

/// They all run one way, which may be upside down.
pub fn lines(picture: &RgbImage, detector: &Network) -> Result<Vec<Line>, Broken> {
    let small = resized(picture, LOOK_PIXELS);
    let glance = likelihoods(&resized(&small, GLANCE_PIXELS), detector)?;
    if glance.iter().filter(|likelihood| **likelihood > INK).count() <= 8 {
        return Ok(Vec::new());
    }
    let map = likelihoods(&small, detector)?;
    let [rows, columns] = map.shape();
    let pixel = [picture.width() as f32 / columns as f32, picture.height() as f32 / rows as f32];
    let blobs: Vec<Blob> = blobs(map, pixel).into_iter().take(MOST_LINES).collect();
    let (sine, cosine) =
        blobs.iter().fold((0.0, 0.0), |sum, blob| (sum.0 + blob.lean.0, sum.1 + blob.lean.1));
    let main = f32::atan2(sine, cosine) / 2.0;
    let line = |blob: &Blob| {
        // A short word shows no direction of its own.
        let own = f32::atan2(blob.lean.0, blob.lean.1) / 2.0;
        let own = if (own - main).cos() < 0.0 { own + PI } else { own };
        let aslant = blob.measured(own, pixel);
        let core = if aslant.width > 4.0 * aslant.height { aslant } else { blob.measured(main, pixel) };
        // The model marks only the middle of a line.
        let margin = GROWTH * core.width * core.height / (core.width + core.height);
        (core.width.min(core.height) >= 2.0 * pixel[0]).then_some(Line {
            width: core.width + margin,
            height: core.height + margin,
            ..core
        })
    };
    Ok(blobs.iter().filter_map(line).collect())
}

/// Pixels of ink that touch.
struct Blob {
    points: Vec<[f32; 2]>,
    /// The sine and cosine of twice the angle of its longer side, times how much longer that is.
    lean: (f32, f32),
}

fn blobs(mut map: NdTensor<f32, 2>, pixel: [f32; 2]) -> Vec<Blob> {
    let ([rows, columns], mut blobs) = (map.shape(), Vec::new());
    for start in (0..rows).flat_map(|y| (0..columns).map(move |x| [y, x])) {
        if map[start] <= INK {
            continue;
        }
        let (mut points, mut pending, mut score) = (Vec::new(), vec![start], 0.0);
        while let Some([y, x]) = pending.pop() {
            let Some(likelihood) = map.get_mut([y, x]).filter(|likelihood| **likelihood > INK) else {
                continue;
            };
            score += std::mem::take(likelihood);
            points.push([(x as f32 + 0.5) * pixel[0], (y as f32 + 0.5) * pixel[1]]);
            pending.extend([[y + 1, x], [y.wrapping_sub(1), x], [y, x + 1], [y, x.wrapping_sub(1)]]);
        }
        let count = points.len() as f32;
        let mean = |of: &dyn Fn(&[f32; 2]) -> f32| points.iter().map(of).sum::<f32>() / count;
        let (x, y) = (mean(&|point| point[0]), mean(&|point| point[1]));
        let lean = (
            mean(&|point| 2.0 * (point[0] - x) * (point[1] - y)),
            mean(&|point| (point[0] - x).powi(2) - (point[1] - y).powi(2)),
        );
        blobs.extend((score / count >= LEAST_SCORE).then_some(Blob { points, lean }));
    }
    blobs
}

impl Blob {
    /// The box around it that lies at this angle.
    fn measured(&self, angle: f32, pixel: [f32; 2]) -> Line {
        let (sine, cosine) = angle.sin_cos();
        let reach = |step: [f32; 2]| {
            let places = self.points.iter().map(|[x, y]| x * step[0] + y * step[1]);
            let (least, most) =
                places.fold((f32::MAX, f32::MIN), |(least, most), place| (least.min(place), most.max(place)));
            (least.midpoint(most), most - least + pixel[0] / 2.0)
        };
        let ((along, width), (down, height)) = (reach([cosine, sine]), reach([-sine, cosine]));
        let centre = [along * cosine - down * sine, along * sine + down * cosine];
        Line { text: String::new(), centre, along: [cosine, sine], width, height }
    }
}

/// To about so many pixels, and to sides that the model takes.
fn resized(picture: &RgbImage, pixels: f32) -> RgbImage {
    let scale = (pixels / (picture.width() as f32 * picture.height() as f32)).sqrt().min(1.5);
    let [width, height] = [picture.width(), picture.height()]
        .map(|side| ((side as f32 * scale / 32.0).round() as u32).clamp(1, 128) * 32);
    resize(picture, width, height, FilterType::Triangle)
}

/// For each pixel, how likely it is to be in a line.
fn likelihoods(small: &RgbImage, detector: &Network) -> Result<NdTensor<f32, 2>, Broken> {
    let shape = [small.height() as usize, small.width() as usize];
    let input = NdTensor::from_fn([1, 3, shape[0], shape[1]], |[_, colour, y, x]| {
        (f32::from(small.get_pixel(x as u32, y as u32)[2 - colour]) / 255.0 - MEAN[colour])
            / DEVIATION[colour]
    });
    NdTensor::try_from_data(shape, detector.run(input)?.into_data()).map_err(|_| Broken)
}
