//! Draws a page, for scans and figures that an assistant has to look at.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::{DynamicImage, RgbImage, RgbaImage};

use super::file::File;
use crate::picture::{self, Adjustment, Encoding, MAX_SIDE, Picture};
use crate::{Error, Format, Selection, error, format};

const DOTS_A_POINT: f32 = 150.0 / 72.0;
const MAX_EXPORTED_SIDE: f32 = 8000.0;
const MAX_EXPORTED_PAGES: usize = 500;

/// A picture of one page, counted from 1, of at most 1568 pixels a side and 700 KB.
pub fn render_page(pdf: &[u8], page: u32, password: Option<&str>) -> Result<Picture, Error> {
    if format::detect(pdf, Some(Format::Pdf))? != Format::Pdf {
        return Err(Error::bad_selection(
            "Only the pages of a PDF can be shown as pictures. Read this file as text.",
        ));
    }
    let file = File::open(pdf, password)?;
    Selection::Pages(vec![(page, page)]).pages(file.page_count(), "page")?;
    picture::fit(draw(&file, page, |side| MAX_SIDE as f32 / side)?, true)
}

/// Each chosen page with its number, at 150 dots an inch or as large as `max_side`.
pub fn export_pages(
    pdf: &[u8],
    password: Option<&str>,
    adjustment: &Adjustment,
    encoding: Encoding,
) -> Result<Vec<(u32, Picture)>, Error> {
    let file = File::open(pdf, password)?;
    let pages = adjustment.pages.pages_as_listed(file.page_count())?;
    if pages.len() > MAX_EXPORTED_PAGES {
        return Err(Error::bad_selection(format!(
            "At most {MAX_EXPORTED_PAGES} pages become pictures at a time. Give `pages`."
        )));
    }
    let scale = |side: f32| {
        adjustment.max_side.map_or(side * DOTS_A_POINT, |most| most as f32).min(MAX_EXPORTED_SIDE) / side
    };
    let export = |page| Ok((page, picture::encoded(draw(&file, page, scale)?, adjustment, encoding)?));
    pages.into_iter().map(export).collect()
}

/// Large enough for small print to be recognised.
pub fn draw_to_read(pdf: &[u8], page: u32, password: Option<&str>) -> Result<RgbImage, Error> {
    const SIDE: f32 = 2600.0;
    Ok(draw(&File::open(pdf, password)?, page, |side| SIDE / side)?.into_rgb8())
}

/// `scale` gets the page's longer side, in points.
fn draw(file: &File, page: u32, scale: impl Fn(f32) -> f32) -> Result<DynamicImage, Error> {
    let draw = || {
        let page = file.page(page)?;
        let (width, height) = page.render_dimensions();
        let scale = scale(width.max(height));
        let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let pixels = hayro::render(
            page,
            &RenderCache::new(),
            &InterpreterSettings::default(),
            &RenderSettings::default(),
            &size,
        );
        RgbaImage::from_raw(pixels.width().into(), pixels.height().into(), pixels.data_as_u8_slice().to_vec())
    };
    let image = error::survive(draw).flatten().ok_or_else(|| Error::damaged(Format::Pdf))?;
    Ok(DynamicImage::from(image).into_rgb8().into())
}
