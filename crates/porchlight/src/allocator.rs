//! The system's allocator, with a limit that a worker process can put on itself.
#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicIsize, Ordering::Relaxed};

#[global_allocator]
static ALLOCATOR: Limited = Limited { is_limited: AtomicBool::new(false), left: AtomicIsize::new(0) };
static EXIT_CODE: AtomicI32 = AtomicI32::new(0);
/// A thread counts its allocations in amounts of this size, which spares it waiting on the others.
const BATCH_BYTES: usize = 64 << 10;

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "it is const, which the lint misses for MinGW")]
    static UNCOUNTED: Cell<isize> = const { Cell::new(0) };
}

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

/// Left to itself, glibc stops giving large blocks back once it has freed one. Each thread that writes to the
/// search index would then leave megabytes behind.
pub fn give_back_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two numbers, and there is no other thread yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
    }
}

impl Limited {
    /// Counts a change of size, unless there is no room for it.
    fn admits(&self, before: usize, after: usize) -> bool {
        if !self.is_limited.load(Relaxed) {
            return true;
        }
        let growth = UNCOUNTED.replace(0).saturating_add(after.cast_signed() - before.cast_signed());
        if growth.unsigned_abs() < BATCH_BYTES {
            UNCOUNTED.set(growth);
            return true;
        }
        self.left
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(growth).filter(|&left| left >= 0))
            .is_ok()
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
        const MB: usize = 1 << 20;
        let limited = Limited { is_limited: true.into(), left: (100 << 20).into() };
        assert!(
            limited.admits(0, 60 * MB) && !limited.admits(0, 41 * MB) && !limited.admits(60 * MB, 101 * MB)
        );
        assert!(limited.admits(60 * MB, 0) && limited.admits(0, 99 * MB));
        assert!(!(0..2 * MB).all(|_| limited.admits(0, 1)));
    }
}
