//! Which members of a class can arise, where symmetries move the start.
//!
//! All images `g·s` of a stored position `s` share its verdict, but only the symmetries `H` that
//! keep the start are sure to keep the reachable positions. So an image arises together with all of
//! `H·g·s`, and a census needs one bit for each coset `H·g`. Such a coset is a *view*.
//!
//! If a move leads from `s` to `k·t`, where `t` is stored, then it leads from view `H·g` of `s` to
//! view `H·g·k` of `t`.

use super::Ground;
use super::symmetry::Symmetry;

/// The place of a symmetry in its group.
pub type Element = usize;

pub struct Views {
    /// One symmetry of each view. The first is the identity.
    pub representatives: Vec<Element>,
    /// The symmetries that keep the start.
    pub keeping: Vec<Element>,
    pub inverses: Vec<Element>,
    /// For each symmetry `k`, and each view `H·g`, the view `H·g·k`.
    onward: Vec<Vec<u8>>,
}

impl Views {
    /// The views of a sorted group.
    pub fn new(group: &[Symmetry], ground: &Ground) -> Views {
        let elements = || 0..group.len();
        let product = |a: Element, b: Element| {
            group.binary_search(&group[a].after(&group[b])).expect("a group has all its products")
        };
        // An endgame begins with all images of its positions.
        let keeps = |it: &Symmetry| {
            !it.swaps
                && (ground.endgame.is_some() || it.image(&ground.start, ground) == ground.start)
        };
        let keeping: Vec<Element> = elements().filter(|&g| keeps(&group[g])).collect();
        let least_of_view = |g| keeping.iter().map(|&h| product(h, g)).min().unwrap_or(g);
        let least: Vec<Element> = elements().map(least_of_view).collect();
        let representatives: Vec<Element> = elements().filter(|&g| least[g] == g).collect();
        let view_of = |g: Element| representatives.partition_point(|&it| it < least[g]) as u8;
        let onward = |k| representatives.iter().map(|&g| view_of(product(g, k))).collect();
        let inverse = |g| elements().find(|&other| product(g, other) == 0).unwrap_or(g);
        Views {
            onward: elements().map(onward).collect(),
            inverses: elements().map(inverse).collect(),
            representatives,
            keeping,
        }
    }

    pub fn len(&self) -> usize {
        self.representatives.len()
    }

    /// The view of `t` that is this view of `k·t`.
    #[inline]
    pub fn onward(&self, view: usize, k: Element) -> usize {
        self.onward[k][view].into()
    }
}
