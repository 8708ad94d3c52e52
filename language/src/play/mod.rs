//! The plain rules of a file, on bitboards.
//!
//! They are the specification that every engine is held to, and are compiled for a few sizes of
//! position. [`FileGame`] presents them as a [`Game`](kalmar_bitboards::Game).

mod checks;
mod fixed_names;
mod game;
mod inspect;
mod keys;
mod names;
mod orbits;
mod playouts;
mod position;
mod routes;
mod stencil;
mod turn;
mod turn_search;

use std::sync::Arc;

use checks::CheckBuilder;
use game::FileGame;
use kalmar_bitboards::geometry::Symmetries;
use kalmar_bitboards::internal::Key;
use kalmar_bitboards::{AnyGame, KeyReader, KeyWriter, LimitError, Outcome, Side};
use keys::Keys;
pub use orbits::{Orbits, ViewSet};
pub use playouts::{Cause, Clamp, Playout, Style};
use position::{LetterMask, Position};
use turn::MoveGenerator;
use turn_search::{Deduplicator, TurnSearch, check_turns};

use crate::ground::board::Cell;
use crate::ground::symmetry::Symmetry;
use crate::ground::views::{Element, Views};
use crate::ground::{Finish, Ground, MOVES, State, Stuck};
use crate::limits;

/// [`PlainRules`] of any size.
pub trait AnyPlainRules: Orbits + Keying + inspect::Inspect {
    /// The game, whose classes are whole orbits if it is `folded`.
    fn game(self: Arc<Self>, folded: bool) -> AnyGame;
    fn key_scheme(&self) -> String;
}

/// How positions are packed into keys.
pub trait Keying: Send + Sync {
    fn key_of(&self, state: &State) -> Option<Key>;
    fn state_of(&self, key: Key) -> State;
}

/// `None` if they would be over the limit of their size. `group` has the symmetries that keep the
/// sides.
pub fn plain_rules(ground: &Arc<Ground>, group: &[Symmetry]) -> Option<Arc<dyn AnyPlainRules>> {
    Some(match (ground.board.len(), ground.alphabet.len()) {
        (..=64, ..=4) => Arc::new(PlainRules::<1, 2>::new(ground, group)?),
        (..=64, ..=8) => Arc::new(PlainRules::<1, 3>::new(ground, group)?),
        (..=256, ..=8) => Arc::new(PlainRules::<4, 3>::new(ground, group)?),
        _ => Arc::new(PlainRules::<{ limits::WORDS }, 6>::new(ground, group)?),
    })
}

struct PlainRules<const W: usize, const P: usize> {
    turns: [MoveGenerator<W, P>; 2],
    ground: Arc<Ground>,
    keys: Keys,
    symmetries: Symmetries,
    views: Views,
    players: LetterMask,
    ranks: Vec<Vec<Cell>>,
}

/// A move is known by its place among the moves of its position.
type Child<const W: usize, const P: usize> = (u32, Position<W, P>);

impl<const W: usize, const P: usize> PlainRules<W, P> {
    fn new(ground: &Arc<Ground>, group: &[Symmetry]) -> Option<Self> {
        let mut builder = CheckBuilder::new(ground);
        let [x, o] = ground.turns.each_ref().map(|turn| MoveGenerator::new(turn, &mut builder));
        let maps = group.iter().map(|it| it.cells.iter().map(|&cell| cell.into()).collect());
        Some(PlainRules {
            turns: [x?, o?],
            ground: ground.clone(),
            keys: Keys::new(ground),
            symmetries: Symmetries::new(maps),
            views: Views::new(group, ground),
            players: LetterMask::new(ground.alphabet.players()),
            ranks: ground.board.ranks(),
        })
    }

    /// How the game has ended by its `ends`.
    #[inline(always)]
    fn ending(&self, position: &Position<W, P>) -> Option<Outcome> {
        let mut ends = self.turns[position.side()].ends.iter();
        ends.find(|(_, when)| when.holds(position, None)).map(|end| self.outcome(end.0, position))
    }

