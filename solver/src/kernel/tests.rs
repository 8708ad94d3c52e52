//! Every path against the definition of a step, one lane at a time.

use kalmar_bitboards::internal::{CONSTANT, Guard, MAX_AXES, Random, Step};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::*;

fn random_step(random: &mut Random, axes: u32, child_axes: u32) -> Step {
    let mut pool: Vec<u8> = (0..axes as u8).collect();
    pool.shuffle(random);
    let constants = random.random_range(0.0..0.4);
    let mut sources = [CONSTANT; 32];
    for source in &mut sources[..child_axes as usize] {
        if !random.random_bool(constants) {
            *source = pool.pop().unwrap_or(CONSTANT);
        }
    }
    sources[..child_axes as usize].shuffle(random);
    let mut bits = |axes: u32| random.random_range(0..1u32 << axes);
    let mut when = Guard::ALL.fixing(bits(axes) & bits(axes) & bits(axes), bits(axes));
    let mut flips = bits(child_axes);
    if bits(2) == 0 {
        when = when.counting(bits(3), 3 + bits(3));
        flips = if bits(1) == 0 { 0 } else { (1 << child_axes) - 1 };
    }
    Step { when, sources, flips, ..Step::STAY }
}

/// A step that keeps its axes in order, but for one that is moved, dropped or put in.
fn orderly_step(random: &mut Random, axes: u32) -> (Step, u32) {
    let mut order: Vec<u8> = (0..axes as u8).collect();
    let taken = order.remove(random.random_range(0..order.len()));
    for source in [&[taken][..], &[CONSTANT], &[], &[taken, CONSTANT]][random.random_range(0..4)] {
        order.insert(random.random_range(0..=order.len()), *source);
    }
    let mut step = random_step(random, axes, order.len() as u32);
    step.sources[..order.len()].copy_from_slice(&order);
    (step, order.len() as u32)
}

/// The legal lanes of each vector that the sink is given, then what each plane holds in them.
fn pulled(simd: Simd, pull: Pull, axes: u32, scratch: &mut Scratch) -> Vec<Option<Vec<Vector>>> {
    let mut target = vec![None; vectors(axes)];
    pull.run(simd, scratch, |pulled| {
        let planes = (0..pull.planes).map(|plane| pulled.legal & pulled.plane(plane));
        let result = std::iter::once(pulled.legal).chain(planes).collect();
        assert!(target[pulled.vector].replace(result).is_none());
    });
    target
}

#[test]
fn every_path_pulls_what_the_step_says() {
    let mut random = Random::seed_from_u64(1);
    let mut scratch = Scratch::default();
    for case in 0..12_000 {
        let most = [(100, 22), (4, 19), (1, 13)].iter().find(|it| case % it.0 == 0).unwrap().1;
        let axes = random.random_range(0..most);
        let mut child_axes = random.random_range(0..most);
        let step = if case % 3 == 0 && axes > 0 {
            let step;
            (step, child_axes) = orderly_step(&mut random, axes);
            step
        } else {
            random_step(&mut random, axes, child_axes)
        };
        let Step { when, flips, .. } = step;
        let planes = random.random_range(1..4);
        let stride = planes + random.random_range(0..2);
        let len = stride * (vectors(child_axes) - 1) + planes;
        let source: Vec<_> = (0..len).map(|_| Vector(random.random())).collect();
        let on_path = |simd| {
            let route = Route::new(simd, &step.sources, axes);
            if case % 2 == 0 {
                scratch.expect(simd, &source, stride, planes);
            }
            let pull = Pull { route: &route, flips, when, source: &source, stride, planes };
            pulled(simd, pull, axes, &mut scratch)
        };
        let targets: Vec<_> = Simd::supported().into_iter().map(on_path).collect();
        assert!(targets.iter().all(|target| *target == targets[0]), "{step:?}");
        for _ in 0..200 {
            let lane = random.random_range(0..1 << axes);
            let found = targets[0][lane as usize / 512].as_ref().filter(|it| it[0].has(lane));
            assert_eq!(found.is_some(), when.holds(lane), "{step:?} {lane}");
            let child = step.apply(lane);
            for (plane, vector) in found.iter().flat_map(|it| it[1..].iter().enumerate()) {
                let expected = source[child as usize / 512 * stride + plane].has(child);
                assert_eq!(vector.has(lane), expected, "{step:?} {lane}");
            }
        }
    }
}

