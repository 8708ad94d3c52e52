//! The instances that could be played if no letter ever left a cell. A cell in none of them is dead.

use crate::bits::{Lanes, lanes, union};
use crate::rules::links::Link;
use crate::rules::position::{Atoms, Letters};
use crate::rules::stencil::Stencil;

const MAX_STENCILS: usize = 32;
/// The most distances between a term of a stencil and the next.
const MAX_LINKS: usize = 8;

pub struct Liveness {
    batches: Vec<Batch>,
    distances: Vec<u32>,
    /// Each step from a term to the next: its stencil, its shift, and the place of its distance.
    steps: Vec<(usize, u32, usize)>,
}

/// Four stencils, one in each lane.
struct Batch {
    anchors: Lanes,
    terms: Vec<Terms>,
}

/// A term of each. For each letter, a lane is all ones if the letter fits, or is put.
struct Terms {
    shifts: Lanes,
    fits: [Lanes; 4],
    puts: [Lanes; 4],
}

pub struct Possible {
    anchors: [Lanes; MAX_STENCILS / 4],
    /// The live cells.
    pub cells: u64,
}

impl Possible {
    /// Those of each stencil.
    #[inline(always)]
    pub fn anchors(&self) -> &[u64] {
        self.anchors.as_flattened()
    }
}

impl Liveness {
    /// `None` if the stencils are too many or too varied. They `read` just these letters.
    pub fn new(stencils: &[&Stencil], read: Letters) -> Option<Liveness> {
        let (mut distances, mut steps) = (Vec::new(), Vec::new());
        for (number, stencil) in stencils.iter().enumerate() {
            for pair in stencil.terms.windows(2) {
                let distance = pair[1].shift - pair[0].shift;
                let place = distances.iter().take_while(|&&known| known != distance).count();
                distances.extend((place == distances.len()).then_some(distance));
                steps.push((number, pair[0].shift, place));
            }
        }
        let fits = stencils.len() <= MAX_STENCILS && distances.len() <= MAX_LINKS;
        let batches = stencils.chunks(4).map(|four| Batch::new(four, read)).collect();
        fits.then_some(Liveness { batches, distances, steps })
    }

    #[inline(always)]
    pub fn possible(&self, mut reached: Atoms) -> Possible {
        let mut anchors = [[0; 4]; MAX_STENCILS / 4];
        loop {
            let (mut cells, mut put) = ([0; 4], [[0; 4]; 4]);
            for (anchors, batch) in anchors.iter_mut().zip(&self.batches) {
                *anchors = batch.matches(reached);
                for terms in &batch.terms {
                    let touched = lanes(|lane| anchors[lane] << (terms.shifts[lane] & 63));
                    cells = lanes(|lane| cells[lane] | touched[lane]);
                    for (put, puts) in put.iter_mut().zip(&terms.puts) {
                        *put = lanes(|lane| put[lane] | touched[lane] & puts[lane]);
                    }
                }
            }
            let put = Atoms(lanes(|letter| union(put[letter])));
            if (put - reached).cells() == 0 {
                return Possible { anchors, cells: union(cells) };
            }
            reached |= put;
        }
    }

    /// The links between cells that share a possible instance. They are kept in the `buffer`.
    #[inline(always)]
    pub fn links<'a>(&self, possible: &Possible, buffer: &'a mut LinkBuffer) -> &'a [Link] {
        for (link, &distance) in buffer.iter_mut().zip(&self.distances) {
            *link = (distance, 0);
        }
        for &(stencil, shift, place) in &self.steps {
            buffer[place].1 |= possible.anchors()[stencil] << shift;
        }
        &buffer[..self.distances.len()]
    }
}

pub type LinkBuffer = [Link; MAX_LINKS];

impl Batch {
    /// A lane with no stencil has no anchors, and one with too few terms repeats them.
    fn new(stencils: &[&Stencil], read: Letters) -> Batch {
        let terms = |place: usize| {
            let term = |lane: usize| {
                let terms = &stencils[lane % stencils.len()].terms;
                terms[place % terms.len()]
            };
            let mask = |letters: Letters, letter: usize| Atoms::of(letters, u64::MAX).0[letter];
            Terms {
                shifts: lanes(|lane| term(lane).shift.into()),
                fits: [0, 1, 2, 3].map(|letter| lanes(|lane| mask(term(lane).fits, letter))),
                puts: [0, 1, 2, 3].map(|letter| lanes(|lane| mask(term(lane).puts & read, letter))),
            }
        };
        let longest = stencils.iter().map(|stencil| stencil.terms.len()).max().unwrap_or(0);
        Batch {
            anchors: lanes(|lane| stencils.get(lane).map_or(0, |stencil| stencil.anchors)),
            terms: (0..longest).map(terms).collect(),
        }
    }

    #[inline(always)]
    fn matches(&self, atoms: Atoms) -> Lanes {
        let mut anchors = self.anchors;
        for Terms { shifts, fits, .. } in &self.terms {
            let mut fitting = [0; 4];
            for (fits, cells) in fits.iter().zip(atoms.0) {
                fitting = lanes(|lane| fitting[lane] | fits[lane] & cells);
            }
            anchors = lanes(|lane| anchors[lane] & fitting[lane] >> (shifts[lane] & 63));
        }
        anchors
    }
}
