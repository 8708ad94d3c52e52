//! A ground pattern: a set of instances, and a trie that matches them all at once.

use super::Cell;
use super::position::{Letter, Letters, Position, contains};

/// One way to lay a pattern on the board.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instance {
    /// Where the focus must be.
    pub needs_focus: Option<Cell>,
    /// Each on a different cell.
    pub touches: Vec<Touch>,
    /// The focus of the entry's `if`, if that reads it.
    pub tested_at: Option<Cell>,
    /// The focus afterwards, if anything reads it.
    pub leaves_focus: Option<Cell>,
}

/// What an instance asks of a cell, and does to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Touch {
    pub cell: Cell,
    pub fits: Letters,
    pub write: Write,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Write {
    Keep,
    Put(Letter),
    /// What another cell of the instance held.
    Copy(Cell),
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    /// Sorted and distinct, as are the touches of each.
    instances: Vec<Instance>,
    /// For the instances that need no focus, and then for those that need it on each cell.
    tries: Vec<Vec<Step>>,
}

/// A node of a trie that is laid out in preorder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// If the cell does not fit, matching goes on at `skip`, which is past the subtree.
    Test { cell: u16, fits: Letters, skip: u32 },
    /// The instance with this number has passed all its tests.
    Match(usize),
}

impl Touch {
    /// The letter that it leaves in its cell.
    pub fn result(&self, before: &[Letter]) -> Letter {
        match self.write {
            Write::Keep => before[self.cell],
            Write::Put(letter) => letter,
            Write::Copy(from) => before[from],
        }
    }
}

impl Instance {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.touches.iter().map(|touch| touch.cell)
    }

    /// The letters that a touch may leave in its cell, given those that each cell may hold.
    pub fn results(&self, touch: &Touch, may_hold: impl Fn(Cell) -> Letters) -> Letters {
        match touch.write {
            Write::Keep => may_hold(touch.cell) & touch.fits,
            Write::Put(letter) => 1 << letter,
            Write::Copy(from) => {
                let source = self.touches.iter().find(|source| source.cell == from);
                may_hold(from) & source.map_or(Letters::MAX, |source| source.fits)
            }
        }
    }
}

impl Pattern {
    pub fn new(mut instances: Vec<Instance>) -> Pattern {
        instances.iter_mut().for_each(|instance| instance.touches.sort_unstable());
        instances.sort_unstable();
        instances.dedup();
        let mut tries = Vec::new();
        // The tests of the previous instance, with their places in its trie.
        let mut path: Vec<(usize, &Touch)> = Vec::new();
        for (number, instance) in instances.iter().enumerate() {
            let slot = instance.needs_focus.map_or(0, |cell| 1 + cell);
            if slot >= tries.len() {
                tries.resize(slot + 1, Vec::new());
                path.clear();
            }
            let trie = &mut tries[slot];
            let tests = path.iter().zip(&instance.touches);
            let shared = tests.take_while(|((_, a), b)| (a.cell, a.fits) == (b.cell, b.fits));
            path.truncate(shared.count());
            for touch in &instance.touches[path.len()..] {
                path.push((trie.len(), touch));
                trie.push(Step::Test { cell: touch.cell as u16, fits: touch.fits, skip: 0 });
            }
            trie.push(Step::Match(number));
            for &(place, &Touch { cell, fits, .. }) in &path {
                trie[place] = Step::Test { cell: cell as u16, fits, skip: trie.len() as u32 };
            }
        }
        Pattern { instances, tries }
    }

    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    pub fn into_instances(self) -> impl Iterator<Item = Instance> {
        self.instances.into_iter()
    }

    pub fn needs_focus(&self) -> bool {
        self.tries.len() > 1
    }

    /// The instances that match in a position.
    #[inline]
    pub fn matches<'a>(
        &'a self,
        position: &'a Position,
        focus: Option<Cell>,
    ) -> impl Iterator<Item = &'a Instance> {
        let cells = &position.cells[..];
        self.search(focus, move |cell, fits| contains(fits, cells[cell]))
    }

    /// The instances whose every cell passes a test, given the letters that fit there.
    #[inline]
    pub fn search(
        &self,
        focus: Option<Cell>,
        test: impl Fn(Cell, Letters) -> bool,
    ) -> impl Iterator<Item = &Instance> {
        let trie_at = |slot: usize| self.tries.get(slot).map_or(&[][..], Vec::as_slice);
        let mut trie = trie_at(0);
        let mut next_trie = focus.map(|cell| trie_at(1 + cell));
        let mut at = 0;
        std::iter::from_fn(move || {
            loop {
                match trie.get(at) {
                    Some(&Step::Test { cell, fits, skip }) => {
                        at = if test(cell.into(), fits) { at + 1 } else { skip as usize };
                    }
                    Some(&Step::Match(number)) => {
                        at += 1;
                        return Some(&self.instances[number]);
                    }
                    None => (trie, at) = (next_trie.take()?, 0),
                }
            }
        })
    }

    /// Whether some instance that needs no focus passes a test.
    pub fn any(&self, test: impl Fn(Cell, Letters) -> bool) -> bool {
        self.search(None, test).next().is_some()
    }
}
