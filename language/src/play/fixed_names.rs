//! Names that are worked out once, for a game in which a move's name does not depend on the board.

use kalmar_bitboards::Side;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::names::Speller;
use super::position::Position;
use super::routes::played;
use super::rule::Rule;
use super::stencil::Match;
use super::turn::{MoveGenerator, Play};
use crate::ground::board::Cell;
use crate::ground::letters::{EMPTY, Letters};
use crate::ground::{Entry, Ground, MOVES, Touch, Turn, Write};

/// The most names, with the gaps between them, that are kept.
const MAX_NAMES: usize = 1 << 18;

/// The names of one side's moves. Each has a number, and a stencil is known by its address.
#[derive(Default)]
pub struct FixedNames {
    names: Vec<Box<str>>,
    by_name: FxHashMap<Box<str>, u32>,
    /// For each stencil, the name of its match at each anchor.
    by_match: FxHashMap<usize, Vec<u32>>,
    /// For each name, the stencil and the anchor of its first match.
    firsts: Vec<(usize, Cell)>,
    /// Whether several matches can make one move, as the rows that a disc of Othello traps do.
    has_namesakes: bool,
}

impl FixedNames {
    /// `None` unless each match is a whole move, with a name that is the same on any board, and two
    /// matches lead to one position just if they have one name.
    pub fn new<const W: usize, const P: usize>(
        ground: &Ground,
        turn: &MoveGenerator<W, P>,
        side: Side,
    ) -> Option<FixedNames> {
        let has_namesakes = !turn.is_distinct;
        (turn.is_unfiltered && (!has_namesakes || only_places(&ground.turns[side])))
            .then_some(())?;
        let mut fixed = FixedNames { has_namesakes, ..FixedNames::default() };
        let mut placements = FxHashSet::default();
        for (play, found) in turn
            .all_stencils()
            .flat_map(|(play, it)| it.all_matches().map(move |found| (play, found)))
        {
            let name: Box<str> = fixed_name(ground, &play.rule, found, side)?.into();
            let next = fixed.names.len() as u32;
            let number = *fixed.by_name.entry(name.clone()).or_insert(next);
            if number == next {
                fixed.names.push(name);
                fixed.firsts.push((address(found), found.anchor));
            }
            // A new name must fill a new cell, and an old one do just what it did before.
            let is_new = !has_namesakes || placements.insert(placement(play, found));
            if is_new != (number == next) || fixed.by_match.len() * ground.board.len() > MAX_NAMES {
                return None;
            }
            let numbers = fixed.by_match.entry(address(found)).or_default();
            numbers.resize(ground.board.len(), 0);
            numbers[usize::from(found.anchor)] = number;
        }
        let cells = FxHashSet::from_iter(placements.iter().map(|(cell, ..)| cell));
        (cells.len() == placements.len()).then_some(fixed)
    }

    /// The position after the move with this name, if it is legal.
    pub fn play<const W: usize, const P: usize>(
        &self,
        turn: &MoveGenerator<W, P>,
        position: &Position<W, P>,
        name: &str,
    ) -> Option<Position<W, P>> {
        let named = *self.by_name.get(name)?;
        let (play, found) = self.first_match(turn, named)?;
        let mut is_legal = turn.opens_with(play, found, position);
        if !is_legal {
            self.each_move(turn, position, |number| is_legal |= number == named);
        }
        is_legal.then(|| played_whole(turn, position, play, found))?
    }

    /// The same for a move that is known to be legal.
    pub fn play_legal<const W: usize, const P: usize>(
        &self,
        turn: &MoveGenerator<W, P>,
        position: &Position<W, P>,
        name: &str,
    ) -> Option<Position<W, P>> {
        let (play, found) = self.first_match(turn, *self.by_name.get(name)?)?;
        played_whole(turn, position, play, found)
    }

    /// Calls `each` with the names of the moves of the `turn` that it is of, and tells if there are any.
    pub fn list<const W: usize, const P: usize>(
        &self,
        turn: &MoveGenerator<W, P>,
        position: &Position<W, P>,
        each: &mut dyn FnMut(&str),
    ) -> bool {
        self.each_move(turn, position, |number| each(&self.names[number as usize]))
    }

    /// [`FixedNames::list`] as numbers, whose lowest bit is the side.
    pub fn number<const W: usize, const P: usize>(
        &self,
        turn: &MoveGenerator<W, P>,
        position: &Position<W, P>,
        out: &mut Vec<u32>,
    ) -> bool {
        let side = position.side() as u32;
        self.each_move(turn, position, |number| out.push(2 * number + side))
    }