    fn outcome(&self, finish: Finish, position: &Position<W, P>) -> Outcome {
        match finish {
            Finish::Win => Outcome::Won(position.side()),
            Finish::Loss => Outcome::Won(!position.side()),
            Finish::Draw => Outcome::Draw,
            Finish::Score => Outcome::by_lead(self.turns[Side::X].lead(position).signum() as i32),
        }
    }

    /// Appends the moves of an unfinished position, a forced pass included.
    #[inline(always)]
    fn children(
        &self,
        position: &Position<W, P>,
        out: &mut Vec<Child<W, P>>,
    ) -> Result<(), LimitError> {
        let first = out.len();
        self.turns(position, out)?;
        if out.len() == first && self.ground.stuck == Stuck::Passes {
            self.turns(&position.with_side_flipped(), out)?;
            if out.len() > first {
                out.truncate(first);
                out.push((0, position.with_side_flipped()));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn turns(
        &self,
        position: &Position<W, P>,
        out: &mut Vec<Child<W, P>>,
    ) -> Result<(), LimitError> {
        let (turn, first) = (&self.turns[position.side()], out.len());
        let number = |out: &Vec<Child<W, P>>| (out.len() - first) as u32;
        if turn.is_simple() {
            turn.choices(
                MOVES,
                position,
                None,
                #[inline(always)]
                |choice| {
                    if let Some((play, found)) = choice {
                        out.push((number(out), play.apply(found, position).with_side_flipped()));
                    }
                },
            );
            return Ok(());
        }
        let mut seen = Deduplicator::default();
        if self.ground.turns[position.side()].lists.len() > 1 {
            let add = |child, _| {
                push_if_new(child, &mut seen, out, first);
                check_turns(out.len() - first)
            };
            return TurnSearch::default().follow(turn, position, add);
        }
        turn.choices(
            MOVES,
            position,
            None,
            #[inline(always)]
            |choice| {
                let played = choice.map(|(play, it)| (play.apply(it, position), it.leaves_focus()));
                let (played, focus) = played.unwrap_or((*position, None));
                push_if_new(turn.finish(played, focus), &mut seen, out, first);
            },
        );
        check_turns(out.len() - first)
    }

    #[inline(always)]
    fn image(&self, element: Element, position: &Position<W, P>) -> Position<W, P> {
        let mut image = *position;
        for plane in &mut image.planes {
            *plane = self.symmetries.image(element, *plane);
        }
        image
    }

    #[inline]
    fn key(&self, position: &Position<W, P>) -> Option<Key> {
        KeyWriter::packed(|key| self.keys.pack(position, key))
    }

    #[inline]
    fn position(&self, key: Key) -> Position<W, P> {
        self.keys.unpack(&mut KeyReader::new(key))
    }
}

/// Appends a child, unless it is among those from the `first` on.
#[inline(always)]
fn push_if_new<const W: usize, const P: usize>(
    child: Position<W, P>,
    seen: &mut Deduplicator,
    out: &mut Vec<Child<W, P>>,
    first: usize,
) {
    let child = ((out.len() - first) as u32, child);
    if seen.is_new(&child, &out[first..], |it| it.1.quick_hash(), |a, b| a.1 == b.1) {
        out.push(child);
    }
}

impl<const W: usize, const P: usize> AnyPlainRules for PlainRules<W, P> {
    fn game(self: Arc<Self>, folded: bool) -> AnyGame {
        FileGame::new(self, folded).into()
    }

    fn key_scheme(&self) -> String {
        self.keys.scheme()
    }
}

impl<const W: usize, const P: usize> Keying for PlainRules<W, P> {
    fn key_of(&self, state: &State) -> Option<Key> {
        self.key(&Position::of(state))
    }

    fn state_of(&self, key: Key) -> State {
        self.position(key).state(self.ground.board.len())
    }
}
