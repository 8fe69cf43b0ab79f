//! Gives back what WebKitGTK leaves behind without a window. On macOS and Windows a web view takes all of it along.
#![expect(unsafe_code, reason = "these system calls have no safe wrappers")]
#![expect(clippy::disallowed_methods, reason = "it reads only about this process")]

use std::fs;
use std::ops::Range;

/// Its name as the system shortens it. WebKit starts another when it next needs one.
const NETWORK_PROCESS: &str = "WebKitNetworkPr\n";

/// No web view may exist, or be in the making.
pub fn shed() {
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    for child in children.split_whitespace().filter_map(|child| child.parse::<i32>().ok()) {
        if fs::read_to_string(format!("/proc/{child}/comm")).is_ok_and(|name| name == NETWORK_PROCESS) {
            // SAFETY: it takes no pointer.
            unsafe { libc::kill(child, libc::SIGTERM) };
        }
    }
    for pages in unchanged_libraries(&fs::read_to_string("/proc/self/smaps").unwrap_or_default()) {
        // SAFETY: the pages equal their file's and cannot be written, so any that is used again reads back the same.
        unsafe { libc::madvise(pages.start as *mut _, pages.len(), libc::MADV_DONTNEED) };
    }
}

/// The code and constants of the system's libraries, without the parts that the loader has written to.
fn unchanged_libraries(mappings: &str) -> Vec<Range<usize>> {
    let (mut unchanged, mut last) = (Vec::new(), None);
    for line in mappings.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [span, "r--p" | "r-xp", _, _, _, file] if file.starts_with("/usr/") && file.contains(".so") => {
                let address = |digits| usize::from_str_radix(digits, 16).ok();
                last = span.split_once('-').and_then(|(start, end)| Some(address(start)?..address(end)?));
            }
            ["Anonymous:", size, _] | ["Swap:", size, _] if size != "0" => last = None,
            ["VmFlags:", ..] => unchanged.extend(last.take()),
            _ => {}
        }
    }
    unchanged
}

#[cfg(test)]
mod tests {
    #[test]
    fn pages_that_were_written_or_can_be_are_kept_even_when_swapped_out() {
        let mapping = |span, mode, file, written, swapped| {
            format!(
                "{span} {mode} 0 fe:00 7 {file}\nAnonymous: {written} kB\nSwap: {swapped} kB\nVmFlags: rd\n"
            )
        };
        let mappings = [
            mapping("10-20", "r-xp", "/usr/a.so.1", 0, 0),
            mapping("20-30", "r--p", "/usr/a.so.1", 4, 0),
            mapping("30-40", "r--p", "/usr/b.so", 0, 4),
            mapping("40-50", "rw-p", "/usr/b.so", 0, 0),
            mapping("50-60", "r--p", "", 0, 0),
            mapping("60-70", "r--p", "/usr/c.so", 0, 0),
        ];
        assert_eq!(super::unchanged_libraries(&mappings.concat()), [0x10..0x20, 0x60..0x70]);
    }
}
