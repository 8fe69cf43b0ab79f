//! Turns reading scans on and off. Only the person can.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use porchlight_api::{ScanReading, Topic};
use porchlight_store::Scans;

use crate::checksum::Algorithm;
use crate::extract::MODELS;
use crate::source::{Opened, persons_place};
use crate::watch::Watch;
use crate::worker::recognising::AlphabetOf;
use crate::{Code, Engine, Error, Result, web};

const HUB: &str = "https://huggingface.co";
/// Names a mirror of the hub, as it does for the hub's own programs.
const MIRROR_VARIABLE: &str = "HF_ENDPOINT";
const LOCK: &str = "scans";
const PROGRESS: &str = "scans-progress";
const MOST_FILE_BYTES: u64 = 32_000_000;
const DOWNLOAD_BYTES: u64 = 31_200_000;

/// One of the files that recognising needs.
struct Part {
    repository: &'static str,
    file: &'static str,
    /// In a folder that the person chooses, besides its place in a copy of the repository.
    other_name: &'static str,
    /// SHA-256 of the makers' file, and of the RapidOCR project's conversion of it.
    hashes: &'static [&'static str],
}

const DETECTOR: Part = Part {
    repository: "PP-OCRv6_small_det_onnx",
    file: "inference.onnx",
    other_name: "PP-OCRv6_det_small.onnx",
    hashes: &[
        "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
        "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
    ],
};
const RECOGNISER: Part = Part {
    repository: "PP-OCRv6_small_rec_onnx",
    file: "inference.onnx",
    other_name: "PP-OCRv6_rec_small.onnx",
    hashes: &[
        "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
        "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
    ],
};
/// Its hash is that of the alphabet in it, a letter to a line.
const SETTINGS: Part = Part {
    repository: RECOGNISER.repository,
    file: "inference.yml",
    other_name: "inference.yml",
    hashes: &["f7aa897ca828a4c7c9e2739c30f9161a33306d532f020bcdb91dcfb664a5507e"],
};

impl Engine {
    pub fn scan_reading(&self) -> Result<ScanReading> {
        let is_downloading = self.home().try_lock(LOCK)?.is_none();
        let percent =
            self.home().read(PROGRESS)?.filter(|_| is_downloading).and_then(|bytes| bytes.first().copied());
        let (scans, pictures) = self.unread_scans()?;
        Ok(ScanReading {
            on: self.extractor.reads_scans(),
            scans,
            pictures,
            download_percent: percent,
            download_bytes: DOWNLOAD_BYTES,
        })
    }

    /// Takes the models from a folder, or else from their makers. Nothing is kept unless all of them are right.
    pub fn turn_scans_on(&self, from: Option<&Path>, progress: &dyn Fn(u8)) -> Result<()> {
        let _lock = self.home().lock(LOCK)?;
        if self.extractor.reads_scans() {
            return Ok(());
        }
        let mut received = 0;
        let mut count = |bytes: u64| {
            let [before, now] =
                [received, received + bytes].map(|bytes| (100 * bytes / DOWNLOAD_BYTES).min(100) as u8);
            if now > before || received == 0 {
                let _ = self.home().write(PROGRESS, &[now]);
                self.home().signal(Topic::Index);
                progress(now);
            }
            received += bytes;
        };
        let outcome = self
            .install(&mut |part| from.map_or_else(|| part.download(&mut count), |folder| part.read(folder)));
        let unwanted = MODELS.into_iter().filter(|_| outcome.is_err());
        unwanted.chain([PROGRESS]).for_each(|name| drop(self.home().remove(name)));
        [Topic::Index, Topic::Settings].into_iter().for_each(|topic| self.home().signal(topic));
        outcome
    }