#[test]
fn every_path_pulls_a_small_target_as_the_step_says() {
    let mut random = Random::seed_from_u64(6);
    for _ in 0..4000 {
        let axes = random.random_range(0..=10);
        let child_axes = random.random_range(axes.max(2) - 2..=12);
        let step = random_step(&mut random, axes, child_axes);
        let source: Vec<_> =
            (0..3 * vectors(child_axes)).map(|_| Vector(random.random())).collect();
        for simd in Simd::supported() {
            let mut pulls = SmallPulls::default();
            pulls.push(&Route::new(simd, &step.sources, axes), step.flips);
            let Some(pulled) = pulls.run::<2>(simd, 0, &source, 3) else {
                assert!(child_axes > 10, "{simd:?} {step:?}");
                continue;
            };
            for _ in 0..50 {
                let lane = random.random_range(0..1 << axes);
                let child = step.apply(lane);
                let expected = [0, 1].map(|it| source[child as usize / 512 * 3 + it].has(child));
                let found = pulled[lane as usize / 512].map(|plane| plane.has(lane));
                assert_eq!(found, expected, "{simd:?} {step:?} {lane}");
            }
        }
    }
}

#[test]
fn the_highest_axes_of_a_target_are_reached() {
    let mut random = Random::seed_from_u64(4);
    let mut scratch = Scratch::default();
    for _ in 0..500 {
        let child_axes = random.random_range(0..17);
        let mut step = random_step(&mut random, MAX_AXES, child_axes);
        let lane = random.random_range(0..1 << MAX_AXES);
        step.when = Guard::ALL.fixing(((1 << MAX_AXES) - 1) & !0 << VECTOR_AXES, lane);
        let Step { when, flips, .. } = step;
        let source: Vec<_> = (0..vectors(child_axes)).map(|_| Vector(random.random())).collect();
        for simd in Simd::supported() {
            let route = Route::new(simd, &step.sources, MAX_AXES);
            let mut found = Vec::new();
            let pull = Pull { route: &route, flips, when, source: &source, stride: 1, planes: 1 };
            pull.run(simd, &mut scratch, |it| found.push((it.vector, it.plane(0).has(lane))));
            let child = step.apply(lane);
            let expected = (lane as usize / 512, source[child as usize / 512].has(child));
            assert_eq!(found, [expected], "{simd:?} {step:?}");
        }
    }
}

/// The narrow method checks its reads in groups, so this must not get past it.
#[test]
fn a_source_that_is_too_short_is_refused() {
    let mut random = Random::seed_from_u64(5);
    for axes in [8, 9, 10, 11, 16] {
        let mut sources = [CONSTANT; 32];
        sources[..axes].iter_mut().zip(0..).for_each(|(source, axis)| *source = axis);
        sources[..axes].shuffle(&mut random);
        let source = vec![Vector::ZERO; 2 * vectors(axes as u32) - 1];
        for simd in Simd::supported() {
            let route = &Route::new(simd, &sources, axes as u32);
            let pull =
                Pull { route, flips: 0, when: Guard::ALL, source: &source, stride: 2, planes: 2 };
            let run = || pull.run(simd, &mut Scratch::default(), |_| {});
            assert!(std::panic::catch_unwind(run).is_err(), "{simd:?} {axes}");
        }
    }
}

/// A trial adds up its pulls by XOR, so they cancel unless they depend on what the scratch held.
/// `scripts/test-neon` sets the variables, and counts the instructions of one more round.
#[test]
fn rounds_of_pulls_repeat() {
    let setting = |name: &str, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let axes = setting("KALMAR_TRIAL_AXES", 14);
    let mut trial = Trial::new(axes, 16 * 2 * vectors(axes) * size_of::<Vector>());
    let simd = Simd::chosen().unwrap();
    for round in 1..=setting("KALMAR_TRIAL_ROUNDS", 4) {
        trial.pull(simd);
        assert_eq!(trial.target.iter().any(|vector| vector.any()), round % 2 == 1);
    }
}

#[test]
fn reversed_steps_join_the_same_lanes() {
    let mut random = Random::seed_from_u64(2);
    for _ in 0..2000 {
        let axes = random.random_range(0..8);
        let child_axes = random.random_range(0..8);
        let step = random_step(&mut random, axes, child_axes);
        let pairs = |step: Step, axes: u32| {
            let legal = (0..1 << axes).filter(move |&lane| step.when.holds(lane));
            legal.map(move |lane| (lane, step.apply(lane)))
        };
        let mut reversed = Vec::new();
        step.reverse(axes, child_axes, &mut reversed);
        let reversed = reversed.into_iter().flat_map(|back| pairs(back, child_axes));
        let mut found: Vec<_> = reversed.map(|(child, parent)| (parent, child)).collect();
        found.sort_unstable();
        assert_eq!(found, pairs(step, axes).collect::<Vec<_>>(), "{step:?}");
    }
}

#[test]
fn a_slab_plays_as_its_cube_does() {
    let mut random = Random::seed_from_u64(3);
    for _ in 0..2000 {
        let step = random_step(&mut random, 10, 10);
        let lane = random.random_range(0..1024);
        let in_slab = step.within(lane & !63, 6).filter(|it| it.when.holds(lane & 63));
        let in_cube = step.when.holds(lane).then(|| step.apply(lane));
        assert_eq!(in_slab.map(|it| it.apply(lane & 63)), in_cube, "{step:?} {lane}");
    }
}
