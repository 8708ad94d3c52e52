//! Random rules files of the kinds from which the prover derives knowledge, and their near misses.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Race,
    Lines,
    Joins,
    Gravity,
    Filling,
    Capture,
    Jumps,
    Flipping,
}

pub const FAMILIES: [Family; 8] = {
    use Family::*;
    [Race, Lines, Joins, Gravity, Filling, Capture, Jumps, Flipping]
};

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// One of some texts that are parted by semicolons.
    fn pick(&mut self, choices: &'static str) -> &'static str {
        Vec::from_iter(choices.split(';')).choose(&mut self.0).unwrap().trim()
    }

    /// A board with a random letter in each cell.
    fn board(&mut self, width: usize, height: usize, letters: &str) -> String {
        let mut letter = |_| char::from(*letters.as_bytes().choose(&mut self.0).unwrap());
        Vec::from_iter((0..height).map(|_| String::from_iter((0..width).map(&mut letter))))
            .join("/")
    }
}

/// The text of a file, and its options.
pub fn invent(family: Family, seed: u64) -> (String, Vec<&'static str>) {
    let dice = &mut Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut options = Vec::from_iter(dice.0.random_bool(0.2).then_some("misere=yes"));
    let holes = dice.pick(";;; holes = 'a1'; holes = 'b2'; holes = 'corners'");
    let stuck = dice.pick("lose; lose; lose; lose; win; draw");
    let text = match family {
        Family::Race => format!(
            "board = '{}'\npieces.neutral = '#'\nstart = {{ x = 'rank(1)', o = 'rank(-1)'{} }}\n\
             moves = ['x . -> . x along {}', '{} along {}']\nends = ['{}', '{}']\nstuck = '{stuck}'",
            dice.pick("3x4; 3x5; 4x4; 2x5"),
            dice.pick(";;, '#' = 'b2'"),
            dice.pick("forward; forward forward-left forward-right; forward forward-left"),
            dice.pick("x o -> . x; x [o#] -> . x; x o . -> . . x; x x . -> . x x; x ? . -> . $2 x"),
            dice.pick("forward-left forward-right; forward; forward forward-right"),
            dice.pick("win if has(x@row(-1)); win if count(x@row(-1)) >= 2; x wins if has(x@rank(-1))"),
            dice.pick(
                "win if count(o) = 0; win if count(x) - count(o) > 1; draw if count(x) + count(o) < 4;
                 lose if has(x x x) and not has(x@row(1)); win if has(x o x) or count(o@edge) != 2 and has(x@centre)"
            ),
        ),
        Family::Lines => format!(
            "board = '{}'\n{holes}\nmoves = ['{}']\nends = ['{} if has({} along {}){}']\nstuck = '{}'",
            dice.pick("3x3; 4x3; 5x2"),
            dice.pick(". -> x; . -> x; . -> x; .@!row(-1) -> x; . . -> x o along e"),
            dice.pick("win; win; win; x wins"),
            dice.pick("x x x; x x x; x{4}; x x x; x o x; x . x"),
            dice.pick("all; all; orthogonal; e ne; path(e n)"),
            dice.pick(";;; ', 'draw if count(o) > 3; ', 'lose if has(o o o)"),
            dice.pick("draw; draw; draw; lose; win"),
        ),
        Family::Joins => format!(
            "board = '{}'\ntiling = '{}'\n{holes}\nmoves = ['. -> x']\nends = [{}]\nstuck = '{stuck}'",
            dice.pick("3x3; 4x2; 3x3; 2x5"),
            dice.pick("hex; hex-nw; square"),
            dice.pick(
                "'x wins if joins(x, rank(1), rank(-1))', 'o wins if joins(o, file(1), file(-1))';
                 'win if joins(x, rank(1), file(1), file(-1) rank(-1))';
                 'win if joins(x, file(1), file(-1) along orthogonal)';
                 'win if not joins([o.], rank(1), rank(-1))'"
            ),
        ),
        Family::Gravity => format!(
            "board = '{}'\n{holes}\nmoves = ['| [xo]* . -> $1 x along {}']\n\
             ends = ['win if has({} along {}){}']\nstuck = '{}'",
            dice.pick("4x3; 3x4; 2x6; 3x4; 5x2"),
            dice.pick("n; n; s; e; w"),
            dice.pick("x{3}; x{3}; x{4}"),
            dice.pick("all; all; orthogonal; e diagonal"),
            dice.pick(";;;; ', 'lose if has(o{3})"),
            dice.pick("draw; draw; draw; draw; draw; lose"),
        ),
        Family::Filling => format!(
            "board = '{}'\n{holes}\npieces.neutral = '#'\n\
             moves = [{{ for = 'x', do = '{}' }}, {{ for = 'o', do = '{}' }}]\nstuck = '{stuck}'",
            dice.pick("4x4; 5x3; 3x5; 7x2; 4x5"),
            dice.pick(
                ". . -> # # along n; . . -> x x along n; . . . -> # # # along path(n e);
                 . .@!rank(2) -> # # along n; . . -> # # along orthogonal"
            ),
            dice.pick(". . -> # # along e; . . -> o o along e; . . . -> # # # along e; . . -> # # along ne"),
        ),
        Family::Capture => format!(
            "board = '4x3'\nstart = '{}'\nmoves = ['{} along {}']\nstuck = '{stuck}'",
            dice.board(4, 3, "xxxooo."),
            dice.pick("x o -> . x; x o -> . x; x o . -> . . x; x [xo] -> . x; x o -> x .; x .* o -> . $2 x"),
            dice.pick("orthogonal; orthogonal; all; forward left right"),
        ),
        Family::Jumps => {
            let ways = dice.pick("e w; orthogonal; e n; forward forward-left");
            let again = dice.pick("^x o . -> . . x; ^x o . -> . . x; ^x o -> . x; x o -> x .; ^x . -> . x");
            format!(
                "board = '5x3'\nstart = '{}'\n\
                 moves = [{{ do = 'x o . -> . . x along {ways}', then = 'more {}' }}]\n\
                 parts.more = [{}{{ do = '{again} along {ways}'{} }}]\n{}\nstuck = '{stuck}'",
                dice.board(5, 3, "xxoo."),
                dice.pick(";;;;; if count(o) > 2"),
                dice.pick("'pass',; 'pass',; 'pass',; 'pass',; "),
                dice.pick(";;, then = 'more'"),
                dice.pick(";; ends = ['win if count(o) < 3']"),
            )
        }
        Family::Flipping => {
            let ways = dice.pick("all; all; orthogonal; n e s w ne");
            options.push(dice.pick("komi=0; komi=0; komi=1; komi=-2"));
            format!(
                "board = '5x4'\nstart = '{}'\nmoves = ['. o+ x -> ^x $2 x along {ways}']\n\
                 after = ['^x o+ x -> x x+ x along {ways}']\nstuck = 'pass'\nscore = 'count(x)'\n{}",
                dice.board(5, 4, "xxoo..."),
                dice.pick("; bonus = 'count(.)'"),
            )
        }
    };
    (text, options)
}
