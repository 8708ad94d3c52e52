//! The trait that every game implements.

use std::hash::Hash;
use std::ops::ControlFlow;

use crate::board::Board;
use crate::cubes::{Cubes, Twin};
use crate::geometry::{Inputs, Site, Symmetries};
use crate::model::move_numbers::MoveList;
use crate::types::size::SizeBounds;
use crate::{Advice, Contents, Error, KeyReader, KeyWriter, LimitError, Outcome, Side};

/// The plain rules of a two-player game of perfect information.
///
/// These rules are the specification: every engine is held to them. Endless play is a draw.
/// The options `misere` and `start` are added from outside, so a game never mentions them.
pub trait Game: Send + Sync + 'static {
    /// Everything that decides what may happen next, the side to move included, and nothing else.
    /// Tables keep the least image of each position, so a change of order is a change of revision.
    type Position: Copy + Ord + Hash + Send + Sync;
    /// Whatever [`Game::move_name`] needs to name a move.
    type Move: Copy + Send + Sync;

    /// Whether upper and lower case differ in positions and moves. If not, input is lowered.
    const CASE_MATTERS: bool = false;

    /// Whether an unfinished position can have no move. `false` saves a search one ply of work.
    const CAN_BLOCK: bool = true;

    /// Whether play can meet both sides' conditions for a win at once. If not, a position whose
    /// winner depends on the side to move is refused as a start and by a search.
    #[doc(hidden)]
    const BOTH_CAN_WIN: bool = true;

    /// The position before the first move.
    fn start(&self) -> Self::Position;

    /// Who moves. A child with the same side as its parent is an extra turn.
    fn side(&self, position: &Self::Position) -> Side;

    /// How the game has ended, if it has. A side that has no move in an unfinished position loses;
    /// for another rule, return a draw here or offer a pass among the moves.
    fn outcome(&self, position: &Self::Position) -> Option<Outcome>;

    /// Calls `each` with every move of an unfinished position and the position that it leads to.
    fn moves(&self, position: &Self::Position, each: impl FnMut(Self::Move, Self::Position));

    /// The name of a move: without spaces or commas, and unique among the position's moves.
    fn move_name(&self, position: &Self::Position, played: Self::Move) -> String;

    /// Appends the position's notation, up to but not including the space and the side to move.
    fn write(&self, position: &Self::Position, out: &mut String);

    /// Reads what [`Game::write`] wrote, split at spaces into as many `fields` as the start has.
    ///
    /// # Errors
    /// [`Error::Position`] for a wrong shape or letter, too many pieces, or a piece where none can
    /// stand. The other methods must cope with every position that is accepted.
    fn parse(&self, fields: &[&str], side: Side) -> Result<Self::Position, Error>;

    /// Packs the position, side included, into no more bits than the start takes.
    /// A game that needs over 128 bits can be searched and played, but not tabulated.
    fn pack(&self, position: &Self::Position, key: &mut KeyWriter);

    /// Reads what [`Game::pack`] wrote, in the same order.
    fn unpack(&self, key: &mut KeyReader) -> Self::Position;

    /// The board and its pieces, for drawing.
    fn board(&self, position: &Self::Position) -> Board;

    /// How many of the players' pieces are on the board.
    fn pieces(&self, position: &Self::Position) -> u32;

    /// What a position can hold beyond the pieces of the start and of each side's first move.
    /// Exports as arrays have a plane for each kind of piece.
    fn contents(&self) -> Contents {
        Contents::default()
    }

    /// Calls `each` with the position's image under every symmetry, the identity included.
    /// The symmetries form a group, keep the start and the side, and commute with the rules.
    fn images(&self, position: &Self::Position, mut each: impl FnMut(Self::Position)) {
        each(*position);
    }

    /// The position that `text` leads to, where a move has more spellings than its name.
    /// It counts only if a legal move leads there too.
    fn other_spelling(&self, _position: &Self::Position, _text: &str) -> Option<Self::Position> {
        None
    }

    /// Calls `each` with other ways to enter the moves of an unfinished position on its
    /// [board](Game::board), and with the position that each leads to. A route is a text that
    /// mentions spots, as a move's name does: another path of a chain of jumps, say.
    fn routes(&self, _position: &Self::Position, _each: &mut dyn FnMut(String, Self::Position)) {}

    /// The moves that one word of a move list stands for, where moves may be run together.
    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        vec![word]
    }

    /// The most plies that play can last from here, in a game that cannot go on for ever.
    /// It tells a search that there is no cycle to look for.
    fn plies_left(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    /// Speeds up a search of an unfinished position: calls `each` with the moves that are worth
    /// trying, as [`Game::moves`] would, and with what is known of them. At least one must be a
    /// best move, depth included. If there is no call, or under `misere`, all moves are tried.
    fn advise(
        &self,
        _position: &Self::Position,
        _each: impl FnMut(Self::Move, Self::Position, Advice),
    ) {
    }

    /// Calls `each` with every well-formed position that has so many `pieces`, with either side to
    /// move, until it breaks. Only a game that reads [`Options::endgame`](crate::Options::endgame)
    /// is asked.
    fn placements(
        &self,
        _pieces: u32,
        _each: &mut dyn FnMut(Self::Position) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// About how many positions [`Game::placements`] has.
    fn count_placements(&self, _pieces: u32) -> f64 {
        0.0
    }

    /// Describes a position to a network. Its notation does, but its bitboards are quicker.
    #[doc(hidden)]
    fn inputs(&self, position: &Self::Position, out: &mut Inputs) {
        out.notation(&|text| self.write(position, text));
    }

    /// Where the cells of [`Inputs::pieces`] lie. A network then learns a shape once for all places.
    #[doc(hidden)]
    fn sites(&self) -> Vec<Site> {
        Vec::new()
    }

    /// How [`Game::images`] moves those cells, if it leaves each piece its kind.
    #[doc(hidden)]
    fn site_symmetries(&self) -> Option<&Symmetries> {
        None
    }

    /// The names of all moves of all positions, which then have a number each.
    #[doc(hidden)]
    fn all_moves(&self) -> Option<MoveList> {
        None
    }

    /// How many positions can follow from this one, if that can be bounded without playing.
    #[doc(hidden)]
    fn size_bounds(&self, _position: &Self::Position) -> Option<SizeBounds> {
        None
    }

    /// How the game ends when an unfinished position has no move.
    #[doc(hidden)]
    fn blocked(&self, position: &Self::Position) -> Outcome {
        Outcome::Won(!self.side(position))
    }

    /// Whether both sides have won in a way that no play leads to, for a game that knows this only
    /// at run time and so cannot set [`Game::BOTH_CAN_WIN`].
    #[doc(hidden)]
    fn both_have_won(&self, _position: &Self::Position) -> bool {
        false
    }

    /// [`Game::moves`] onto the end of a list, for a game that must see its earlier moves, or
    /// that may have too many.
    #[doc(hidden)]
    #[inline]
    fn push_moves(
        &self,
        position: &Self::Position,
        out: &mut Vec<(Self::Move, Self::Position)>,
    ) -> Result<(), LimitError> {
        self.moves(position, |played, child| out.push((played, child)));
        Ok(())
    }

    /// How many moves an unfinished position has. The caller drops what is appended to `_scratch`.
    #[doc(hidden)]
    #[inline]
    fn count_moves(
        &self,
        position: &Self::Position,
        _scratch: &mut Vec<(Self::Move, Self::Position)>,
    ) -> Result<usize, LimitError> {
        let mut count = 0;
        self.moves(position, |_, _| count += 1);
        Ok(count)
    }

    /// Calls `each` with the names of an unfinished position's moves in order, in a game that names
    /// them all at once. `None` leaves it to [`Game::move_name`].
    #[doc(hidden)]
    fn name_moves(
        &self,
        _position: &Self::Position,
        _each: &mut dyn FnMut(&str),
    ) -> Option<Result<(), LimitError>> {
        None
    }

    /// Appends a number for each name of [`Game::name_moves`], which stands for that name in every
    /// position. Gives false, and appends none, where the names have no such numbers.
    #[doc(hidden)]
    fn number_names(&self, _position: &Self::Position, _out: &mut Vec<u32>) -> bool {
        false
    }

    /// Where the move with just this name leads, if that is quicker to tell than all names are.
    /// The position may be finished, and what is said of it then is ignored.
    #[doc(hidden)]
    fn play_named(&self, _position: &Self::Position, _name: &str) -> Option<Self::Position> {
        None
    }

    /// [`Game::play_named`] for a move that is known to be legal.
    #[doc(hidden)]
    fn play_legal(&self, _position: &Self::Position, _name: &str) -> Option<Self::Position> {
        None
    }

    /// The least of [`Game::images`].
    #[doc(hidden)]
    #[inline]
    fn least_image(&self, position: &Self::Position) -> Self::Position {
        let mut least = *position;
        self.images(position, |image| least = least.min(image));
        least
    }

    /// The least position that is known to have the same verdict, even by a symmetry that moves
    /// the start.
    #[doc(hidden)]
    #[inline]
    fn least_equivalent(&self, position: &Self::Position) -> Self::Position {
        self.least_image(position)
    }

    /// The game as the cube engine needs it, from [`stone_cubes`](crate::stone_cubes). Unless
    /// `symmetric`, it must use no symmetry.
    fn cubes(&self, _symmetric: bool) -> Option<Box<dyn Cubes>> {
        None
    }

    /// The game as a rules file, which the compiler turns into cubes.
    #[doc(hidden)]
    fn twin(&self) -> Option<&dyn Twin> {
        None
    }

    /// The text and the options of a rules file that agrees with the game on every position.
    /// Proofs and their certificates go by it, on a board of any size.
    #[doc(hidden)]
    fn rules_file(&self) -> Option<(&'static str, String)> {
        None
    }
}
