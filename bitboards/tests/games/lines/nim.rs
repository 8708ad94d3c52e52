use std::collections::HashMap;

use kalmar_bitboards::internal::Random;
use kalmar_bitboards::{Outcome, Position, game};
use rand::prelude::*;

use crate::support::start;

/// Whether the side to move loses, by trying everything.
fn is_lost(position: &Position, known: &mut HashMap<String, bool>) -> bool {
    let text = position.to_string();
    if let Some(&lost) = known.get(&text) {
        return lost;
    }
    let lost = match position.outcome() {
        Some(outcome) => outcome != Outcome::Won(position.side()),
        None => position.moves().iter().filter(|legal| is_lost(&legal.to, known)).count() == 0,
    };
    known.insert(text, lost);
    lost
}

#[test]
fn boutons_theorem_holds() {
    let mut random = Random::seed_from_u64(1901);
    for _ in 0..20 {
        let heaps: Vec<_> = (0..random.random_range(1..=4))
            .map(|_| random.random_range(0..=7).to_string())
            .collect();
        let mut known = HashMap::new();
        is_lost(&start(&format!("nim heaps={}", heaps.join(","))), &mut known);
        for (text, lost) in known {
            let heaps = text.split([' ', '/']).filter_map(|heap| heap.parse::<u32>().ok());
            let sum = heaps.clone().fold(0, |sum, heap| sum ^ heap);
            assert_eq!(lost, sum == u32::from(heaps.max() <= Some(1)), "{text}");
        }
    }
}

#[test]
fn the_published_starts_have_none_and_three_winning_moves() {
    let winning = |rules| -> Vec<String> {
        let (results, mut known) = (start(rules).moves().into_iter().map(|m| m.to), HashMap::new());
        results.filter(|to| is_lost(to, &mut known)).map(|to| to.to_string()).collect()
    };
    assert!(winning("nim").is_empty());
    assert_eq!(winning("nim heaps=4,5,6"), ["3/5/6 o", "4/2/6 o", "4/5/1 o"]);
}

#[test]
fn heaps_may_be_large_or_many_but_never_grow() {
    assert_eq!(start("nim heaps=100000,2").play("a99999").unwrap().to_string(), "1/2 o");
    let many = game(&format!("nim heaps={}", ["2"; 16].join(","))).unwrap();
    kalmar_bitboards::contract::check(&many, 2);
    assert!(game("nim").unwrap().parse("5/4/4/4 x").is_err());
    assert!(game("nim heaps=").is_err());
}
