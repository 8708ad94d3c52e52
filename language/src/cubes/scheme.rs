//! How the positions of one game are laid out as cubes.
//!
//! A *sector* is all layouts with the same side to move, counters, and number of cells in each
//! group. A tier is a set of sectors that lead to each other. A table keeps its scheme as data, so
//! it is read without the analysis that chose it.

use std::collections::{BTreeMap, BTreeSet};

use kalmar_bitboards::Side;
use petgraph::Directed;
use petgraph::graphmap::GraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::partition::{Partition, Sizes};
use super::regions::{Goals, NO_GOALS, Regions};
use crate::ground::counters::{self, CounterBits};
use crate::ground::effects::Counts;
use crate::ground::letters::Letter;
use crate::ground::materials::{Material, Materials};
use crate::ground::symmetry::Symmetry;
use crate::ground::{Entry, Ground, MOVES, needs_focus};

/// All the choices that the addresses of a game's cubes depend on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scheme {
    /// If there are any, the letters here are those of their [`Regions`].
    #[serde(default, skip_serializing_if = "are_none")]
    pub(super) goals: Goals,
    pub(super) groups: Partition,
    /// Sorted. If some swap the sides, every cube has `x` to move.
    pub(super) symmetries: Vec<Symmetry>,
    /// The parts that are half-moves, and have tiers of their own.
    pub(super) halves: Vec<usize>,
    pub(super) tiers: Vec<TierPlan>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TierPlan {
    pub sectors: Vec<SectorPlan>,
    pub cyclic: bool,
    pub children: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SectorPlan {
    pub o_to_move: bool,
    pub list: usize,
    pub tallies: CounterBits,
    /// The numbers of each letter that its positions can have. Other lanes are no positions.
    pub materials: Vec<Vec<u8>>,
}

/// What the layouts of a sector share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SectorKey {
    pub side: Side,
    pub list: usize,
    pub tallies: CounterBits,
    pub sizes: Sizes,
}

fn are_none(goals: &Goals) -> bool {
    *goals == NO_GOALS
}

/// Which sectors lead to which. Each is known by the place of its key among all.
type SectorGraph = GraphMap<u32, (), Directed, FxBuildHasher>;

/// The parts that may be half-moves: the last of their turn, and the same wherever the focus is.
///
/// Played as such, the choices of a turn's two parts add up. Played as one step they multiply.
pub(super) fn possible_halves(ground: &Ground) -> Vec<usize> {
    let is_half = |entry: &Entry| match entry {
        Entry::Pass => false,
        Entry::Play(play) => play.then.is_none() && !needs_focus(&play.rule.instances),
    };
    let is_plain = |&list: &usize| {
        ground
            .turns
            .iter()
            .all(|it| it.after.is_empty() && it.lists[list].iter().flatten().all(is_half))
    };
    (1..ground.turns[Side::X].lists.len()).filter(is_plain).collect()
}

impl Scheme {
    /// `None` if a half-move would be in a cycle, or might undo the first half of its turn.
    pub(super) fn new(
        ground: &Ground,
        group: &[Symmetry],
        goals: Goals,
        groups: Partition,
        halves: &[usize],
        materials: &Materials,
    ) -> Option<Scheme> {
        // An endgame begins with the same lanes in every view, so both sides need the same letters.
        let letters = ground.endgame.map(|_| ground.letters_in_play());
        let can_swap = groups.swapped(&ground.alphabet).is_some()
            && letters.is_none_or(|letters| ground.alphabet.partners(letters) == letters);
        let symmetries: Vec<Symmetry> =
            group.iter().filter(|it| can_swap || !it.swaps).cloned().collect();
        let swaps = symmetries.iter().any(|it| it.swaps);
        let stored =
            |it: &Material| if swaps && it.side == Side::O { swapped(it, ground) } else { *it };
        let key = |it: &Material| SectorKey {
            side: it.side,
            list: it.list,
            tallies: it.tallies,
            sizes: groups.sizes(&it.counts),
        };
        let keys: Vec<SectorKey> = materials.all.iter().map(|it| key(&stored(it))).collect();
        if may_undo(materials, key) {
            return None;
        }

        let mut members: BTreeMap<SectorKey, BTreeSet<Counts>> = BTreeMap::new();
        for (&key, material) in keys.iter().zip(&materials.all) {
            members.entry(key).or_default().insert(stored(material).counts);
        }
        let sectors = Vec::from_iter(members.keys().copied());
        let number = |key: &SectorKey| sectors.partition_point(|it| it < key) as u32;
        let numbers = Vec::from_iter(keys.iter().map(number));
        let mut graph = SectorGraph::default();
        for &sector in &numbers {
            graph.add_node(sector);
        }
        for step in &materials.moves {
            graph.add_edge(numbers[step.from], numbers[step.to], ());
        }
        let tiers = in_order(&graph);
        let numbered = tiers
            .iter()
            .enumerate()
            .flat_map(|(tier, sectors)| sectors.iter().map(move |&it| (it, tier)));
        let tier_of: FxHashMap<u32, usize> = numbered.collect();

        let sector = |key: &SectorKey| SectorPlan {
            o_to_move: key.side == Side::O,
            list: key.list,
            tallies: key.tallies,
            materials: members[key]
                .iter()
                .map(|it| it[..ground.alphabet.len()].iter().map(|&count| count as u8).collect())
                .collect(),
        };
        let plan = |(tier, own): (usize, &Vec<u32>)| {
            let keys = Vec::from_iter(own.iter().map(|&it| sectors[it as usize]));
            let mut children: BTreeSet<usize> =
                own.iter().flat_map(|&it| graph.neighbors(it)).map(|it| tier_of[&it]).collect();
            let cyclic = children.remove(&tier);
            let is_sound = !cyclic || keys.iter().all(|key| key.list == MOVES);
            is_sound.then(|| TierPlan {
                sectors: keys.iter().map(sector).collect(),
                cyclic,
                children: children.into_iter().collect(),
            })
        };
        let tiers = tiers.iter().enumerate().map(plan).collect::<Option<_>>()?;
        Some(Scheme { goals, groups, symmetries, halves: halves.to_vec(), tiers })
    }

