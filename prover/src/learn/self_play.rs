//! Self-play, which labels its positions by temporal differences (tree backup).
//!
//! The side that seems to win plays as a proof would. The other follows the larger subproofs, so
//! that the examples are those that a search will meet.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::estimate::sigmoid;
use super::network::Network;
use super::trainer::Example;
use crate::bits::tune;
use crate::games::{Child, Estimate, Game};
use crate::rules::Lead;
use crate::rules::position::Position;

/// One ply of a game.
struct Ply {
    position: Position,
    need: Lead,
    /// Where its children begin in the list of all, and which of that list was played.
    first: usize,
    played: usize,
}

/// Plays a game from a position, and appends its examples.
pub fn play(
    game: &dyn Game,
    network: &Network,
    (mut position, mut need): (Position, Lead),
    random: &mut Xoshiro256PlusPlus,
    out: &mut Vec<Example>,
) {
    let (mut plies, mut children) = (Vec::with_capacity(64), Vec::with_capacity(512));
    let noise = [(); 2].map(|()| tune!("NOISE", 0.4) * random.random::<f32>().powi(2) + 0.02);
    let mut target = loop {
        let first = children.len();
        if let Some(lead) = game.candidates(&position, need, &mut children) {
            break Estimate::settled(lead, need, game.has_scores());
        }
        if let Some(lost) = network.estimate(game, &position, need, &mut children[first..]) {
            children.truncate(first);
            break Estimate { logit: -lost.estimate.logit, cost: 0.0 };
        }
        let played = match random.random::<f32>() < noise[position.side] {
            true => random.random_range(first..children.len()),
            false => first + choose(&children[first..], random),
        };
        plies.push(Ply { position, need, first, played });
        (position, need) = (children[played].position, 1 - need);
    };
    out.push(Example { position, need, target });
    for Ply { position, need, first, played } in plies.into_iter().rev() {
        let estimate = &mut children[played].estimate;
        *estimate = blend(*estimate, target);
        target = Estimate::of_parent(&children[first..]);
        children.truncate(first);
        out.push(Example { position, need, target });
    }
}

fn choose(children: &[Child], random: &mut Xoshiro256PlusPlus) -> usize {
    let seems_lost = children.iter().all(|child| child.estimate.logit > tune!("LOST", 1.0));
    let mut badness = |child: &Child| {
        let Estimate { logit, cost } = child.estimate;
        let plain = if seems_lost { tune!("DOUBT", 0.5) * logit - cost } else { child.estimate.effort() };
        plain + tune!("JITTER", 2.0) * random.random::<f32>()
    };
    let ranked = children.iter().map(&mut badness).enumerate();
    ranked.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
}

/// The network's estimate of a position, corrected by what followed it.
fn blend(estimate: Estimate, later: Estimate) -> Estimate {
    let mix = |first: f32, later: f32| first + tune!("TRACE", 0.7) * (later - first);
    let chance = mix(sigmoid(estimate.logit), sigmoid(later.logit)).clamp(1e-5, 1.0 - 1e-5);
    Estimate { logit: (chance / (1.0 - chance)).ln(), cost: mix(estimate.cost, later.cost) }
}
