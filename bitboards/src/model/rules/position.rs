//! One position of any game.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::any_position::{AnyPosition, Placed};
use super::member::{Member, in_case};
use super::{Identity, Walk};
use crate::board::Board;
use crate::geometry::{Inputs, Site, Symmetries};
use crate::model::move_numbers::MoveList;
use crate::types::error::quote;
use crate::types::key::Key;
use crate::types::size::SizeBounds;
use crate::{Advice, Contents, Error, Game, LimitError, Outcome, Side};

/// A position, which knows its rules. It is displayed in the game's notation. Cloning is cheap.
#[derive(Clone)]
pub struct Position(Arc<dyn AnyPosition>);

/// A legal move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// Its name in the game's notation.
    pub name: String,
    /// The position that it leads to.
    pub to: Position,
}

impl Position {
    #[inline(never)]
    pub(super) fn new<G: Game>(member: &Arc<Member<G>>, position: G::Position) -> Position {
        Position(Arc::new(Placed::new(member, position)))
    }

    /// Who moves.
    pub fn side(&self) -> Side {
        self.0.side()
    }

    /// How the game has ended. `None` exactly when there is a move.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// The legal moves: none in a finished position.
    ///
    /// # Panics
    /// If a rules file goes past its limit of turns here. [`Position::try_moves`] does not.
    pub fn moves(&self) -> Vec<Move> {
        self.try_moves().unwrap_or_else(|limit| panic!("{limit}"))
    }

    /// The legal moves: none in a finished position.
    ///
    /// # Errors
    /// If a rules file goes past its limit of turns here.
    pub fn try_moves(&self) -> Result<Vec<Move>, LimitError> {
        let mut children = self.0.children()?.into_iter();
        let mut moves = Vec::with_capacity(children.len());
        self.name_moves(&mut |name| {
            moves.extend(children.next().map(|to| Move { name: name.to_owned(), to }));
        })?;
        Ok(moves)
    }

    /// Calls `each` with the name of every legal move in order, without the cost of playing them.
    #[doc(hidden)]
    pub fn name_moves(&self, each: &mut dyn FnMut(&str)) -> Result<(), LimitError> {
        self.0.name_moves(each)
    }

    /// [`Game::number_names`], which is quicker than [`Position::name_moves`].
    #[doc(hidden)]
    pub fn number_names(&self, out: &mut Vec<u32>) -> bool {
        self.0.number_names(out)
    }

    /// Where the legal move with this index leads, without the cost of naming any.
    #[doc(hidden)]
    pub fn child(&self, index: usize) -> Result<Position, LimitError> {
        self.0.child(index)
    }

    /// [`Game::play_legal`].
    #[doc(hidden)]
    pub fn play_legal(&self, name: &str) -> Option<Position> {
        self.0.play_legal(name)
    }

    /// How many legal moves there are, without the cost of naming them.
    #[doc(hidden)]
    pub fn move_count(&self) -> Result<usize, LimitError> {
        self.0.move_count()
    }