    /// Its name for people.
    pub fn name(&self) -> String {
        let groups: Vec<String> = self.groups.0.iter().map(|it| it.len().to_string()).collect();
        let goals = if are_none(&self.goals) { "" } else { ", goals apart" };
        format!("cubes in {} tiers, letters grouped {}{goals}", self.tiers.len(), groups.join("+"))
    }

    /// Its symmetries that keep the sides, each as the image of every cell.
    pub fn keeping_sides(&self) -> Vec<Vec<u16>> {
        self.symmetries.iter().filter(|it| !it.swaps).map(|it| it.cells.clone()).collect()
    }

    pub(crate) fn symmetries(&self) -> &[Symmetry] {
        &self.symmetries
    }

    pub(super) fn swaps(&self) -> bool {
        self.symmetries.iter().any(|it| it.swaps)
    }

    pub(super) fn key(&self, sector: &SectorPlan) -> SectorKey {
        let side = if sector.o_to_move { Side::O } else { Side::X };
        let sizes = self.groups.sizes(&counts(&sector.materials[0]));
        SectorKey { side, list: sector.list, tallies: sector.tallies, sizes }
    }

    /// Whether it can be used for these rules without going out of bounds, as one from a damaged
    /// table might not.
    pub(super) fn is_of(&self, ground: &Ground, regions: &Regions, group: &[Symmetry]) -> bool {
        let is_sector = |it: &SectorPlan| {
            !it.materials.is_empty()
                && it.materials.iter().all(|material| regions.are_filled_by(material))
                && it.list < ground.turns[Side::X].lists.len()
        };
        let is_tier =
            |tier: &TierPlan| !tier.sectors.is_empty() && tier.sectors.iter().all(is_sector);
        let has = |symmetry: &Symmetry| self.symmetries.binary_search(symmetry).is_ok();
        let is_group = self.symmetries.first() == group.first()
            && self.symmetries.iter().all(|it| group.contains(it))
            && self.symmetries.iter().all(|a| self.symmetries.iter().all(|b| has(&a.after(b))));
        self.groups.is_of(&ground.alphabet)
            && regions.are_kept_apart_by(&self.groups)
            && is_group
            && (!self.swaps() || self.groups.swapped(&ground.alphabet).is_some())
            && self.tiers.iter().all(is_tier)
    }
}

pub(super) fn counts(material: &[u8]) -> Counts {
    std::array::from_fn(|letter| material.get(letter).map_or(0, |&count| count.into()))
}

fn swapped(material: &Material, ground: &Ground) -> Material {
    let partner = |letter: usize| usize::from(ground.alphabet.partner(letter as Letter));
    Material {
        side: !material.side,
        list: material.list,
        tallies: counters::swapped(material.tallies, &ground.counters),
        counts: std::array::from_fn(|letter| material.counts[partner(letter)]),
    }
}

/// Whether a half-move may bring back the counters and the pieces that its turn began with. Such a
/// turn might be no move, which a tier of half-moves could not know.
fn may_undo(materials: &Materials, key: impl Fn(&Material) -> SectorKey) -> bool {
    let key = |number: usize| key(&materials.all[number]);
    let holdings = |number: usize| (key(number).tallies, key(number).sizes);
    let is_half = |number: usize| materials.all[number].list != MOVES;
    let entering = materials.moves.iter().filter(|it| is_half(it.to));
    let entered: BTreeSet<_> = entering.map(|it| (key(it.to), holdings(it.from))).collect();
    let mut leaving = materials.moves.iter().filter(|it| it.by_rule && is_half(it.from));
    leaving.any(|it| entered.contains(&(key(it.from), holdings(it.to))))
}

/// The strongly connected parts, each before those that it leads to. They go by their greatest
/// distance from a root, so that a tier's children lie near each other.
fn in_order(graph: &SectorGraph) -> Vec<Vec<u32>> {
    let mut parts = petgraph::algo::kosaraju_scc(graph);
    parts.reverse();
    let mut distances: FxHashMap<u32, usize> = FxHashMap::default();
    let mut ranked = Vec::new();
    for mut part in parts {
        let distance = part.iter().filter_map(|key| distances.get(key)).max().map_or(0, |&it| it);
        for child in part.iter().flat_map(|&key| graph.neighbors(key)) {
            let known = distances.entry(child).or_default();
            *known = (*known).max(distance + 1);
        }
        part.sort_unstable();
        ranked.push((distance, part));
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, part)| part).collect()
}
