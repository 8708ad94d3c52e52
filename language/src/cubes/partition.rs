//! What goes into the layout, and what into the axes.
//!
//! The letters are parted into *groups* of one, two or four. A layout says which group is on each
//! cell, and that cell then has no axis, one or two, which say the letter. Axes are numbered by
//! group, then by bit, then by cell:
//!
//! ```text
//! lane   ... | group 2, bit 0 | group 1, bit 1 | group 1, bit 0 | group 0, bit 0 |
//! ```

use serde::{Deserialize, Serialize};

use crate::ground::effects::{Counts, MAX_LETTERS};
use crate::ground::letters::{Alphabet, EMPTY, Letter, Letters};

pub const MAX_GROUPS: usize = MAX_LETTERS;

/// How many cells each group has.
pub type Sizes = [u8; MAX_GROUPS];

/// The letters of each group, in the order of their bits. The empty cell is in the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Partition(pub Vec<Vec<Letter>>);

impl Partition {
    /// The partitions that are worth weighing against each other.
    ///
    /// | On the axes | Suits |
    /// |---|---|
    /// | owners | most games |
    /// | owners and kinds | draughts |
    /// | owners, and some of the kinds | shogi, whose one king would waste most lanes of a shared group |
    /// | one letter against the empty cell | Domineering, and very unequal sides |
    /// | nothing | a late start on a large board, as a last resort |
    pub fn candidates(alphabet: &Alphabet) -> Vec<Partition> {
        let players: Vec<Letter> = alphabet.players().iter().collect();
        let neutrals = || (players.len() + 1..alphabet.len()).map(|letter| vec![letter as Letter]);
        let of = |pieces: Vec<Vec<Letter>>| {
            Partition([vec![EMPTY]].into_iter().chain(pieces).chain(neutrals()).collect())
        };
        let by = |size: usize| of(players.chunks(size).map(<[Letter]>::to_vec).collect());
        let mut candidates = vec![by(2), by(4)];
        let mixed = in_twos_and_fours(&players).into_iter().map(of);
        candidates.extend(mixed.filter(|it| *it != by(2) && *it != by(4)));
        candidates
            .extend((1..alphabet.len() as Letter).map(|letter| by(2).with_beside_empty(letter)));
        candidates.push(by(1));
        candidates.dedup();
        candidates
    }

    fn with_beside_empty(mut self, letter: Letter) -> Partition {
        self.0.iter_mut().for_each(|group| group.retain(|&other| other != letter));
        self.0.retain(|group| !group.is_empty());
        self.0[0].push(letter);
        self
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// How many axes a cell of a group has.
    #[inline]
    pub fn bits(&self, group: usize) -> usize {
        self.0[group].len() / 2
    }

    /// The letter that a one stands for, if that is the same on all axes.
    pub fn only_axis_letter(&self) -> Option<Letter> {
        let mut with_axes = self.0.iter().filter(|group| group.len() > 1);
        match (&with_axes.next()?[..], with_axes.next()) {
            (&[_, letter], None) => Some(letter),
            _ => None,
        }
    }

    /// A letter's group, and its place in it.
    pub fn place(&self, letter: Letter) -> (usize, usize) {
        let places = self.0.iter().map(|group| group.iter().position(|&it| it == letter));
        places
            .enumerate()
            .find_map(|(group, at)| Some((group, at?)))
            .expect("every letter is in a group")
    }

    /// For each group, the places in it of some letters: four bits a group.
    pub fn places(&self, letters: Letters) -> u64 {
        letters
            .iter()
            .map(|letter| self.place(letter))
            .fold(0, |all, (group, at)| all | 1 << (4 * group + at))
    }

    pub fn sizes(&self, counts: &Counts) -> Sizes {
        let size =
            |group: &Vec<Letter>| group.iter().map(|&it| counts[usize::from(it)] as u8).sum();
        std::array::from_fn(|group| self.0.get(group).map_or(0, size))
    }

    pub fn axes(&self, sizes: &Sizes) -> u32 {
        (0..self.len()).map(|group| self.bits(group) as u32 * u32::from(sizes[group])).sum()
    }

    /// What swapping the sides does to each group: which it becomes, and which of its bits flip.
    /// `None` if that would tear a group apart.
    pub fn swapped(&self, alphabet: &Alphabet) -> Option<Vec<(usize, usize)>> {
        let image = |group: &Vec<Letter>| {
            let (image, flips) = self.place(alphabet.partner(group[0]));
            let follows =
                |at: usize| self.place(alphabet.partner(group[at])) == (image, at ^ flips);
            (0..group.len()).all(follows).then_some((image, flips))
        };
        self.0.iter().map(image).collect()
    }

    /// Whether it parts just these letters, as one from a table might not.
    pub fn is_of(&self, alphabet: &Alphabet) -> bool {
        let mut letters = self.0.concat();
        letters.sort_unstable();
        letters.into_iter().eq(0..alphabet.len() as Letter)
            && alphabet.len() <= MAX_LETTERS
            && self.0.iter().all(|group| [1, 2, 4].contains(&group.len()))
    }
}

/// Every way to cut the players' letters into runs of one kind of piece or two.
fn in_twos_and_fours(letters: &[Letter]) -> Vec<Vec<Vec<Letter>>> {
    if letters.is_empty() {
        return vec![Vec::new()];
    }
    let cuts = [2, 4].into_iter().filter_map(|size| letters.split_at_checked(size));
    let with_first = |(first, rest): (&[Letter], &[Letter])| {
        let mut ways = in_twos_and_fours(rest);
        ways.iter_mut().for_each(|runs| runs.insert(0, first.to_vec()));
        ways
    };
    cuts.flat_map(with_first).collect()
}
