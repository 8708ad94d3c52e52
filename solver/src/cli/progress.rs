//! The progress bar.

use std::fmt::Write;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{
    HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle,
};

use crate::cli::output;

const MEASURED: &str = "{msg} {wide_bar:.cyan/blue} {percent:>3}%  {elapsed}{left}";
const UNMEASURED: &str = "{spinner} {msg}  {human_pos}  {elapsed}";

/// Shows long work on standard error, if that is a terminal, and is wiped when dropped.
/// Drop it before printing results.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Bar {
        Bar::on(ProgressDrawTarget::stderr())
    }

    /// A bar for work that prints as it goes, which is hidden if it would get in the way of that.
    pub fn beside_results() -> Bar {
        if std::io::stdout().is_terminal() {
            Bar::on(ProgressDrawTarget::hidden())
        } else {
            Bar::new()
        }
    }

    fn on(target: ProgressDrawTarget) -> Bar {
        let blank = ProgressStyle::with_template("").expect("the template is valid");
        let bar = ProgressBar::with_draw_target(None, target).with_style(blank);
        Bar(bar.with_finish(ProgressFinish::AndClear))
    }
}

impl crate::util::progress::Progress for Bar {
    fn begin(&self, phase: &str, total: Option<u64>) {
        if self.0.is_hidden() {
            return;
        }
        let template = if total.is_some() { MEASURED } else { UNMEASURED };
        self.0.reset();
        self.0.set_length(total.unwrap_or(u64::MAX));
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        self.0.set_style(style.with_key("left", write_time_left));
        self.0.set_message(phase.to_owned());
        self.0.enable_steady_tick(Duration::from_millis(100));
    }

    fn advance(&self, units: u64) {
        self.0.inc(units);
    }

    fn note(&self, message: &str) {
        self.0.suspend(|| output::note(message));
    }
}

fn write_time_left(state: &ProgressState, line: &mut dyn Write) {
    if let Some(left) = time_left(state.elapsed(), state.fraction()) {
        // The line is a string, which takes every write.
        let _ = write!(line, ", about {:#} left", HumanDuration(left));
    }
}

/// The ETA at the mean rate. The latest rate is no guide, as a solve stands still to write a tier.
fn time_left(elapsed: Duration, done: f32) -> Option<Duration> {
    const MIN_SHARE_FOR_ETA: f32 = 0.01;
    (done >= MIN_SHARE_FOR_ETA).then(|| elapsed.mul_f32((1.0 - done) / done))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_mean_pace() {
        let left = |done| time_left(Duration::from_secs(60), done).map(|it| it.as_secs());
        assert_eq!([0.0, 0.25, 1.0].map(left), [None, Some(180), Some(0)]);
    }
}
