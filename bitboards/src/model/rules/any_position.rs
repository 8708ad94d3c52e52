//! A position with its game's types erased.

use std::sync::{Arc, OnceLock};

use super::member::Member;
use super::position::{Move, Position};
use super::walk::GameWalk;
use super::{Identity, Walk};
use crate::board::Board;
use crate::geometry::{Inputs, Site, Symmetries};
use crate::model::move_numbers::MoveList;
use crate::types::key::Key;
use crate::types::size::SizeBounds;
use crate::{Advice, Contents, Game, LimitError, Outcome, Side};

/// It is compiled for every game, so whatever can be done without the game's types is not here.
pub(super) trait AnyPosition: Send + Sync {
    fn side(&self) -> Side;
    fn text(&self) -> String;
    fn children(&self) -> Result<Vec<Position>, LimitError>;
    fn child(&self, index: usize) -> Result<Position, LimitError>;
    fn name_moves(&self, each: &mut dyn FnMut(&str)) -> Result<(), LimitError>;
    fn number_names(&self, out: &mut Vec<u32>) -> bool;
    fn play_named(&self, name: &str) -> Option<Position>;
    fn play_legal(&self, name: &str) -> Option<Position>;
    fn move_count(&self) -> Result<usize, LimitError>;
    fn routes(&self) -> Vec<Move>;
    fn case_matters(&self) -> bool;
    fn other_spelling(&self, text: &str) -> Option<Position>;
    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str>;
    fn pieces(&self) -> u32;
    fn board(&self) -> Board;
    fn contents(&self) -> Contents;
    fn inputs(&self, out: &mut Inputs);
    fn sites(&self) -> Vec<Site>;
    fn site_symmetries(&self) -> Option<&Symmetries>;
    fn all_moves(&self) -> Option<MoveList>;
    fn class(&self) -> Vec<Position>;
    fn key(&self) -> Option<Key>;
    fn class_key(&self) -> Option<Key>;
    fn walk(&self) -> Box<dyn Walk>;
    fn advice(&self) -> Vec<(Move, Advice)>;
    fn outcome(&self) -> Option<Outcome>;
    fn is_start(&self) -> bool;
    fn both_have_won(&self) -> bool;
    fn size_bounds(&self) -> Option<SizeBounds>;
    fn identity(&self) -> Option<&Identity>;
}

pub(super) struct Placed<G: Game> {
    member: Arc<Member<G>>,
    position: G::Position,
    /// [`Member::ending`], which listing the moves and playing one both need.
    ending: OnceLock<Option<Outcome>>,
}

impl<G: Game> Placed<G> {
    pub fn new(member: &Arc<Member<G>>, position: G::Position) -> Self {
        Placed { member: member.clone(), position, ending: OnceLock::new() }
    }

    #[inline(never)]
    fn ending(&self) -> Option<Outcome> {
        *self.ending.get_or_init(|| self.member.ending(&self.position))
    }
}

impl<G: Game> AnyPosition for Placed<G> {
    fn side(&self) -> Side {
        self.member.game.side(&self.position)
    }

    fn text(&self) -> String {
        let mut text = String::new();
        self.member.write(&self.position, &mut text);
        text
    }

    fn children(&self) -> Result<Vec<Position>, LimitError> {
        let mut children = Vec::new();
        self.member.expand(&self.position, &mut children)?;
        Ok(children.iter().map(|&(_, child)| Position::new(&self.member, child)).collect())
    }

    fn child(&self, index: usize) -> Result<Position, LimitError> {
        let mut children = Vec::with_capacity(2 * index + 8);
        self.member.expand(&self.position, &mut children)?;
        Ok(Position::new(&self.member, children[index].1))
    }

    fn name_moves(&self, each: &mut dyn FnMut(&str)) -> Result<(), LimitError> {
        if self.ending().is_some() { Ok(()) } else { self.member.name_moves(&self.position, each) }
    }

