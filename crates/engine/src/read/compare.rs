use crate::extract::Wanted;
use crate::source::{Budget, Page, Span, Text};
use crate::text::{Storage, diff};
use crate::{Call, Code, Error, Result};

impl Call {
    /// A page of the unified diff of two files or URLs, and their real paths. Documents are compared
    /// by their Markdown.
    pub fn compare(&self, sources: [&str; 2], offset: u64, budget: Budget) -> Result<([String; 2], Page)> {
        let side = |source| {
            self.with_opened(source, None, |mut opened| {
                if opened.web.is_some() && opened.len == 0 {
                    return Err(Error::new(
                        Code::HttpEmpty,
                        format!(
                            "{source} sent an empty page, so there is nothing to compare. Check the address."
                        ),
                    ));
                }
                Ok((
                    self.extract(&mut opened, &Wanted::default())?.whole(self.limits().read_bytes)?,
                    opened.name,
                ))
            })
        };
        let ((before, before_name), (after, after_name)) = (side(sources[0])?, side(sources[1])?);
        let diff =
            format!("{}\n{}", "=".repeat(67), diff::unified(&before, &after, &before_name, &after_name));
        let mut text =
            Text { len: diff.len() as u64, data: &mut diff.into_bytes().into(), storage: Storage::UTF_8 };
        Ok((
            [before_name, after_name],
            text.page(Span::All, offset, budget, &|| Ok(())).map_err(Error::internal)?,
        ))
    }
}
