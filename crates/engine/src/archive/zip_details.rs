//! Names and times in zip files, which each system stores its own way.

use std::io::Read;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use zip::ExtraField;
use zip::read::ZipFile;
use zip::write::{FullFileOptions, SimpleFileOptions};

use porchlight_sandbox::Stat;

/// The zip crate reads UTF-8, as macOS writes it, and else the American DOS code page. Windows in
/// other countries uses its own, which is told from all the names together.
pub(crate) fn legacy_encoding<'a>(
    names: impl Iterator<Item = &'a [u8]>,
) -> Option<&'static encoding_rs::Encoding> {
    let legacy: Vec<&[u8]> = names.filter(|name| std::str::from_utf8(name).is_err()).take(1000).collect();
    let sample = legacy.join(&b' ');
    let (encoding, _) = porchlight_convert::text::encoding_of(&sample, true);
    // One accent among plain letters is a Western name, whatever else the pair of bytes could be.
    let in_runs = sample.windows(2).filter(|pair| !pair[0].is_ascii() && !pair[1].is_ascii()).count();
    let is_dos_too = !encoding.is_single_byte() || encoding == encoding_rs::IBM866;
    (is_dos_too && in_runs * 4 >= sample.iter().filter(|byte| !byte.is_ascii()).count().max(1))
        .then_some(encoding)
}

pub(crate) fn modified(entry: &ZipFile<impl Read>) -> Option<SystemTime> {
    const SECONDS_FROM_1601: u64 = 11_644_473_600;
    let exact = entry.extra_data_fields().find_map(|field| match field {
        ExtraField::ExtendedTimestamp(times) => times.mod_time().map(u64::from),
        ExtraField::Ntfs(times) => (times.mtime() / 10_000_000).checked_sub(SECONDS_FROM_1601),
        _ => None,
    });
    exact.and_then(|seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))).or_else(|| {
        // The old field holds a wall-clock time with no zone.
        let time = entry.last_modified()?;
        let [month, day, hour, minute, second] =
            [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(u8::cast_signed);
        let civil =
            jiff::civil::DateTime::new(time.year().cast_signed(), month, day, hour, minute, second, 0)
                .ok()?;
        civil.to_zoned_datetime(TimeZone::system()).ok()?.timestamp().try_into().ok()
    })
}

pub(crate) fn options(stat: &Stat) -> zip::result::ZipResult<FullFileOptions<'static, 'static>> {
    let time = Timestamp::try_from(stat.modified).unwrap_or_default();
    let local = time.to_zoned_datetime(TimeZone::system());
    let [month, day, hour, minute, second] =
        [local.month(), local.day(), local.hour(), local.minute(), local.second()].map(i8::cast_unsigned);
    let wall_clock =
        zip::DateTime::from_date_and_time(local.year().cast_unsigned(), month, day, hour, minute, second);
    let options = SimpleFileOptions::default()
        .last_modified_time(wall_clock.unwrap_or_default())
        // On Windows too, or readers would not look at the mode.
        .system(zip::System::Unix)
        .unix_permissions(stat.mode)
        // What does not compress comes out a little larger than it went in.
        .large_file(stat.len > zip::ZIP64_BYTES_THR / 100 * 99);
    match u32::try_from(time.as_second()) {
        Ok(seconds) => options.with_extended_timestamp(Some(seconds), None, None),
        Err(_) => Ok(options.into_full_options()),
    }
}
