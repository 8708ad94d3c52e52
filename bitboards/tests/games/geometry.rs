//! The quick geometry against the same thing done cell by cell.

use kalmar_bitboards::Side;
use kalmar_bitboards::geometry::{Cells, Grid, Runs, Stones, Symmetries, Walks};
use kalmar_bitboards::internal::Random;
use rand::prelude::*;

#[test]
fn runs_match_a_walk_along_each_line() {
    let mut random = Random::seed_from_u64(1);
    for _ in 0..300 {
        let grid = Grid::new(random.random_range(1..=13), random.random_range(1..=13));
        let runs = Runs::<3>::new(grid);
        let pieces: Cells<3> = (0..grid.area()).filter(|_| random.random()).collect();
        let reach = |cell, way| grid.ray(cell, way).take_while(|&c| pieces.has(c)).count();
        let mut lengths = Vec::new();
        for cell in pieces.iter() {
            for (line, (east, north)) in [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().enumerate() {
                let length = reach(cell, (east, north)) + reach(cell, (-east, -north)) - 1;
                assert_eq!(runs.through(pieces, cell, line), length as u32);
                lengths.push(length as u32);
            }
        }
        for length in 1..=14 {
            assert_eq!(runs.has(pieces, length), lengths.iter().any(|&run| run >= length));
            assert_eq!(runs.has_exactly(pieces, length), lengths.contains(&length));
        }
    }
}

#[test]
fn a_walk_from_the_middle_reaches_its_chequer_colour() {
    let grid = Grid::new(9, 9);
    let (walks, all) = (Walks::<2>::new(grid), grid.all());
    let counts = [1, 2, 3, 4].map(|steps| walks.self_avoiding(40, steps, all).count());
    assert_eq!(counts, [4, 8, 16, 24]);
    assert_eq!([1, 2, 3, 4].map(|steps| walks.free(40, steps, all).count()), [4, 9, 16, 25]);
}

#[test]
fn a_walk_may_end_on_a_cell_that_it_may_not_pass() {
    let (walks, passable) = (Walks::<1>::new(Grid::new(4, 1)), Cells::below(2));
    assert_eq!(walks.self_avoiding(0, 2, passable), Cells::of(2));
    assert_eq!(walks.self_avoiding(0, 3, passable), Cells::EMPTY);
    assert_eq!(walks.free(0, 3, passable), Cells::of(1));
}

#[test]
fn letters_written_by_fours_are_those_of_each_cell() {
    for (width, height) in (1..=13).flat_map(|width| [1, 5, 13].map(|it| (width, it))) {
        let grid = Grid::new(width, height);
        let kind = |cell: usize| xxhash_rust::xxh3::xxh3_64(&[cell as u8, width as u8]) % 3;
        let cells = |wanted| (0..grid.area()).filter(|&cell| kind(cell) == wanted).collect();
        let stones: Stones<3> = Stones::new(Side::X, cells(0), cells(1));
        let (mut fast, mut plain) = (String::new(), String::new());
        stones.write(grid, &mut fast);
        grid.write(&mut plain, |cell| stones.owner(cell).map_or('.', Side::letter));
        assert_eq!(fast, plain);
    }
}

#[test]
fn the_least_image_is_the_least_of_those_made_cell_by_cell() {
    let mut random = Random::seed_from_u64(2);
    for _ in 0..300 {
        // The turns of a ring, from a single one to more than are compared at once.
        let turns = random.random_range(1..=40);
        let step = random.random_range(1..=70 / turns);
        let cells = turns * step;
        let map = |turn: usize| (0..cells).map(|cell| (cell + turn * step) % cells).collect();
        let symmetries = Symmetries::new((0..turns).map(map));
        let sets: [Cells<2>; 3] = std::array::from_fn(|_| {
            let density = *[0.0, 0.05, 0.5, 1.0].choose(&mut random).unwrap();
            (0..cells).filter(|_| random.random_bool(density)).collect()
        });
        let image = |k| sets.map(|set| set.iter().map(|cell| symmetries.cell(k, cell)).collect());
        assert_eq!(Some(symmetries.least_image(sets)), symmetries.all().map(image).min());
        // Two sets on a small board go another way.
        let pairs = symmetries.all().map(image).map(|[first, second, _]| [first, second]);
        assert_eq!(Some(symmetries.least_image([sets[0], sets[1]])), pairs.min());
    }
}
