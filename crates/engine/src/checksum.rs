use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::Digest;

use crate::{Code, Error};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha256,
    Sha512,
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        serde_json::from_value(name.to_lowercase().into()).map_err(|_| {
            Error::new(
                Code::ChecksumFailed,
                format!("{name:?} is not a checksum algorithm. Use md5, sha1, sha256 or sha512."),
            )
        })
    }
}

impl Algorithm {
    /// In lower-case hexadecimal.
    pub fn digest(self, reader: impl Read) -> io::Result<String> {
        match self {
            Self::Md5 => digest::<md5::Md5>(reader),
            Self::Sha1 => digest::<sha1::Sha1>(reader),
            Self::Sha256 => digest::<sha2::Sha256>(reader),
            Self::Sha512 => digest::<sha2::Sha512>(reader),
        }
    }
}

fn digest<D: Digest>(reader: impl Read) -> io::Result<String> {
    let (mut reader, mut digest) = (BufReader::with_capacity(1 << 18, reader), D::new());
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(hex::encode(digest.finalize()));
        }
        digest.update(chunk);
        reader.consume(length);
    }
}

/// The BLAKE3 hash by which Porchlight itself tells contents apart.
pub(crate) fn content_hash(reader: impl Read) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(reader)?.finalize().to_string())
}
