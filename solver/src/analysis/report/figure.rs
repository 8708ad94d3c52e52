//! A number with its margin, and what may be said of it.

use serde::{Deserialize, Serialize};

use crate::analysis::odds::Method;
use crate::util::sample::Sample;

/// Fewer games say nothing of a mean.
pub(super) const MIN_GAMES: usize = 5;
/// The margins that make a difference significant: about three standard errors, since a report makes
/// many comparisons.
const SIGNIFICANT: f64 = 1.5;

/// A number that is exact, or has a margin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// The number.
    pub value: f64,
    /// The half-width of its 95% interval; 0 if exact.
    pub margin: f64,
    /// How it was found.
    pub method: Method,
    /// Whether it is only a lower bound, such as a length that the cut-off has shortened.
    pub at_least: bool,
}

impl Figure {
    pub(super) fn exact(value: f64) -> Figure {
        Figure { value, margin: 0.0, method: Method::Exact, at_least: false }
    }

    pub(super) fn sampled(value: f64, margin: f64) -> Figure {
        let value = (value * 1e4).round() / 1e4;
        Figure {
            value,
            margin: (margin * 1e4).ceil() / 1e4,
            method: Method::Sampled,
            at_least: false,
        }
    }

    /// The mean of scores from 0 to 1.
    pub(super) fn score(sample: Sample) -> Figure {
        Figure::sampled(sample.mean(), sample.share_margin())
    }

    /// The share of the cases that hold.
    pub(super) fn share(cases: impl Iterator<Item = bool>) -> Figure {
        Figure::score(cases.map(f64::from).collect())
    }

    /// The mean of counts.
    pub(super) fn mean(counts: impl Iterator<Item = f64>) -> Figure {
        let sample: Sample = counts.collect();
        Figure::sampled(sample.mean(), sample.count_margin())
    }

    /// The same number, as only a lower bound if `is_bound`.
    pub(super) fn at_least_if(self, is_bound: bool) -> Figure {
        Figure { at_least: is_bound, ..self }
    }

    /// Whether it is significantly greater than the other.
    pub(super) fn exceeds(self, other: impl Into<Figure>) -> bool {
        let other = other.into();
        !other.at_least
            && self.value - other.value > SIGNIFICANT * self.margin.hypot(other.margin) + 1e-9
    }

    /// Whether it is significantly less than the other.
    pub(super) fn is_below(self, other: impl Into<Figure>) -> bool {
        other.into().exceeds(self)
    }

    /// Such as `58% ± 4`, or `58.5% (exact)`.
    pub(super) fn percent(self) -> String {
        Figure { value: 100.0 * self.value, margin: 100.0 * self.margin, ..self }.with_unit("%")
    }

    /// Such as `31.4 ± 0.6` or `at least 200`, with no more digits than the margin leaves meaning to.
    pub(super) fn plain(self) -> String {
        self.with_unit("")
    }

    /// Such as `38 ± 1`, for a whole number with a whole margin.
    pub(super) fn whole(self) -> String {
        format!("{:.0}\u{a0}±\u{a0}{:.0}", self.value, self.margin)
    }

    fn with_unit(self, unit: &str) -> String {
        if self.at_least && self.margin == 0.0 {
            return format!("at least {}{unit}", (self.value * 10.0 + 1e-6).floor() / 10.0);
        }
        if self.method == Method::Exact {
            return format!("{}{unit} (exact)", (self.value * 10.0).round() / 10.0);
        }
        let digits = match self.margin {
            1.5.. => 0,
            0.0..0.15 if unit.is_empty() => 2,
            _ => 1,
        };
        let scale = 10f64.powi(digits as i32);
        let value = (self.value * scale).round() / scale + 0.0;
        let margin = (self.margin * scale - 1e-6).ceil() / scale + 0.0;
        let bound = if self.at_least { "at least " } else { "" };
        format!("{bound}{value:.digits$}{unit}\u{a0}±\u{a0}{margin:.digits$}")
    }
}

impl From<f64> for Figure {
    fn from(value: f64) -> Figure {
        Figure::exact(value)
    }
}
