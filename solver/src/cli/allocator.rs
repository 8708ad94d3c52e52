//! Ending with a message, where Rust would abort, when the system refuses memory.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// The system's allocator, except that a refusal ends the process with status 1.
pub struct Allocator;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { give_up() } else { memory }
}

/// It allocates nothing. What a solve has checkpointed stays, as after any other interruption.
#[cold]
fn give_up() -> ! {
    static HAS_TOLD: AtomicBool = AtomicBool::new(false);
    if HAS_TOLD.swap(true, Relaxed) {
        // Another thread is ending the process: let it finish its message.
        std::thread::sleep(std::time::Duration::from_secs(1));
    } else {
        let message = "error: the system refuses more memory; lower --memory or --threads\n";
        let _ = std::io::stderr().write_all(message.as_bytes());
    }
    std::process::exit(1)
}

#[allow(unsafe_code, reason = "stable Rust has no other hook for a failed allocation")]
// SAFETY: each method passes its arguments to `System`, whose contract is the same, and returns
// what that returned. Nothing unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { System.dealloc(memory, layout) }
    }
}
