//! Values of combinatorial game theory, as numbered canonical forms. `x` is Left.

use rustc_hash::FxHashMap;

pub type Value = u32;

/// The values that Left can move to, and those that Right can. Both lists are sorted.
type Form = [Vec<Value>; 2];

const LEFT: usize = 0;
const RIGHT: usize = 1;
const MAX_COMPARISONS: usize = 1 << 20;

#[derive(Default)]
pub struct Values {
    forms: Vec<Form>,
    numbers: FxHashMap<Form, Value>,
    comparisons: FxHashMap<(Value, Value), bool>,
}

impl Values {
    pub fn len(&self) -> usize {
        self.forms.len()
    }

    pub fn is_zero(&self, value: Value) -> bool {
        self.forms[value as usize].iter().all(Vec::is_empty)
    }

    /// The value with the sides swapped.
    pub fn negative(&mut self, value: Value) -> Value {
        let [left, right] = self.forms[value as usize].clone();
        let negated = [right, left].map(|options| options.into_iter().map(|it| self.negative(it)).collect());
        self.number(negated)
    }

    /// The canonical form of a game whose options are canonical.
    pub fn simplest(&mut self, mut form: Form) -> Value {
        if self.comparisons.len() > MAX_COMPARISONS {
            self.comparisons.clear();
        }
        self.remove_dominated(&mut form);
        let game = self.number(form.clone());
        for (player, replier) in [(LEFT, RIGHT), (RIGHT, LEFT)] {
            let mut untested = std::mem::take(&mut form[player]);
            while let Some(option) = untested.pop() {
                let replies = self.forms[option as usize][replier].clone();
                match replies.into_iter().find(|&reply| self.prefers(replier, reply, game)) {
                    Some(reversing) => untested.extend(&self.forms[reversing as usize][player]),
                    None => form[player].push(option),
                }
            }
        }
        self.remove_dominated(&mut form);
        self.number(form)
    }

    fn remove_dominated(&mut self, form: &mut Form) {
        for (player, options) in form.iter_mut().enumerate() {
            let mut kept: Vec<Value> = Vec::new();
            for &option in &*options {
                if !kept.iter().any(|&better| self.prefers(player, better, option)) {
                    kept.retain(|&worse| !self.prefers(player, option, worse));
                    kept.push(option);
                }
            }
            *options = kept;
        }
    }

    /// Whether `a` is at least as good as `b` for a player.
    fn prefers(&mut self, player: usize, a: Value, b: Value) -> bool {
        if player == LEFT { self.is_at_most(b, a) } else { self.is_at_most(a, b) }
    }

    /// `g ≤ h` unless Left can move from `g` to at least `h`, or Right from `h` to at most `g`.
    fn is_at_most(&mut self, g: Value, h: Value) -> bool {
        if let Some(&known) = self.comparisons.get(&(g, h)) {
            return known;
        }
        let (lefts, rights) = (self.forms[g as usize][LEFT].clone(), self.forms[h as usize][RIGHT].clone());
        let holds = !lefts.into_iter().any(|left| self.is_at_most(h, left))
            && !rights.into_iter().any(|right| self.is_at_most(right, g));
        self.comparisons.insert((g, h), holds);
        holds
    }

    fn number(&mut self, mut form: Form) -> Value {
        form.iter_mut().for_each(|options| options.sort_unstable());
        *self.numbers.entry(form).or_insert_with_key(|form| {
            self.forms.push(form.clone());
            self.forms.len() as Value - 1
        })
    }
}
