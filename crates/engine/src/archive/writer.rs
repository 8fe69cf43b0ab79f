//! Writes zip and tar archives as a stream.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::time::SystemTime;

use flate2::write::GzEncoder;
use porchlight_sandbox::Stat;

use super::{Format, zip_details};

pub(crate) enum Writer<'a> {
    Zip(Box<zip::ZipWriter<BufWriter<&'a File>>>),
    Tar(tar::Builder<Box<dyn Finish + 'a>>),
}

pub(crate) trait Finish: Write {
    fn end(&mut self) -> io::Result<()>;
}

impl Finish for BufWriter<&File> {
    fn end(&mut self) -> io::Result<()> {
        self.flush()
    }
}

impl Finish for GzEncoder<&File> {
    fn end(&mut self) -> io::Result<()> {
        self.try_finish()
    }
}

impl<'a> Writer<'a> {
    pub fn new(format: Format, file: &'a File) -> Self {
        match format {
            Format::Zip => Self::Zip(Box::new(zip::ZipWriter::new(BufWriter::new(file)))),
            Format::Tar => Self::Tar(tar::Builder::new(Box::new(BufWriter::new(file)))),
            Format::TarGz => {
                Self::Tar(tar::Builder::new(Box::new(GzEncoder::new(file, flate2::Compression::default()))))
            }
        }
    }

    pub fn folder(&mut self, name: &str, stat: &Stat) -> io::Result<()> {
        match self {
            Self::Zip(zip) => Ok(zip.add_directory(name, zip_details::options(stat)?)?),
            Self::Tar(tar) => tar.append_data(
                &mut header(tar::EntryType::Directory, stat, 0),
                format!("{name}/"),
                io::empty(),
            ),
        }
    }

    pub fn link(&mut self, name: &str, stat: &Stat, target: &str) -> io::Result<()> {
        match self {
            Self::Zip(zip) => Ok(zip.add_symlink(name, target, zip_details::options(stat)?)?),
            Self::Tar(tar) => tar.append_link(&mut header(tar::EntryType::Symlink, stat, 0), name, target),
        }
    }

    pub fn file(&mut self, name: &str, stat: &Stat, reader: &mut impl Read) -> io::Result<()> {
        match self {
            Self::Zip(zip) => {
                zip.start_file(name, zip_details::options(stat)?)?;
                io::copy(reader, zip).map(drop)
            }
            Self::Tar(tar) => {
                tar.append_data(&mut header(tar::EntryType::Regular, stat, stat.len), name, reader)
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Zip(zip) => zip.finish()?.flush(),
            Self::Tar(tar) => tar.into_inner()?.end(),
        }
    }
}

/// Names no owner, so that the archive says nothing about this computer's accounts.
fn header(kind: tar::EntryType, stat: &Stat, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_mode(stat.mode);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(stat.modified.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs()));
    header
}
