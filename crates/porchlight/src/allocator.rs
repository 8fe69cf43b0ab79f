//! The system's allocator, with a limit that a worker process can put on itself.
//!
//! Counting costs every thread a contended write for each allocation, so no other process counts.
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicIsize, Ordering::Relaxed};

#[global_allocator]
static ALLOCATOR: Limited = Limited { is_limited: AtomicBool::new(false), left: AtomicIsize::new(0) };
static EXIT_CODE: AtomicI32 = AtomicI32::new(0);

struct Limited {
    is_limited: AtomicBool,
    left: AtomicIsize,
}

/// From now on, allocating more than this in all ends the process with `exit_code`, as does running out sooner.
pub fn limit(bytes: usize, exit_code: i32) {
    EXIT_CODE.store(exit_code, Relaxed);
    ALLOCATOR.left.store(bytes.cast_signed(), Relaxed);
    ALLOCATOR.is_limited.store(true, Relaxed);
}

impl Limited {
    /// Counts a change of size, unless there is no room for it.
    fn admits(&self, before: usize, after: usize) -> bool {
        let take = |left: isize| {
            left.checked_sub(after.cast_signed() - before.cast_signed()).filter(|&left| left >= 0)
        };
        !self.is_limited.load(Relaxed) || self.left.fetch_update(Relaxed, Relaxed, take).is_ok()
    }

    fn grant(&self, before: usize, after: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let block = if self.admits(before, after) { allocate() } else { std::ptr::null_mut() };
        // The usual abort would look like any crash. The limit is lifted first, since exiting may allocate.
        if block.is_null() && self.is_limited.swap(false, Relaxed) {
            std::process::exit(EXIT_CODE.load(Relaxed));
        }
        block
    }
}

// SAFETY: each call is refused, or is passed on to `System` as it came.
unsafe impl GlobalAlloc for Limited {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.grant(0, layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.grant(0, layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.grant(layout.size(), size, || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.admits(layout.size(), 0);
        unsafe { System.dealloc(block, layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_is_refused_past_the_limit_and_comes_back_when_freed() {
        let limited = Limited { is_limited: true.into(), left: 100.into() };
        assert!(limited.admits(0, 60) && !limited.admits(0, 41) && !limited.admits(60, 101));
        assert!(limited.admits(60, 0) && limited.admits(0, 100));
    }
}
