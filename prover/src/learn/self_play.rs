//! Self-play, which labels its positions by temporal differences, as in Q(λ).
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
    /// What the children's estimates say of it.
    backed_up: Estimate,
    /// The estimate of the child that was played, unless that was chosen at random.
    played: Option<Estimate>,
}

/// Plays a game from a position, and appends its examples.
pub fn play(
    game: &dyn Game,
    network: &Network,
    (mut position, mut need): (Position, Lead),
    random: &mut Xoshiro256PlusPlus,
    out: &mut Vec<Example>,
) {
    let (mut plies, mut children) = (Vec::with_capacity(64), Vec::with_capacity(64));
    let noise = [(); 2].map(|()| tune!("NOISE", 0.4) * random.random::<f32>().powi(2) + 0.02);
    let mut target = loop {
        children.clear();
        if let Some(lead) = game.candidates(&position, need, &mut children) {
            break Estimate::settled(lead, need, game.has_scores());
        }
        if let Some(lost) = network.estimate(game, &position, need, &mut children) {
            break Estimate { logit: -lost.estimate.logit, cost: 0.0 };
        }
        let backed_up = Estimate::of_parent(&children);
        let explores = random.random::<f32>() < noise[position.side];
        let child = match explores {
            true => children[random.random_range(0..children.len())],
            false => choose(&children, backed_up, random),
        };
        plies.push(Ply { position, need, backed_up, played: (!explores).then_some(child.estimate) });
        (position, need) = (child.position, 1 - need);
    };
    out.push(Example { position, need, target });
    for Ply { position, need, backed_up, played } in plies.into_iter().rev() {
        target = played.map_or(backed_up, |played| corrected(backed_up, played, target));
        out.push(Example { position, need, target });
    }
}

fn choose(children: &[Child], parent: Estimate, random: &mut Xoshiro256PlusPlus) -> Child {
    let seems_lost = parent.logit < -tune!("LOST", 1.0);
    let (mut best, jitter, doubt) = ((f32::MAX, &children[0]), tune!("JITTER", 2.0), tune!("DOUBT", 0.5));
    for child in children {
        let Estimate { logit, cost } = child.estimate;
        let plain = if seems_lost { doubt * logit - cost } else { cost + tune!("GREED", 3.0) * (child.estimate.effort() - cost) };
        let rank = plain + jitter * random.random::<f32>();
        if rank < best.0 {
            best = (rank, child);
        }
    }
    *best.1
}

/// Passes the error in the estimate of the child that was played on to its parent. Taking the best
/// of the children again would hide it behind the next that is overrated.
fn corrected(parent: Estimate, child: Estimate, later: Estimate) -> Estimate {
    let error = sigmoid(later.logit) - sigmoid(child.logit);
    let chance = (sigmoid(parent.logit) - tune!("TRACE", 0.7) * error).clamp(1e-5, 1.0 - 1e-5);
    let cost = parent.cost + tune!("CTRACE", 0.7) * (later.cost - child.cost);
    Estimate { logit: (chance / (1.0 - chance)).ln(), cost: cost.max(0.0) }
}
