//! A process's memory and processor time, from `/proc`.

use std::fs;
use std::time::Duration;

/// The process and all its descendants.
pub fn family(pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    [pid]
        .into_iter()
        .chain(children.split_whitespace().filter_map(|child| child.parse().ok()).flat_map(family))
        .collect()
}

/// What it has in memory now.
pub fn resident_mb(pid: u32) -> f64 {
    megabytes(pid, "status", "VmRSS:")
}

/// Of that, what is not a page of a program's file, which processes share and the system can drop.
pub fn private_mb(pid: u32) -> f64 {
    megabytes(pid, "status", "RssAnon:")
}

pub fn resident_with_family_mb(pid: u32) -> f64 {
    family(pid).into_iter().map(resident_mb).sum()
}

/// What it has in memory, with shared pages divided among those who share them, so that it can be added up.
pub fn own_share_mb(pid: u32) -> f64 {
    megabytes(pid, "smaps_rollup", "Pss:")
}

fn megabytes(pid: u32, file: &str, field: &str) -> f64 {
    let text = fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default();
    let kilobytes = text
        .lines()
        .find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse::<f64>().ok());
    kilobytes.unwrap_or(0.0) * 1024.0 / 1e6
}

/// The processor time that the family uses in ten seconds of being left alone, in milliseconds.
pub fn idle_processor_ms(pid: u32) -> f64 {
    let used = || -> f64 {
        let threads = family(pid)
            .into_iter()
            .flat_map(|pid| fs::read_dir(format!("/proc/{pid}/task")))
            .flatten()
            .flatten();
        threads
            .filter_map(|thread| {
                fs::read_to_string(thread.path().join("schedstat"))
                    .ok()?
                    .split(' ')
                    .next()?
                    .parse::<f64>()
                    .ok()
            })
            .sum()
    };
    // Long enough for threads that are no longer needed to end.
    std::thread::sleep(Duration::from_secs(12));
    let before = used();
    std::thread::sleep(Duration::from_secs(10));
    (used() - before).max(0.0) / 1e6
}

/// The processor time that the whole machine has spent, which also counts workers that nobody waits for.
pub fn machine_processor_time() -> anyhow::Result<std::time::Duration> {
    let stat = std::fs::read_to_string("/proc/stat")?;
    // User, low-priority and system time, in hundredths of a second.
    let ticks: u64 = stat.split_whitespace().skip(1).take(3).map(str::parse::<u64>).sum::<Result<_, _>>()?;
    Ok(std::time::Duration::from_millis(ticks * 10))
}
