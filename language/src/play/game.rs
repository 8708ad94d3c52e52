//! The plain rules as a [`Game`].

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use kalmar_bitboards::board::Board;
use kalmar_bitboards::geometry::{Inputs, Site, Symmetries};
use kalmar_bitboards::internal::MoveList;
use kalmar_bitboards::{Contents, Error, Game, KeyReader, KeyWriter, LimitError, Outcome, Side};

use super::all_moves::all_moves;
use super::fixed_names::FixedNames;
use super::position::{LetterMask, Position};
use super::{Child, PlainRules, inputs};
use crate::ground::board::Cell;
use crate::ground::letters::{EMPTY, Letters};
use crate::ground::piles::Piles;
use crate::ground::views::Element;
use crate::ground::{Entry, Finish, Ground, Stuck};

pub struct FileGame<const W: usize, const P: usize> {
    rules: Arc<PlainRules<W, P>>,
    /// The symmetries that make a class, but for the identity.
    images: Vec<Element>,
    /// The same with the identity, as a group of their own.
    class: Symmetries,
    /// For each side, once a move has been named.
    fixed_names: [OnceLock<Option<FixedNames>>; 2],
    /// Letters whose count falls with every turn: a monotone measure, which bounds the game's length.
    monotone_letters: Option<LetterMask>,
    /// The letters that an endgame places.
    in_play: Letters,
    /// The letters that a network sees.
    input_letters: Vec<LetterMask>,
}

impl<const W: usize, const P: usize> FileGame<W, P> {
    pub fn new(rules: Arc<PlainRules<W, P>>, folded: bool) -> Self {
        let mut images =
            if folded { rules.symmetries.all().collect() } else { rules.views.keeping.clone() };
        let map = |&element: &Element| {
            (0..rules.ground.board.len()).map(|cell| rules.symmetries.cell(element, cell)).collect()
        };
        let class = Symmetries::new(images.iter().map(map));
        images.remove(0);
        let mask = |letters| LetterMask::new(letters, rules.ground.alphabet.all());
        let monotone_letters = monotone_letters(&rules.ground).map(mask);
        let in_play = rules.ground.letters_in_play();
        FileGame {
            input_letters: inputs::letter_masks(&rules.ground),
            rules,
            images,
            class,
            fixed_names: Default::default(),
            monotone_letters,
            in_play,
        }
    }

    fn fixed_names(&self, position: &Position<W, P>) -> Option<&FixedNames> {
        let side = position.side();
        let new = || FixedNames::new(&self.rules.ground, &self.rules.turns[side], side);
        self.fixed_names[side]
            .get_or_init(new)
            .as_ref()
            .filter(|_| self.rules.is_one_turn(position))
    }

    /// The cells of a least set of pieces for which the end that holds would still hold.
    fn decisive(&self, position: &Position<W, P>) -> Vec<usize> {
        let position = &self.rules.without_ko(position);
        let mut ends = self.rules.turns[position.side()].ends.iter();
        let end = ends.find(|(_, when)| when.holds(position, None));
        let Some((Finish::Win | Finish::Loss, when)) = end else { return Vec::new() };
        let mut state = position.state(self.rules.ground.board.len());
        let is_needed = |&cell: &usize| {
            let letter = std::mem::replace(&mut state.letters[cell], EMPTY);
            let is_needed = !when.holds(&Position::of(&state), None);
            if is_needed {
                state.letters[cell] = letter;
            }
            is_needed
        };
        position.occupied().iter().filter(is_needed).collect()
    }