    /// The memory that it takes, with its allocation's header.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0) + 4 * size_of::<usize>()
    }

    /// [`Game::routes`], each as a move whose name is the route.
    #[doc(hidden)]
    pub fn routes(&self) -> Vec<Move> {
        self.0.routes()
    }

    /// The legal move that `text` spells.
    ///
    /// # Errors
    /// [`Error::Move`], which offers some legal moves, if there is none.
    pub fn find_move(&self, text: &str) -> Result<Move, Error> {
        let text = text.trim();
        if let Some(legal) = self.named(text)? {
            return Ok(legal);
        }
        // That is how engines write a pass.
        if text == "0000"
            && let Some(pass) = self.named("pass")?
        {
            return Ok(pass);
        }
        let mut moves = self.try_moves()?;
        let meant = moves.first().and_then(|_| self.0.other_spelling(&self.in_case(text)));
        let meant = meant.map(|meant| meant.to_string());
        let found = meant.and_then(|it| moves.iter().position(|legal| legal.to.to_string() == it));
        found.map(|index| moves.swap_remove(index)).ok_or_else(|| self.illegal(text))
    }

    /// The legal move whose name is `text`, in whatever case the game allows.
    fn named(&self, text: &str) -> Result<Option<Move>, LimitError> {
        if let Some(to) = self.0.play_named(text) {
            return Ok(Some(Move { name: text.to_owned(), to }));
        }
        let case_matters = self.0.case_matters();
        let mut index = 0;
        let mut found = None;
        self.name_moves(&mut |name| {
            if name.eq_ignore_ascii_case(text) && (!case_matters || name == text) {
                found.get_or_insert_with(|| (index, name.to_owned()));
            }
            index += 1;
        })?;
        found.map(|(index, name)| Ok(Move { name, to: self.0.child(index)? })).transpose()
    }

    /// The position after a list of moves, as [`Position::read_moves`] reads it.
    ///
    /// # Errors
    /// [`Error::Move`] for the first move that is not legal.
    pub fn play(&self, moves: &str) -> Result<Position, Error> {
        if let Some(next) = self.0.play_named(moves) {
            return Ok(next);
        }
        Ok(self.read_moves(moves)?.pop().map_or_else(|| self.clone(), |last| last.to))
    }

    /// The single moves of a move list, legal or not.
    pub fn split_moves<'a>(&self, moves: &'a str) -> Vec<&'a str> {
        moves.split_whitespace().flat_map(|word| self.0.split_moves(word)).collect()
    }

    /// How many of the players' pieces are on the board.
    pub fn pieces(&self) -> u32 {
        self.0.pieces()
    }

    /// The board and its pieces, for drawing.
    pub fn board(&self) -> Board {
        self.0.board()
    }

    /// The distinct positions of this one's symmetry class, itself included.
    pub fn class(&self) -> Vec<Position> {
        self.0.class()
    }

    /// The position's own key, if it has one.
    #[doc(hidden)]
    pub fn key(&self) -> Option<Key> {
        self.0.key()
    }

    /// The key that stands for the position's symmetry class, if it has one.
    #[doc(hidden)]
    pub fn class_key(&self) -> Option<Key> {
        self.0.class_key()
    }

    /// A line of play that begins here.
    #[doc(hidden)]
    pub fn walk(&self) -> Box<dyn Walk> {
        self.0.walk()
    }

    /// [`Game::advise`], where a search would ask for it.
    pub(crate) fn advice(&self) -> Vec<(Move, Advice)> {
        self.0.advice()
    }

    /// Whether the position is blocked, though [`Game::CAN_BLOCK`] says that none is.
    pub(crate) fn is_blocked_against_its_word(&self) -> bool {
        self.outcome().is_none() && self.walk().expand().is_ok_and(|it| it.moves() == 0)
    }

    /// Whether the position cannot arise, because play would have ended before both sides won.
    #[doc(hidden)]
    pub fn is_contradictory(&self) -> bool {
        !self.0.is_start() && self.both_have_won()
    }

    /// Whether both sides have won, in a game where play would have ended at the first win.
    pub(crate) fn both_have_won(&self) -> bool {
        self.0.both_have_won()
    }

    /// [`Game::contents`].
    #[doc(hidden)]
    pub fn contents(&self) -> Contents {
        self.0.contents()
    }

    /// Replaces `out` by [`Game::inputs`].
    #[doc(hidden)]
    pub fn inputs(&self, out: &mut Inputs) {
        self.0.inputs(out);
    }

    /// [`Game::sites`].
    #[doc(hidden)]
    pub fn sites(&self) -> Vec<Site> {
        self.0.sites()
    }

    /// [`Game::site_symmetries`].
    #[doc(hidden)]
    pub fn site_symmetries(&self) -> Option<&Symmetries> {
        self.0.site_symmetries()
    }

    /// [`Game::all_moves`].
    pub(crate) fn all_moves(&self) -> Option<MoveList> {
        self.0.all_moves()
    }

    /// [`Game::size_bounds`].
    #[doc(hidden)]
    pub fn size_bounds(&self) -> Option<SizeBounds> {
        self.0.size_bounds()
    }

    /// The identity of its rules.
    pub(super) fn identity(&self) -> Option<&Identity> {
        self.0.identity()
    }

    /// A user's text, as the game compares it.
    pub(super) fn in_case(&self, text: &str) -> String {
        in_case(text, self.0.case_matters())
    }

    pub(super) fn illegal(&self, text: &str) -> Error {
        const OFFERED: usize = 16;
        let mut names: Vec<String> = match self.try_moves() {
            Ok(moves) => moves.into_iter().map(|legal| legal.name).collect(),
            Err(limit) => return limit.into(),
        };
        names.sort_unstable();
        let offer = match names.len() {
            0 => "the game is over".to_owned(),
            1..=OFFERED => format!("the legal moves are {}", names.join(" ")),
            count => format!("the {count} legal moves begin {}", names[..OFFERED].join(" ")),
        };
        Error::Move(format!("{} in {}; {offer}", quote(text), quote(&self.to_string())))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.text())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

/// Positions are equal when their notation is.
impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.0.text() == other.0.text()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.text().hash(state);
    }
}
