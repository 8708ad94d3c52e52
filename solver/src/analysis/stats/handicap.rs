//! What the favoured side is worth in skill.

use kalmar_bitboards::Side;
use serde::Serialize;

use super::SkillPoint;
use crate::Result;
use crate::analysis::odds::{Method, Odds};

/// How much less skill the favoured player can have and still break even.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Handicap {
    /// The skill of the other player.
    pub against: f64,
    /// Who scores more when both have that skill: `x`, `o`, or neither as far as can be told.
    pub favoured: Option<char>,
    /// The skill at which the favoured player scores a half. `None` if random play scores more.
    pub break_even: Option<f64>,
    /// `against` less `break_even`.
    pub handicap: Option<f64>,
    /// How it was found.
    pub method: Method,
    /// The half-width of the 95% interval of `break_even`; 0 if exact. If neither side is favoured,
    /// either may still be worth this much.
    pub margin: f64,
}

/// The odds between a skill of `x` and one of `o`.
type OddsAt<'a> = &'a dyn Fn([f64; 2]) -> Result<Odds>;

impl Handicap {
    /// The handicap against the skill of a point of the curve.
    pub(super) fn at(level: SkillPoint, odds: OddsAt) -> Result<Handicap> {
        let against = level.skill;
        let method = level.odds.method;
        let weakened = |side| Weakened { side, against, odds };
        let is_ahead = |&side: &Side| Surplus::of(side, against, level.odds).is_significant(1.0);
        let favoured = Side::BOTH.into_iter().find(is_ahead);
        let break_even = match favoured {
            Some(side) => weakened(side).break_even(Surplus::of(side, against, level.odds))?,
            None => Some(against),
        };
        let margin = match (method, break_even, favoured) {
            (Method::Exact, ..) | (_, None, _) => 0.0,
            (_, Some(skill), Some(side)) => {
                weakened(side).margin(skill, -1.0)?.max(weakened(side).margin(skill, 1.0)?)
            }
            (_, Some(skill), None) => {
                weakened(Side::X).margin(skill, -1.0)?.max(weakened(Side::O).margin(skill, -1.0)?)
            }
        };
        let rounded = |skill: f64| (skill * 1e4).round() / 1e4;
        Ok(Handicap {
            against,
            favoured: favoured.map(Side::letter),
            break_even: break_even.map(rounded),
            handicap: break_even.map(|skill| rounded(against - skill)),
            method,
            margin: rounded(margin),
        })
    }
}

/// A side that plays with less skill than the one `against` it.
struct Weakened<'a> {
    side: Side,
    against: f64,
    odds: OddsAt<'a>,
}

impl Weakened<'_> {
    fn surplus_at(&self, skill: f64) -> Result<Surplus> {
        let mut skills = [self.against; 2];
        skills[self.side] = skill;
        Ok(Surplus::of(self.side, skill, (self.odds)(skills)?))
    }

    /// The skill at which it scores a half, given one at which it is ahead.
    fn break_even(&self, mut ahead: Surplus) -> Result<Option<f64>> {
        let mut step = 0.08;
        let mut behind = loop {
            let weaker = self.surplus_at((ahead.skill - step).max(0.0))?;
            match weaker {
                Surplus { surplus: ..=0.0, .. } => break weaker,
                Surplus { skill: 0.0, .. } => {
                    return Ok((!weaker.is_significant(1.0)).then_some(0.0));
                }
                _ => ahead = weaker,
            }
            step *= 1.5;
        };
        // Regula falsi, which stops once the surplus is lost in the noise or the rounding.
        for _ in 0..12 {
            let between = self.surplus_at(behind.root(ahead))?;
            *(if between.surplus > 0.0 { &mut ahead } else { &mut behind }) = between;
            if between.surplus.abs() <= between.margin.max(2e-5) {
                break;
            }
        }
        Ok(Some(behind.root(ahead)))
    }

    /// How far it is from a skill, downwards (-1) or upwards (1), to one at which the side is clearly
    /// behind or ahead. More skill never hurts, so the true break-even lies within that.
    fn margin(&self, from: f64, direction: f64) -> Result<f64> {
        let room = if direction < 0.0 { from } else { self.against - from };
        let mut step = 0.01;
        while step < room && !self.surplus_at(from + direction * step)?.is_significant(direction) {
            step *= 2.0;
        }
        Ok(step.min(room))
    }
}

/// By how much a side with some skill scores more than a half.
#[derive(Clone, Copy)]
struct Surplus {
    skill: f64,
    surplus: f64,
    margin: f64,
}

impl Surplus {
    fn of(side: Side, skill: f64, odds: Odds) -> Surplus {
        let surplus = if side == Side::X { odds.advantage - 0.5 } else { 0.5 - odds.advantage };
        Surplus { skill, surplus, margin: odds.margin }
    }

    /// Whether it has this sign, beyond its margin.
    fn is_significant(self, sign: f64) -> bool {
        sign * self.surplus > self.margin.max(1e-9)
    }

    /// The skill at which the straight line through two surpluses has none.
    fn root(self, other: Surplus) -> f64 {
        self.skill + (other.skill - self.skill) * self.surplus / (self.surplus - other.surplus)
    }
}