    /// Fills the cells from `cell` on, with so many `pieces` of the players and any neutral ones.
    fn place(
        &self,
        position: Position<W, P>,
        cell: Cell,
        pieces: u32,
        each: &mut dyn FnMut(Position<W, P>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Ground { board, alphabet, .. } = &*self.rules.ground;
        if pieces == 0 {
            each(position)?;
            each(position.with_side_flipped())?;
        }
        for next in cell..(board.len() as Cell + 1).saturating_sub(pieces.max(1) as Cell) {
            for letter in self.in_play.iter().filter(|&letter| letter != EMPTY) {
                let Some(left) = pieces.checked_sub(alphabet.owner(letter).is_some().into()) else {
                    continue;
                };
                let mut placed = position;
                placed.put(next, letter);
                self.place(placed, next + 1, left, each)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// The empty cell or the pieces, if every rule uses some up and no turn is a pass.
fn monotone_letters(ground: &Ground) -> Option<Letters> {
    let empty = Letters::of(EMPTY);
    let always_decreases = |letters: &Letters| {
        ground.turns.iter().all(|turn| {
            let uses_up = |entry: &Entry| match entry {
                Entry::Pass => false,
                Entry::Play(play) => play.rule.instances.iter().all(|it| it.gain(*letters).1 < 0),
            };
            turn.after.is_empty() && turn.lists.iter().flatten().flatten().all(uses_up)
        })
    };
    let candidates = [empty, Letters(ground.alphabet.all().0 & !empty.0)];
    candidates.into_iter().find(always_decreases).filter(|_| {
        ground.stuck != Stuck::Passes
            && ground.piles == Piles::Flat
            && ground.alphabet.ko().is_none()
    })
}

impl<const W: usize, const P: usize> Game for FileGame<W, P> {
    type Position = Position<W, P>;
    type Move = u32;

    const CASE_MATTERS: bool = true;

    fn start(&self) -> Self::Position {
        Position::of(&self.rules.ground.start)
    }

    #[inline]
    fn side(&self, position: &Self::Position) -> Side {
        position.side()
    }

    #[inline]
    fn outcome(&self, position: &Self::Position) -> Option<Outcome> {
        self.rules.ending(position)
    }

    fn blocked(&self, position: &Self::Position) -> Outcome {
        self.rules.blocked(position)
    }

    fn both_have_won(&self, position: &Self::Position) -> bool {
        self.rules.has_two_winners(position)
    }

    fn moves(&self, position: &Self::Position, mut each: impl FnMut(u32, Self::Position)) {
        let mut children = Vec::new();
        self.push_moves(position, &mut children).expect("callers use `push_moves`, which can fail");
        children.into_iter().for_each(|(number, child)| each(number, child));
    }

    #[inline]
    fn push_moves(
        &self,
        position: &Self::Position,
        out: &mut Vec<Child<W, P>>,
    ) -> Result<(), LimitError> {
        self.rules.children(position, out)
    }

    #[inline]
    fn count_moves(
        &self,
        position: &Self::Position,
        scratch: &mut Vec<Child<W, P>>,
    ) -> Result<usize, LimitError> {
        self.rules.count_children(position, scratch)
    }

    fn move_name(&self, position: &Self::Position, played: u32) -> String {
        self.rules.names(position).unwrap_or_default().swap_remove(played as usize)
    }

    fn name_moves(
        &self,
        position: &Self::Position,
        each: &mut dyn FnMut(&str),
    ) -> Option<Result<(), LimitError>> {
        let turn = &self.rules.turns[position.side()];
        if self.fixed_names(position).is_some_and(|it| it.list(turn, position, each)) {
            return Some(Ok(()));
        }
        Some(self.rules.names(position).map(|names| names.iter().for_each(|name| each(name))))
    }

    fn number_names(&self, position: &Self::Position, out: &mut Vec<u32>) -> bool {
        let turn = &self.rules.turns[position.side()];
        self.fixed_names(position).is_some_and(|it| it.number(turn, position, out))
    }

    fn play_named(&self, position: &Self::Position, name: &str) -> Option<Self::Position> {
        self.fixed_names(position)?.play(&self.rules.turns[position.side()], position, name)
    }

    fn play_legal(&self, position: &Self::Position, name: &str) -> Option<Self::Position> {
        self.fixed_names(position)?.play_legal(&self.rules.turns[position.side()], position, name)
    }

    fn other_spelling(&self, position: &Self::Position, text: &str) -> Option<Self::Position> {
        self.rules.parse_move(position, text)
    }

    fn routes(&self, position: &Self::Position, each: &mut dyn FnMut(String, Self::Position)) {
        self.rules.routes_of_moves(position, each);
    }

    fn write(&self, position: &Self::Position, out: &mut String) {
        let PlainRules { ground, ranks, .. } = &*self.rules;
        ground.write(ranks, |cell| position.content(cell), position.tallies(), out);
    }

    fn parse(&self, fields: &[&str], side: Side) -> Result<Self::Position, Error> {
        Ok(Position::of(&self.rules.ground.read_fields(fields, side)?))
    }

    #[inline]
    fn pack(&self, position: &Self::Position, key: &mut KeyWriter) {
        self.rules.keys.pack(position, key);
    }

    #[inline]
    fn unpack(&self, key: &mut KeyReader) -> Self::Position {
        self.rules.keys.unpack(key)
    }

    fn board(&self, position: &Self::Position) -> Board {
        let picture = self.rules.ground.picture(&position.state(self.rules.ground.board.len()));
        picture.decided(self.outcome(position), |_| self.decisive(position))
    }

    fn contents(&self) -> Contents {
        self.rules.ground.contents()
    }

    fn all_moves(&self) -> Option<MoveList> {
        Some(all_moves(&self.rules.ground))
    }

    fn inputs(&self, position: &Self::Position, out: &mut Inputs) {
        inputs::describe(&self.rules.ground, &self.input_letters, position, out);
    }

    fn sites(&self) -> Vec<Site> {
        let board = &self.rules.ground.board;
        board.cells().map(|cell| (cell.into(), board.place(cell))).collect()
    }

    fn site_symmetries(&self) -> Option<&Symmetries> {
        Some(&self.rules.symmetries)
    }

    #[inline]
    fn pieces(&self, position: &Self::Position) -> u32 {
        let pieces = self.rules.players.cells(position);
        match self.rules.ground.piles {
            piles if Position::<W, P>::HAS_PILES => position.total(position.occupied(), piles),
            _ => pieces.count(),
        }
    }

    #[inline]
    fn images(&self, position: &Self::Position, mut each: impl FnMut(Self::Position)) {
        each(*position);
        self.images.iter().for_each(|&element| each(self.rules.image(element, position)));
    }

    #[inline]
    fn least_image(&self, position: &Self::Position) -> Self::Position {
        position.least_image(&self.class)
    }

    #[inline]
    fn least_equivalent(&self, position: &Self::Position) -> Self::Position {
        position.least_image(&self.rules.symmetries)
    }

    fn plies_left(&self, position: &Self::Position) -> Option<u32> {
        let board = kalmar_bitboards::geometry::Cells::below(self.rules.ground.board.len());
        let swaps = self.rules.unused_swap(position, Side::O).map_or(0, |swap| {
            // A swap of no pieces leaves `o` with none, so without a flag it may swap once more.
            let is_idle = position.side() == Side::O && self.pieces(position) == 0;
            1 + u32::from(is_idle && swap.flag.is_none())
        });
        self.monotone_letters.map(|letters| (letters.cells(position) & board).count() + swaps)
    }

    fn placements(
        &self,
        pieces: u32,
        each: &mut dyn FnMut(Self::Position) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.count_placements(pieces) == 0.0 {
            return ControlFlow::Continue(());
        }
        self.place(Position::empty(0, Side::X), 0, pieces, each)
    }

    fn count_placements(&self, pieces: u32) -> f64 {
        let Ground { board, alphabet, .. } = &*self.rules.ground;
        let Some(others) = (board.len() as u32).checked_sub(pieces) else { return 0.0 };
        let players = f64::from(Letters(self.in_play.0 & alphabet.players().0).count());
        let ways = (1..=pieces).map(|piece| players * f64::from(others + piece) / f64::from(piece));
        2.0 * ways.product::<f64>()
            * (f64::from(self.in_play.count()) - players).powi(others as i32)
    }
}
