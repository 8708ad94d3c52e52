//! Asking for memory before it is needed, so that the waits for it overlap.

/// Starts to bring the first bytes of something into the cache.
#[inline(always)]
pub fn prefetch<T>(wanted: &T) {
    prefetch_address(std::ptr::from_ref(wanted).cast());
}

/// The same for any address, valid or not.
#[inline(always)]
#[allow(unsafe_code, reason = "look-ups in a large table take over twice as long without it")]
pub fn prefetch_address(address: *const u8) {
    cfg_select! {
        // SAFETY: every such CPU has the instruction, which changes nothing and faults at no address.
        target_arch = "x86_64" => unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        },
        // SAFETY: likewise.
        target_arch = "aarch64" => unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        },
        _ => {
            let _ = address;
        }
    }
}
