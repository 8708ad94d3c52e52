//! The values of combinatorial game theory, as canonical forms. Equal values have equal numbers.

use kalmar_bitboards::Side;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub type Value = u32;

/// The value of a game that the second player wins.
pub const ZERO: Value = 0;

/// The values that `x` can move to, and those that `o` can.
pub type Options = [Vec<Value>; 2];

/// The most comparisons that are remembered.
const MAX_COMPARISONS: usize = 1 << 18;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Values {
    forms: Vec<Options>,
    /// The same game with the sides swapped.
    negatives: Vec<Value>,
    numbers: FxHashMap<Options, Value>,
    #[serde(skip)]
    is_at_most: FxHashMap<(Value, Value), bool>,
}

impl Values {
    pub fn new() -> Values {
        let mut values = Values::default();
        values.number(Options::default());
        values
    }

    /// Its number differs by at most 1.
    pub fn negative(&self, value: Value) -> Value {
        self.negatives[value as usize]
    }

    /// The value of a game with these options.
    pub fn of(&mut self, mut options: Options) -> Value {
        if self.is_at_most.len() > MAX_COMPARISONS {
            self.is_at_most.clear();
        }
        for side in Side::BOTH {
            self.drop_dominated(side, &mut options[side]);
        }
        let simplified = Side::BOTH.map(|side| {
            let (mut pending, mut kept) = (options[side].clone(), Vec::new());
            while let Some(option) = pending.pop() {
                // A move that a reply reverses gives way to the moves from that reply.
                let replies = self.forms[option as usize][!side].clone();
                match replies
                    .into_iter()
                    .find(|&reply| self.is_no_better_than(side, reply, &options))
                {
                    Some(reply) => pending.extend(&self.forms[reply as usize][side]),
                    None => kept.push(option),
                }
            }
            self.drop_dominated(side, &mut kept);
            kept
        });
        self.number(simplified)
    }

    fn drop_dominated(&mut self, side: Side, options: &mut Vec<Value>) {
        options.sort_unstable();
        options.dedup();
        let all = options.clone();
        options.retain(|&it| {
            !all.iter().any(|&other| other != it && self.is_no_better(side, it, other))
        });
    }

    /// Whether `a` is at most as good as `b` for a side.
    fn is_no_better(&mut self, side: Side, a: Value, b: Value) -> bool {
        let (low, high) = if side == Side::X { (a, b) } else { (b, a) };
        if let Some(&known) = self.is_at_most.get(&(low, high)) {
            return known;
        }
        let (gains, concessions) =
            (self.forms[low as usize][Side::X].clone(), self.forms[high as usize][Side::O].clone());
        let holds = !gains.into_iter().any(|gain| self.is_no_better(Side::X, high, gain))
            && !concessions
                .into_iter()
                .any(|concession| self.is_no_better(Side::X, concession, low));
        self.is_at_most.insert((low, high), holds);
        holds
    }

    /// The same for a game that has no number yet.
    fn is_no_better_than(&mut self, side: Side, value: Value, game: &Options) -> bool {
        let gains = self.forms[value as usize][side].clone();
        !game[!side].iter().any(|&concession| self.is_no_better(side, concession, value))
            && !gains.into_iter().any(|gain| self.is_no_better_than(!side, gain, game))
    }

    /// Numbers a canonical form, and its negative with it.
    fn number(&mut self, form: Options) -> Value {
        if let Some(&value) = self.numbers.get(&form) {
            return value;
        }
        let negative = [Side::O, Side::X].map(|side| {
            let mut options = Vec::from_iter(form[side].iter().map(|&it| self.negative(it)));
            options.sort_unstable();
            options
        });
        let value = self.forms.len() as Value;
        let forms = if negative == form { vec![form] } else { vec![form, negative] };
        self.negatives.extend((value..value + forms.len() as Value).rev());
        self.numbers.extend(forms.iter().cloned().zip(value..));
        self.forms.extend(forms);
        value
    }
}