    fn first_match<'a, const W: usize, const P: usize>(
        &self,
        turn: &'a MoveGenerator<W, P>,
        number: u32,
    ) -> Option<(&'a Play<W, P>, Match<'a, W, P>)> {
        let (wanted, anchor) = self.firsts[number as usize];
        let mut matches =
            turn.all_stencils().map(|(play, stencil)| (play, Match { stencil, anchor }));
        matches.find(|&(_, found)| address(found) == wanted)
    }

    /// Calls `each` with the number of every move's name, in the order of the moves.
    #[inline(always)]
    fn each_move<const W: usize, const P: usize>(
        &self,
        turn: &MoveGenerator<W, P>,
        position: &Position<W, P>,
        mut each: impl FnMut(u32),
    ) -> bool {
        let mut last = (0, &[][..]);
        let mut seen = SmallVec::<[u32; 32]>::new();
        turn.choices(
            MOVES,
            position,
            None,
            #[inline(always)]
            |choice| {
                let Some((_, found)) = choice else { return };
                if last.0 != address(found) {
                    last = (address(found), &self.by_match[&address(found)]);
                }
                let number = last.1[usize::from(found.anchor)];
                if self.has_namesakes {
                    if seen.contains(&number) {
                        return;
                    }
                    seen.push(number);
                }
                each(number);
            },
        )
    }
}

#[inline(never)]
fn played_whole<const W: usize, const P: usize>(
    turn: &MoveGenerator<W, P>,
    position: &Position<W, P>,
    play: &Play<W, P>,
    found: Match<W, P>,
) -> Option<Position<W, P>> {
    let (played, focus) = play.rule.play_seldom(found, position)?;
    turn.finish(played, focus)
}

fn address<const W: usize, const P: usize>(found: Match<W, P>) -> usize {
    std::ptr::from_ref(found.stencil).addr()
}

/// Whether every move fills one empty cell, and `after` neither fills a cell nor empties one. Moves
/// that fill different cells then lead to different positions.
fn only_places(turn: &Turn) -> bool {
    let puts_piece = |touch: &&Touch| matches!(touch.write, Write::Put(letter) if letter != EMPTY);
    let places = |entry: &Entry| {
        let Entry::Play(play) = entry else { return false };
        play.then.is_none()
            && play.rule.instances.iter().all(|instance| {
                let only = written(&instance.touches).next().filter(puts_piece);
                only.is_some_and(|it| it.fits == Letters::of(EMPTY))
                    && written(&instance.touches).count() == 1
            })
    };
    let instances = turn.after_rules().flat_map(|rule| &rule.instances);
    let mut rewritten = instances.flat_map(|instance| written(&instance.touches));
    turn.lists[MOVES].iter().flatten().all(places)
        && rewritten.all(|it| puts_piece(&it) && !it.fits.has(EMPTY))
}

fn written(touches: &[Touch]) -> impl Iterator<Item = &Touch> {
    touches.iter().filter(|touch| touch.write != Write::Keep)
}

/// All that tells where a match that fills one cell leads: that cell, its letter, the focus and the rule.
fn placement<const W: usize, const P: usize>(
    play: &Play<W, P>,
    found: Match<W, P>,
) -> (Option<Cell>, Option<Write>, Option<Cell>, usize) {
    let touch = written(&found.stencil.instance.touches).next();
    let cell = touch.map(|touch| touch.cell + found.anchor);
    (cell, touch.map(|touch| touch.write), found.leaves_focus(), std::ptr::from_ref(play).addr())
}

/// A match's name, if the owners of all that it overwrites are known.
fn fixed_name<const W: usize, const P: usize>(
    ground: &Ground,
    rule: &Rule<W, P>,
    found: Match<W, P>,
    side: Side,
) -> Option<String> {
    let mut example = Position::empty(0, side);
    for touch in written(&found.stencil.instance.touches) {
        let letter = touch.fits.iter().next()?;
        let owner = ground.alphabet.owner(letter);
        touch.fits.iter().all(|other| ground.alphabet.owner(other) == owner).then_some(())?;
        example.put(touch.cell + found.anchor, letter);
    }
    let [name, _] = Speller::new(ground).spellings(&[played(&example, rule, found)]);
    Some(name)
}