    fn install(&self, fetch: &mut dyn FnMut(&Part) -> Result<Vec<u8>>) -> Result<()> {
        let detector = DETECTOR.checked(fetch(&DETECTOR)?)?;
        let recogniser = RECOGNISER.checked(fetch(&RECOGNISER)?)?;
        let watch = Watch::new(Default::default(), None);
        let alphabet_of = |bytes, is_model| {
            let mut file = Opened::bytes_named(bytes, "the model")?;
            Result::Ok(self.extractor.run(&AlphabetOf { is_model }, &mut file, watch.no_deadline())?.0)
        };
        let alphabet = match alphabet_of(recogniser.clone(), true)? {
            Some(own) => own,
            None => alphabet_of(fetch(&SETTINGS)?, false)?.unwrap_or_default(),
        };
        let files = [detector, recogniser, SETTINGS.checked(alphabet.into())?];
        Ok(MODELS.into_iter().zip(files).try_for_each(|(name, bytes)| self.home().write(name, &bytes))?)
    }

    /// Removes the models, and all that was recognised.
    pub fn turn_scans_off(&self) -> Result<()> {
        let _lock = self.home().lock(LOCK)?;
        MODELS.into_iter().rev().try_for_each(|name| self.home().remove(name))?;
        let paths = HashSet::<String>::from_iter(Scans::open(self.home())?.forget(|_, _| true)?);
        self.cache()?.remove_sources(|source| paths.contains(source))?;
        // Servers that were given folders as arguments have indexed those too.
        let disks = paths.iter().filter_map(|path| Some(Path::new(path).ancestors().last()?.to_owned()));
        let folders = Vec::from_iter(HashSet::<_>::from_iter(disks));
        self.forget_indexed(&folders, |path| paths.contains(path))?;
        self.home().signal(Topic::Index);
        Ok(())
    }
}

impl Part {
    fn read(&self, folder: &Path) -> Result<Vec<u8>> {
        let places = [folder.join(self.repository).join(self.file), folder.join(self.other_name)];
        let file = places.iter().find_map(|path| Opened::file(&persons_place(path).ok()?).ok());
        let mut file = file.filter(|file| file.len <= MOST_FILE_BYTES).ok_or_else(|| {
            let cause = format!(
                "{} has neither {}/{} nor {}.",
                folder.display(),
                self.repository,
                self.file,
                self.other_name
            );
            Error::plain(
                Code::NotFound,
                cause,
                "Choose the folder that holds the PP-OCRv6 small models, or download them.",
            )
        })?;
        file.data.slice(0, file.len).map_err(|error| file.error(error))
    }

    fn download(&self, count: &mut dyn FnMut(u64)) -> Result<Vec<u8>> {
        let hub = std::env::var(MIRROR_VARIABLE).unwrap_or_else(|_| HUB.to_owned());
        let address = format!(
            "{}/PaddlePaddle/{}/resolve/main/{}",
            hub.trim_end_matches('/'),
            self.repository,
            self.file
        );
        let failed = |error: &dyn std::error::Error| {
            let reason = crate::error::first_cause(error);
            let cause = format!(
                "The files for reading scans could not be downloaded, so nothing was installed ({reason})."
            );
            Error::plain(
                Code::HttpFailed,
                cause,
                "Check the connection and try again, or take the files from a folder.",
            )
        };
        let client = web::client()
            .redirect(reqwest::redirect::Policy::limited(5))
            .timeout(Duration::from_secs(60))
            .build();
        let response = client.and_then(|client| client.get(address).send()?.error_for_status());
        let (mut body, mut bytes) =
            (response.map_err(|error| failed(&error))?.take(MOST_FILE_BYTES), Vec::new());
        loop {
            match body.by_ref().take(64 << 10).read_to_end(&mut bytes).map_err(|error| failed(&error))? {
                0 => return Ok(bytes),
                length => count(length as u64),
            }
        }
    }

    fn checked(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        if Algorithm::Sha256.digest(&bytes[..]).is_ok_and(|hash| self.hashes.contains(&&*hash)) {
            return Ok(bytes);
        }
        let cause = format!(
            "{}/{} is not the file that Porchlight expects, so nothing was installed.",
            self.repository, self.file
        );
        Err(Error::plain(Code::ChecksumFailed, cause, "Try again. If it happens again, update Porchlight."))
    }
}
