//! Draws a page, for scans and figures that an assistant has to look at.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbaImage;

use super::file::File;
use crate::picture::{self, MAX_SIDE, Picture};
use crate::{Error, Format, Selection, error, format};

/// A picture of one page, counted from 1, of at most 1568 pixels a side and 700 KB.
pub fn render_page(pdf: &[u8], page: u32, password: Option<&str>) -> Result<Picture, Error> {
    if format::detect(pdf, Some(Format::Pdf))? != Format::Pdf {
        return Err(Error::bad_selection(
            "Only the pages of a PDF can be shown as pictures. Read this file as text.",
        ));
    }
    let file = File::open(pdf, password)?;
    Selection::Pages(vec![(page, page)]).pages(file.page_count(), "page")?;
    let draw = || {
        let page = file.page(page)?;
        let (width, height) = page.render_dimensions();
        let scale = MAX_SIDE as f32 / width.max(height);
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
    picture::fit(image::DynamicImage::from(image).into_rgb8().into(), true)
}