    fn number_names(&self, out: &mut Vec<u32>) -> bool {
        self.ending().is_some() || self.member.game.number_names(&self.position, out)
    }

    fn play_named(&self, name: &str) -> Option<Position> {
        let child = self.member.game.play_named(&self.position, name)?;
        self.ending().is_none().then(|| Position::new(&self.member, child))
    }

    fn play_legal(&self, name: &str) -> Option<Position> {
        Some(Position::new(&self.member, self.member.game.play_legal(&self.position, name)?))
    }

    fn move_count(&self) -> Result<usize, LimitError> {
        self.member.count_moves(&self.position, &mut Vec::new())
    }

    fn routes(&self) -> Vec<Move> {
        let mut routes = Vec::new();
        if self.ending().is_none() {
            self.member.game.routes(&self.position, &mut |name, child| {
                routes.push(Move { name, to: Position::new(&self.member, child) });
            });
        }
        routes
    }

    fn case_matters(&self) -> bool {
        G::CASE_MATTERS
    }

    fn other_spelling(&self, text: &str) -> Option<Position> {
        Some(Position::new(&self.member, self.member.game.other_spelling(&self.position, text)?))
    }

    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        self.member.game.split_moves(word)
    }

    fn pieces(&self) -> u32 {
        self.member.game.pieces(&self.position)
    }

    fn board(&self) -> Board {
        self.member.game.board(&self.position)
    }

    fn contents(&self) -> Contents {
        self.member.game.contents()
    }

    fn inputs(&self, out: &mut Inputs) {
        self.member.inputs(&self.position, out);
    }

    fn sites(&self) -> Vec<Site> {
        self.member.game.sites()
    }

    fn site_symmetries(&self) -> Option<&Symmetries> {
        self.member.game.site_symmetries()
    }

    fn all_moves(&self) -> Option<MoveList> {
        self.member.game.all_moves()
    }

    fn class(&self) -> Vec<Position> {
        let mut class = Vec::new();
        self.member.class(&self.position, &mut class);
        class.iter().map(|&image| Position::new(&self.member, image)).collect()
    }

    fn key(&self) -> Option<Key> {
        self.member.key(&self.position)
    }

    fn class_key(&self) -> Option<Key> {
        self.member.class_key(&self.position)
    }

    fn walk(&self) -> Box<dyn Walk> {
        Box::new(GameWalk::new(self.member.clone(), self.position))
    }

    fn advice(&self) -> Vec<(Move, Advice)> {
        let (game, mut advised) = (&self.member.game, Vec::new());
        if !self.member.misere && self.ending().is_none() {
            game.advise(&self.position, |played, child, advice| {
                let name = game.move_name(&self.position, played);
                advised.push((Move { name, to: Position::new(&self.member, child) }, advice));
            });
        }
        advised
    }

    fn outcome(&self) -> Option<Outcome> {
        if !G::CAN_BLOCK {
            return self.ending();
        }
        // A position with too many moves is not blocked.
        match self.move_count() {
            Ok(0) => self.member.expand(&self.position, &mut Vec::new()).unwrap_or(None),
            _ => None,
        }
    }

    fn is_start(&self) -> bool {
        self.position == self.member.start
    }

    fn both_have_won(&self) -> bool {
        if G::BOTH_CAN_WIN {
            return self.member.game.both_have_won(&self.position);
        }
        let Some(Outcome::Won(winner)) = self.ending() else { return false };
        let mut text = self.text();
        text.pop();
        text.push((!self.side()).letter());
        let turned = self.member.read(&text);
        turned.is_ok_and(|it| self.member.ending(&it) == Some(Outcome::Won(!winner)))
    }

    fn size_bounds(&self) -> Option<SizeBounds> {
        self.member.game.size_bounds(&self.position)
    }

    fn identity(&self) -> Option<&Identity> {
        self.member.identity.get()
    }
}
