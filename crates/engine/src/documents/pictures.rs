use porchlight_convert::Picture;

use super::MOST_BYTES;
use super::worker::Task;
use crate::read::Opened;
use crate::{Call, Result};

impl Call {
    /// Upright, and of a size and type that every client takes.
    pub(crate) fn fit_picture(&self, opened: &mut Opened) -> Result<Picture> {
        self.picture(opened, |_| Task::FitPicture)
    }

    pub(crate) fn compress_picture(&self, opened: &mut Opened) -> Result<Picture> {
        self.picture(opened, |_| Task::CompressPicture { quality: self.limits().image_quality })
    }

    pub(crate) fn render_page(&self, opened: &mut Opened, page: u32) -> Result<Picture> {
        self.picture(opened, |password| Task::RenderPage { page, password })
    }

    fn picture(&self, opened: &mut Opened, task: impl Fn(Option<String>) -> Task) -> Result<Picture> {
        let source = opened.bytes(MOST_BYTES, "pictures")?;
        let (picture, bytes) = self.unlocking(opened, &source, None, task)?;
        Ok(Picture { bytes, ..picture })
    }
}
