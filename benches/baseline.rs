//! A textbook solver, against which Kalmar's speed is measured: `baseline [odds] GAME [OPTIONS]`.
//!
//! It runs on one thread, finds the symmetry classes through a hash map, keeps every move in both
//! directions, and works back from the ends with a counter for each class. It takes its rules from
//! Kalmar and nothing else, and writes no table. Its one line of JSON has the keys of `--json`.

use std::collections::{HashMap, VecDeque};
use std::error::Error;

use kalmar::bitboards::internal::{Expansion, Key};
use kalmar::{Outcome, Rules, Side};

/// Where a game between random players is given up, as in `kalmar odds`.
const MAX_PLIES: usize = 200;

struct Node {
    key: Key,
    side: Side,
    outcome: Option<Outcome>,
    successors: Vec<u32>,
}

/// Every class that can arise, the start's first.
fn explore(rules: &Rules) -> Option<Vec<Node>> {
    let mut keys = vec![rules.start().class_key()?];
    let mut numbers = HashMap::from([(keys[0], 0)]);
    let mut nodes: Vec<Node> = Vec::new();
    let mut expansion = Expansion::default();
    while let Some(&key) = keys.get(nodes.len()) {
        rules.batch().expand(&[key], &mut expansion).ok()?;
        let number = |&child: &Key| {
            *numbers.entry(child).or_insert_with(|| {
                keys.push(child);
                keys.len() as u32 - 1
            })
        };
        let successors = expansion.children.iter().map(number).collect();
        let found = expansion.nodes[0];
        nodes.push(Node { key, side: found.side, outcome: found.outcome, successors });
    }
    Some(nodes)
}

/// The winner and the depth of each class that is not drawn.
fn retrograde(nodes: &[Node]) -> Vec<Option<(Side, u32)>> {
    let mut predecessors = vec![Vec::new(); nodes.len()];
    let mut solved = vec![None; nodes.len()];
    let mut queue = VecDeque::new();
    for (number, node) in nodes.iter().enumerate() {
        for &successor in &node.successors {
            predecessors[successor as usize].push(number as u32);
        }
        if let Some(Outcome::Won(winner)) = node.outcome {
            solved[number] = Some((winner, 0));
            queue.push_back((number, winner, 0));
        }
    }
    let mut open: Vec<u32> = nodes.iter().map(|node| node.successors.len() as u32).collect();
    while let Some((number, winner, depth)) = queue.pop_front() {
        for parent in predecessors[number].iter().map(|&parent| parent as usize) {
            open[parent] -= 1;
            if solved[parent].is_none() && (nodes[parent].side == winner || open[parent] == 0) {
                solved[parent] = Some((winner, depth + 1));
                queue.push_back((parent, winner, depth + 1));
            }
        }
    }
    solved
}

fn solve(rules: &Rules, nodes: &[Node]) -> String {
    let (value, depth) = match retrograde(nodes)[0] {
        Some((winner, depth)) if winner == nodes[0].side => ("win", depth.to_string()),
        Some((_, depth)) => ("loss", depth.to_string()),
        None => ("draw", "null".to_owned()),
    };
    let mut weights = Vec::new();
    nodes.iter().for_each(|node| rules.batch().weights(&[node.key], &mut weights));
    let total: u64 = weights.into_iter().map(u64::from).sum();
    format!(r#"{{"value": "{value}", "depth": {depth}, "positions": {{"total": {total}}}}}"#)
}

/// The odds between random players, by letting the probability flow a ply at a time.
fn odds(nodes: &[Node]) -> String {
    let mut wins = [0.0; 2];
    let mut chances = vec![0.0; nodes.len()];
    chances[0] = 1.0;
    for _ in 0..=MAX_PLIES {
        let mut next = vec![0.0; nodes.len()];
        for (node, chance) in nodes.iter().zip(chances).filter(|&(_, chance)| chance > 0.0) {
            if let Some(Outcome::Won(winner)) = node.outcome {
                wins[winner] += chance;
            }
            for &successor in &node.successors {
                next[successor as usize] += chance / node.successors.len() as f64;
            }
        }
        chances = next;
    }
    format!(r#"{{"x": {}, "o": {}}}"#, wins[Side::X], wins[Side::O])
}

fn main() -> Result<(), Box<dyn Error>> {
    let line = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
    let of_odds = line.strip_prefix("odds ");
    let rules = kalmar::game(of_odds.unwrap_or(&line))?;
    let nodes = explore(&rules).ok_or("its positions are too wide for keys")?;
    println!("{}", if of_odds.is_some() { odds(&nodes) } else { solve(&rules, &nodes) });
    Ok(())
}
