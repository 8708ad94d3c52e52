//! Moves 4 and 5 of [`route`](super::route), in place. The planes count as more axes here.
#![allow(unsafe_code)]

use super::register::{Register, with_zero_at};
use super::route::TiledRoute;

#[inline(always)]
pub fn zip<R: Register>(route: &TiledRoute, tile: &mut [R]) {
    match route.zip_count {
        0 => {}
        1 => apart!(R, zip_by::<R, 1, 2>(route, tile)),
        2 => apart!(R, zip_by::<R, 2, 4>(route, tile)),
        3 => apart!(R, zip_by::<R, 3, 8>(route, tile)),
        _ => apart!(R, zip_by::<R, 4, 16>(route, tile)),
    }
}

/// Makes `ZIPS` zips, on `N = 2^ZIPS` registers at a time.
#[inline(always)]
fn zip_by<R: Register, const ZIPS: usize, const N: usize>(route: &TiledRoute, tile: &mut [R]) {
    let index = route.before_zips.index::<R, 4>();
    let mut offsets = [0usize; N];
    unrolled!(zip in [0, 1, 2, 3] {
        if zip < ZIPS {
            for i in 0..1 << zip {
                offsets[i | 1 << zip] = offsets[i] | (route.zips[zip].mask() as usize / 2);
            }
        }
    });
    let zipped = offsets[N - 1];
    assert!(zipped.count_ones() as usize == ZIPS);
    let mut first = 0;
    while let Some(part) = tile.get_mut(first..=first + zipped) {
        let mut registers = [R::zeroed(); N];
        unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            if i < N {
                // SAFETY: an offset has only bits of `zipped`, which is the last index of `part`.
                registers[i] = unsafe { part.get_unchecked(offsets[i]) }.look_up(index);
            }
        });
        unrolled!(zip in [0, 1, 2, 3] {
            unrolled!(pair in [0, 1, 2, 3, 4, 5, 6, 7] {
                if zip < ZIPS && pair < N / 2 {
                    let i = with_zero_at(pair, zip);
                    let j = i | 1 << zip;
                    [registers[i], registers[j]] = registers[i].zip(registers[j]);
                }
            });
        });
        unrolled!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            if i < N {
                // SAFETY: likewise.
                *unsafe { part.get_unchecked_mut(offsets[i]) } = registers[i];
            }
        });
        first = (first | zipped).wrapping_add(1) & !zipped;
    }
}
