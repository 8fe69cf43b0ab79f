//! The size of the pages of new documents.

use serde::{Deserialize, Serialize};

/// By the Unicode locale data.
const LETTER_REGIONS: [&str; 14] =
    ["BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

impl Paper {
    /// For a locale such as "en_US.UTF-8", or macOS's "en_GB@rg=uszzzz". `None` if it names no region.
    pub fn of_locale(locale: &str) -> Option<Self> {
        crate::region::in_locale(locale).map(|region| Self::of_region(&region))
    }

    pub(crate) fn of_region(region: &str) -> Self {
        if LETTER_REGIONS.contains(&&*region.to_uppercase()) { Self::Letter } else { Self::A4 }
    }

    /// Width and height, in twentieths of a point.
    pub fn size(self) -> (u32, u32) {
        match self {
            Self::A4 => (11906, 16838),
            Self::Letter => (12240, 15840),
        }
    }
}
