//! The rules applied to many keys in one call, for the engines and the table's readers.

use std::ops::ControlFlow;

use super::member::Member;
use crate::cubes::{Cubes, Twin};
use crate::types::key::Key;
use crate::{Game, LimitError, Outcome, Side};

/// No board has more pieces.
const MAX_PIECES: u32 = 1024;

/// What [`Batch::expand`] tells of one position.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Who moves.
    pub side: Side,
    /// How the game has ended, a blocked side and `misere` allowed for. `None` if there are moves.
    pub outcome: Option<Outcome>,
    children: (u32, u32),
}

/// Positions with their children. Reuse one, so that its buffers are allocated once.
#[derive(Debug, Default)]
pub struct Expansion {
    /// One for each key that was expanded.
    pub nodes: Vec<Node>,
    /// The class key that each move leads to, node after node. Keys may repeat.
    pub children: Vec<Key>,
    /// Who moves in each child.
    pub child_sides: Vec<Side>,
}

impl Node {
    /// Where the node's moves are in [`Expansion::children`], in the order of
    /// [`Position::moves`](crate::Position::moves).
    pub fn children(&self) -> std::ops::Range<usize> {
        self.children.0 as usize..self.children.1 as usize
    }
}

/// A game's rules on keys. A *class key* is the key of the least position of a symmetry class.
pub trait Batch: Send + Sync {
    /// How many bits a key has. Over 128, no position has a key.
    fn key_bits(&self) -> u32;

    /// Replaces `out` by the positions' endings and children.
    fn expand(&self, keys: &[Key], out: &mut Expansion) -> Result<(), LimitError>;

    /// Calls `each` with the name of each of the children that [`Batch::expand`] gives, in order.
    fn name_moves(&self, keys: &[Key], each: &mut dyn FnMut(&str)) -> Result<(), LimitError>;

    /// The game as cubes, if it describes itself so.
    fn cubes(&self) -> Option<&dyn Cubes>;

    /// The game as a rules file, if it gets its cubes from one.
    fn twin(&self) -> Option<&dyn Twin>;

    /// [`Game::rules_file`].
    fn rules_file(&self) -> Option<(&'static str, String)>;

    /// Calls `each` with the class key of the start or, in an endgame, of every class that it
    /// begins with, until it breaks. `None` stands for a position with no key.
    fn roots(&self, each: &mut dyn FnMut(Option<Key>) -> ControlFlow<()>);

    /// About how many classes [`Batch::roots`] has.
    fn count_roots(&self) -> f64;

    /// Who moves.
    fn side(&self, key: Key) -> Side;

    /// How the game has ended, where that shows without generating moves: a blocked side does not.
    fn ending(&self, key: Key) -> Option<Outcome>;

    /// The class key of a position, if it has one.
    fn class_key(&self, key: Key) -> Option<Key>;

    /// How many of the players' pieces are on the board.
    fn pieces(&self, key: Key) -> u32;

    /// How many symmetries there are, which is the most positions that a class can have.
    fn symmetries(&self) -> u32;

    /// Appends the size of each position's symmetry class.
    fn weights(&self, keys: &[Key], out: &mut Vec<u32>);

    /// Appends the keys of the distinct positions of a position's symmetry class.
    fn images(&self, key: Key, out: &mut Vec<Key>);

    /// Appends the notation of each position, followed by `ending`.
    fn write(&self, keys: &[Key], ending: &str, out: &mut String);
}

impl<G: Game> Batch for Member<G> {
    fn key_bits(&self) -> u32 {
        self.key_bits
    }

    fn expand(&self, keys: &[Key], out: &mut Expansion) -> Result<(), LimitError> {
        out.nodes.clear();
        out.children.clear();
        out.child_sides.clear();
        let mut children = Vec::new();
        for &key in keys {
            let (position, first) = (self.unpack(key), out.children.len() as u32);
            children.clear();
            let outcome = Member::expand(self, &position, &mut children)?;
            for (_, child) in &children {
                out.children.push(self.class_key(child).ok_or(LimitError::Key)?);
                out.child_sides.push(self.game.side(child));
            }
            let children = (first, out.children.len() as u32);
            out.nodes.push(Node { side: self.game.side(&position), outcome, children });
        }
        Ok(())
    }

    fn name_moves(&self, keys: &[Key], each: &mut dyn FnMut(&str)) -> Result<(), LimitError> {
        let positions = keys.iter().map(|&key| self.unpack(key));
        let mut unfinished = positions.filter(|position| Member::ending(self, position).is_none());
        unfinished.try_for_each(|position| Member::name_moves(self, &position, each))
    }

    fn cubes(&self) -> Option<&dyn Cubes> {
        Member::cubes(self)
    }

    fn twin(&self) -> Option<&dyn Twin> {
        self.game.twin()
    }

    fn rules_file(&self) -> Option<(&'static str, String)> {
        self.game.rules_file()
    }

    fn roots(&self, each: &mut dyn FnMut(Option<Key>) -> ControlFlow<()>) {
        let Some(endgame) = self.endgame else {
            let _ = each(Member::class_key(self, &self.start));
            return;
        };
        let mut each_least = |position: G::Position| {
            let is_least = !self.symmetric || self.game.least_image(&position) == position;
            if is_least { each(self.key(&position)) } else { ControlFlow::Continue(()) }
        };
        let mut counts = endgame.pieces(MAX_PIECES);
        let _ = counts.try_for_each(|pieces| self.game.placements(pieces, &mut each_least));
    }

    fn count_roots(&self) -> f64 {
        let Some(endgame) = self.endgame else { return 1.0 };
        let counts = endgame.pieces(MAX_PIECES).map(|pieces| self.game.count_placements(pieces));
        counts.sum::<f64>() / f64::from(self.symmetries())
    }

    fn side(&self, key: Key) -> Side {
        self.game.side(&self.unpack(key))
    }

    fn ending(&self, key: Key) -> Option<Outcome> {
        self.game.outcome(&self.unpack(key)).map(|outcome| self.judged(outcome))
    }

    fn class_key(&self, key: Key) -> Option<Key> {
        Member::class_key(self, &self.unpack(key))
    }

    fn pieces(&self, key: Key) -> u32 {
        self.game.pieces(&self.unpack(key))
    }

    fn symmetries(&self) -> u32 {
        let mut symmetries = 0;
        self.game.images(&self.start, |_| symmetries += 1);
        if self.symmetric { symmetries } else { 1 }
    }

    fn weights(&self, keys: &[Key], out: &mut Vec<u32>) {
        out.extend(keys.iter().map(|&key| {
            // The orbit-stabiliser theorem spares sorting the images.
            let (position, mut symmetries, mut keeping) = (self.unpack(key), 0, 0);
            self.game.images(&position, |image| {
                symmetries += 1;
                keeping += u32::from(image == position);
            });
            if self.symmetric { symmetries / keeping.max(1) } else { 1 }
        }));
    }

    fn images(&self, key: Key, out: &mut Vec<Key>) {
        let (position, first) = (self.unpack(key), out.len());
        if !self.symmetric {
            return out.push(key);
        }
        self.game.images(&position, |image| {
            out.extend(self.key(&image).filter(|key| !out[first..].contains(key)));
        });
    }

    fn write(&self, keys: &[Key], ending: &str, out: &mut String) {
        for &key in keys {
            Member::write(self, &self.unpack(key), out);
            out.push_str(ending);
        }
    }
}
