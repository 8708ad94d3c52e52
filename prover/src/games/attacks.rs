//! Attack maps, for the network of a game in which pieces capture by moving on to one another.

use kalmar_bitboards::Side;

use crate::rules::Rules;
use crate::rules::position::{EMPTY, Sets, stone};
use crate::rules::stencil::Stencil;

#[derive(PartialEq)]
pub struct Attacks {
    /// For each side, its captures with the target left out, and the shift of the target.
    captures: [Vec<(Stencil, u32)>; 2],
    /// Its moves on to empty cells, likewise.
    steps: [Vec<(Stencil, u32)>; 2],
}

impl Attacks {
    pub const PLANES: usize = 10;

    pub fn new(rules: &Rules) -> Option<Attacks> {
        let onto = |side: Side, target| {
            let split = |stencil: &Stencil| {
                let mut terms = stencil.terms.clone();
                let place =
                    terms.iter().position(|it| it.fits & target != 0 && it.puts == stone(side))?;
                let shift = terms.remove(place).shift;
                Some((Stencil::new(terms, stencil.anchors), shift))
            };
            Vec::from_iter(rules.moves[side].iter().filter_map(split))
        };
        let captures = Side::BOTH.map(|side| onto(side, stone(!side)));
        let steps = Side::BOTH.map(|side| onto(side, EMPTY));
        captures
            .iter()
            .chain(&steps)
            .all(|moves| !moves.is_empty())
            .then_some(Attacks { captures, steps })
    }

    /// For each side: its pieces that are safe, and those that hang; the empty cells that it can
    /// reach safely, and those that it can reach and defend; and the cells that it attacks twice.
    #[inline(always)]
    pub fn features(&self, sets: &Sets) -> [[u64; Attacks::PLANES / 2]; 2] {
        let attacked = [targets(&self.captures[0], sets), targets(&self.captures[1], sets)];
        let mut planes = [[0; Attacks::PLANES / 2]; 2];
        for side in Side::BOTH {
            let ([defended, doubly], [threatened, outnumbered]) = (attacked[side], attacked[!side]);
            let pieces = sets.of(stone(side));
            let [reached, supported] =
                targets(&self.steps[side], sets).map(|it| it & sets.of(EMPTY));
            let hanging = pieces & (threatened & !defended | outnumbered & !doubly);
            planes[side] = [
                pieces & !threatened,
                hanging,
                reached & !threatened,
                supported & !outnumbered,
                doubly,
            ];
        }
        planes
    }
}

/// The targets of at least one move, and of at least two.
#[inline(always)]
fn targets(moves: &[(Stencil, u32)], sets: &Sets) -> [u64; 2] {
    let (mut once, mut twice) = (0, 0);
    for (stencil, shift) in moves {
        let cells = stencil.matches(sets) << shift;
        twice |= once & cells;
        once |= cells;
    }
    [once, twice]
}
