//! The operations that move lanes about, for each instruction set.
//!
//! Calling code that needs CPU features is `unsafe`. It pays for itself: the portable path takes
//! several times as long, as the kernel's benchmark shows.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod gfni;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_family = "wasm")]
mod simd128;

use super::pull::Strided;
use super::{Pull, Pulled, Route, Vector, narrow};
use crate::{Error, Result};

/// The environment variable that forces a path.
const FORCED: &str = "KALMAR_SIMD";

/// An instruction set that this CPU has: only detection can make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Path);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Path {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_family = "wasm")]
    Simd128,
    Portable,
}

/// Calls the function of the path's own module.
macro_rules! on_path {
    ($simd:expr, $function:ident($($argument:expr),*)) => {
        match $simd.0 {
            // SAFETY: the function needs only the CPU features that `supported` has detected.
            #[cfg(target_arch = "x86_64")]
            Path::Avx512 => unsafe { avx512::$function($($argument),*) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Path::Avx2 => unsafe { avx2::$function($($argument),*) },
            // SAFETY: likewise.
            #[cfg(target_arch = "aarch64")]
            Path::Neon => unsafe { neon::$function($($argument),*) },
            #[cfg(target_family = "wasm")]
            Path::Simd128 => simd128::$function($($argument),*),
            Path::Portable => portable::$function($($argument),*),
        }
    };
}

/// Calls an operation of the wide method, which only AVX-512 has instructions for.
macro_rules! on_wide_path {
    ($simd:expr, $function:ident($($argument:expr),*)) => {
        match $simd.0 {
            // SAFETY: the function needs only the CPU features that `supported` has detected.
            #[cfg(target_arch = "x86_64")]
            Path::Avx512 => unsafe { avx512::$function($($argument),*) },
            _ => portable::$function($($argument),*),
        }
    };
}

/// Calls an operation of the narrow method.
macro_rules! on_narrow_path {
    ($simd:expr, $function:ident($($argument:expr),*)) => {
        match $simd.0 {
            // SAFETY: the function needs only the CPU features that `supported` has detected.
            #[cfg(target_arch = "x86_64")]
            Path::Avx2 => unsafe { avx2::$function($($argument),*) },
            // SAFETY: likewise.
            #[cfg(target_arch = "aarch64")]
            Path::Neon => unsafe { neon::$function($($argument),*) },
            #[cfg(target_family = "wasm")]
            Path::Simd128 => simd128::$function($($argument),*),
            _ => unreachable!("the path is not narrow"),
        }
    };
}

impl Simd {
    pub(super) const PORTABLE: Simd = Simd(Path::Portable);

    /// Every path that this CPU has, the fastest first.
    pub fn supported() -> Vec<Simd> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            avx512::is_detected().then_some(Path::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::is_detected().then_some(Path::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::is_detected().then_some(Path::Neon),
            #[cfg(target_family = "wasm")]
            Some(Path::Simd128),
            Some(Path::Portable),
        ];
        paths.into_iter().flatten().map(Simd).collect()
    }

    /// The path that `KALMAR_SIMD` names, or else the fastest.
    ///
    /// # Errors
    /// If the variable names no path that this CPU has.
    pub fn chosen() -> Result<Simd> {
        let supported = Simd::supported();
        let Some(forced) = std::env::var_os(FORCED).filter(|name| !name.is_empty()) else {
            return Ok(supported[0]);
        };
        let named = supported.iter().find(|simd| forced.eq_ignore_ascii_case(simd.name()));
        named.copied().ok_or_else(|| {
            let names: Vec<_> = supported.iter().map(|simd| simd.name()).collect();
            Error::Input(format!("{FORCED} is {forced:?}, but this CPU has {}", names.join(", ")))
        })
    }

    /// `avx512`, `avx2`, `neon`, `simd128` or `portable`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Path::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Path::Avx2 => "avx2",
            #[cfg(target_arch = "aarch64")]
            Path::Neon => "neon",
            #[cfg(target_family = "wasm")]
            Path::Simd128 => "simd128",
            Path::Portable => "portable",
        }
    }

    /// Whether the path pulls by the narrow method, and not by the wide one.
    #[inline(always)]
    pub(super) fn is_narrow(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Path::Avx2 => true,
            #[cfg(target_arch = "aarch64")]
            Path::Neon => true,
            #[cfg(target_family = "wasm")]
            Path::Simd128 => true,
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn is_portable(self) -> bool {
        self == Simd::PORTABLE
    }

    /// Runs a copy of `work` that is compiled for this path, and in which the path is a constant.
    /// That takes `#[inline(always)]` on `work` and on all that it calls.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce(Simd) -> R) -> R {
        cfg_select! {
            // A portable copy would never run, and would only lengthen the download.
            target_family = "wasm" => simd128::run(work),
            _ => on_path!(self, run(work)),
        }
    }

    /// The index for [`Simd::shuffle`] that is linear in the byte's number: the XOR of `columns[b]`
    /// for each bit `b` of that number, of `columns[6]` if `second`, and of `columns[7]`.
    #[inline(always)]
    pub(super) fn index(self, columns: u64, second: bool) -> Vector {
        on_wide_path!(self, index(columns, second))
    }

    /// Byte `i` of the result is byte `index[i]`, below 64, of `source`.
    #[inline(always)]
    pub(super) fn shuffle(self, source: Vector, index: Vector) -> Vector {
        on_wide_path!(self, shuffle(source, index))
    }

    /// The same, where an index from 64 to 127 takes from `high`.
    #[inline(always)]
    pub(super) fn shuffle_pair(self, low: Vector, high: Vector, index: Vector) -> Vector {
        on_wide_path!(self, shuffle_pair(low, high, index))
    }

    /// Transposes the bits of each word, taking its bytes last to first as GFNI does: bit `i` of
    /// byte `j` is what was bit `j` of byte `7 - i`.
    #[inline(always)]
    pub(super) fn transpose(self, source: Vector) -> Vector {
        on_wide_path!(self, transpose(source))
    }

    /// How many of some numbers are less than `bound`.
    #[inline(always)]
    pub(crate) fn count_below(self, numbers: &[u64; 16], bound: u64) -> usize {
        on_wide_path!(self, count_below(numbers, bound))
    }

    /// Gathers the bits of `word` under the ones of `mask` into the low bits, as PEXT does.
    #[inline(always)]
    pub(crate) fn extract(self, word: u64, mask: u64) -> u64 {
        on_path!(self, extract(word, mask))
    }

    /// Spreads the low `bits` over the ones of `mask`, as PDEP does.
    #[inline(always)]
    pub(crate) fn deposit(self, bits: u64, mask: u64) -> u64 {
        on_path!(self, deposit(bits, mask))
    }

    /// [`Route::narrow`] on the path's registers, in one copy for all callers.
    #[inline(always)]
    pub(super) fn narrow_route(self, targets: &[u8; 32], axes: u32) -> Route {
        on_narrow_path!(self, route(targets, axes))
    }

    /// [`narrow::pull`] on the path's registers.
    #[inline(always)]
    pub(super) fn pull_narrowly(
        self,
        step: Pull,
        route: &narrow::NarrowRoute,
        scratch: &mut narrow::NarrowScratch,
        sink: impl FnMut(Pulled),
    ) {
        on_narrow_path!(self, pull(step, route, scratch, sink));
    }

    /// [`narrow::small`] on the path's registers.
    #[inline(always)]
    pub(super) fn small_narrowly<const P: usize>(
        self,
        source: Strided,
        flips: u32,
        route: &narrow::NarrowRoute,
    ) -> Option<[[Vector; P]; 2]> {
        on_narrow_path!(self, small(source, flips, route))
    }
}
