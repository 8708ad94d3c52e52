//! Large arrays in anonymous memory maps.
//!
//! The allocator may keep what is freed, which would break a memory budget. These pages go back to
//! the system at once, and take no memory until they are written.

use memmap2::{MmapMut, MmapOptions};

use crate::Error;
use crate::util::memory::Bytes;

/// The system has refused memory.
#[derive(Debug)]
pub(crate) struct Refused(pub usize);

impl From<Refused> for Error {
    fn from(Refused(bytes): Refused) -> Error {
        Error::TooLarge(format!("the system refuses another {} of memory", Bytes(bytes as u64)))
    }
}

/// Zeroed bytes.
pub(crate) fn pages(bytes: usize) -> Result<MmapMut, Refused> {
    MmapMut::map_anon(bytes).map_err(|_| Refused(bytes))
}

/// Zeroed bytes that are about to be written, which is quicker if they are prefaulted.
pub(crate) fn ready_pages(bytes: usize) -> Result<MmapMut, Refused> {
    MmapOptions::new().len(bytes).populate().map_anon().map_err(|_| Refused(bytes))
}

/// Zeroed bytes that will be read at random, which is quicker in huge pages.
pub(crate) fn huge_pages(bytes: usize) -> Result<MmapMut, Refused> {
    let pages = pages(bytes)?;
    // Nothing needs them, so a refusal does no harm.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}

/// [`huge_pages`] with any contents, made of `old` ones if the system can resize those.
#[cfg_attr(not(target_os = "linux"), allow(unused_mut))]
pub(crate) fn resized(mut old: MmapMut, bytes: usize) -> Result<MmapMut, Refused> {
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code, reason = "clearing fresh pages takes an eighth of a large solve")]
    // SAFETY: the map is anonymous, so no file can be too short for it, and nothing borrows it.
    if unsafe { old.remap(whole_pages(bytes), memmap2::RemapOptions::new().may_move(true)) }.is_ok()
    {
        return Ok(old);
    }
    drop(old);
    huge_pages(whole_pages(bytes))
}

/// A length of whole huge pages. Linux aligns only such maps, and splits the pages of any other.
pub(crate) fn whole_pages(bytes: usize) -> usize {
    const HUGE_PAGE: usize = 2 << 20;
    if bytes < 16 * HUGE_PAGE { bytes } else { bytes.next_multiple_of(HUGE_PAGE) }
}

/// Returns freed heap memory to the system. glibc would keep it in each thread's arena.
pub(crate) fn give_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code, reason = "without it, a solve in pages goes a fifth over its budget")]
    // SAFETY: it takes no pointer, locks each arena that it trims, and leaves all that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}
