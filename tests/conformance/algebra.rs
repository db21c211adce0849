//! Moving, combining and searching patterns in every form, against sets of cells.

use std::collections::BTreeSet;

use fastrand::Rng;
use lifewarp::{
    Axis, BoundingBox, Engine, ErrorKind, Format, Grid, Options, Reader, Rule, Topology, Universe,
};
#[cfg(target_family = "wasm")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::draws::{self, FAMILIES, SURFACES};
use crate::support::{finite_grids, soup};

type Cell = (i64, i64);
type Set = BTreeSet<Cell>;

fn set(universe: &Universe) -> Set {
    let cells = Set::from_iter(universe.cells());
    assert_eq!(universe.population(), cells.len() as u128);
    cells
}

fn later(universe: &Universe, steps: u128) -> Universe {
    let mut end = universe.clone();
    end.advance_with(steps, &Options::new().engine(Engine::Count)).unwrap();
    end
}

/// 2^`doublings` squared copies of a random 8×8 square, as a tree. From 8 on it is too vast to be made into blocks.
fn agar(rng: &mut Rng, doublings: u32) -> Universe {
    let row = |_| String::from_iter((0..8).map(|_| if rng.u8(..12) == 0 { '*' } else { '.' })) + "$";
    let branches = (1..=doublings).map(|id| format!("{} {id} {id} {id} {id}\n", id + 3));
    let text = format!("[M2]\n*${}\n{}", String::from_iter((0..7).map(row)), String::from_iter(branches));
    Reader::new().read(text.as_bytes()).unwrap().universe
}

/// A soup, a bitmap, blocks or a tree, with sides about a word long.
fn any_form(rng: &mut Rng, grid: Grid, (rows, cols): (u64, u64)) -> Universe {
    let start = Universe::soup(grid, (rows, cols), [0.02, 0.1, 0.5][rng.usize(..3)], rng.u64(..)).unwrap();
    let on_plane = start.clone().with_grid(Grid::INFINITE).unwrap();
    let mut words = vec![0; (rows * cols.div_ceil(64)) as usize];
    start.copy_to_bitmap((0, 0), (rows, cols), &mut words).unwrap();
    let mut text = Vec::new();
    on_plane.write(Format::Macrocell, &mut text).unwrap();
    let tree = Reader::new().read(&text[..]).unwrap().universe.with_grid(grid).unwrap();
    // A far cell keeps the others in blocks.
    let mut blocks = Universe::new(Grid::INFINITE, start.cells().chain([(1 << 40, 0)])).unwrap();
    blocks.set_cells([(1 << 40, 0)], false).unwrap();
    let forms = [
        Universe::from_bitmap(grid, (rows, cols), &words).unwrap(),
        tree,
        blocks.with_grid(grid).unwrap(),
        start,
    ];
    forms[rng.usize(..4)].clone()
}

fn size(rng: &mut Rng) -> (u64, u64) {
    [(); 2].map(|()| rng.choice([1, 2, 7, 8, 9, 15, 16, 17, 63, 64, 65, 129]).unwrap()).into()
}

fn anywhere(rng: &mut Rng) -> Universe {
    let size = size(rng);
    any_form(rng, Grid::INFINITE, size).shifted(rng.i64(-70..70), rng.i64(-70..70)).unwrap()
}

fn symmetries(universe: &Universe) -> Vec<Universe> {
    let mirrored = [universe.clone(), universe.transposed().unwrap()];
    mirrored.iter().flat_map(|own| (0..4).map(|turns| own.rotated(turns).unwrap())).collect()
}

#[test]
fn moves_take_each_cell_where_it_belongs() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (rows, cols) = size(rng);
        let grid = [Grid::INFINITE, Grid::walled(rows, cols).unwrap(), Grid::torus(rows + 3, cols).unwrap()]
            [rng.usize(..3)];
        let start = any_form(rng, grid, (rows, cols));
        let [last_row, last_col] = [grid.rows(), grid.cols()].map(|side| side.unwrap_or(1) as i64 - 1);
        let check = |end: lifewarp::Result<Universe>, place: &dyn Fn(Cell) -> Cell| {
            assert_eq!(set(&end.unwrap()), start.cells().map(place).collect(), "seed {seed}");
        };
        check(start.rotated(1), &|(row, col)| (last_col - col, row));
        check(start.rotated(-2), &|(row, col)| (last_row - row, last_col - col));
        check(start.rotated(7), &|(row, col)| (col, last_row - row));
        check(start.flipped(Axis::Rows), &|(row, col)| (last_row - row, col));
        check(start.flipped(Axis::Cols), &|(row, col)| (row, last_col - col));
        check(start.transposed(), &|(row, col)| (col, row));
        let (down, right) = (rng.i64(..) >> rng.u32(1..64), rng.i64(..) >> rng.u32(1..64));
        let wrap =
            |place: i64, last: i64| if grid.size().is_some() { place.rem_euclid(last + 1) } else { place };
        if grid.topology() != Topology::Walled
            || start.cells().all(|(row, col)| grid.contains(row + down, col + right))
        {
            check(start.shifted(down, right), &|(row, col)| {
                (wrap(row + down, last_row), wrap(col + right, last_col))
            });
        } else {
            assert_eq!(start.shifted(down, right).unwrap_err().kind(), ErrorKind::Input);
        }
        let window = BoundingBox::new((rng.i64(-9..70), rng.i64(-9..70)), (rng.i64(-9..70), rng.i64(-9..70)));
        let is_inside = |&(row, col): &Cell| {
            (window.min_row..=window.max_row).contains(&row)
                && (window.min_col..=window.max_col).contains(&col)
        };
        assert_eq!(set(&start.cropped(window).unwrap()), start.cells().filter(is_inside).collect());
    }
}

#[test]
fn the_ends_of_the_plane_are_kept() {
    let corners = Universe::new(Grid::INFINITE, [(i64::MIN, i64::MAX), (i64::MAX, 0)]).unwrap();
    assert!(corners.transposed().unwrap().cells().eq([(0, i64::MAX), (i64::MAX, i64::MIN)]));
    assert_eq!(corners.components().unwrap().len(), 2);
    let cell = Universe::new(Grid::INFINITE, [(0, 0)]).unwrap();
    assert_eq!(corners.find(&cell).unwrap(), corners);
    for beyond in [corners.flipped(Axis::Rows), corners.shifted(1, 0), corners.moved_to(0, 0)] {
        assert_eq!(beyond.unwrap_err().kind(), ErrorKind::Limit);
    }
}

fn check_gates(a: &Universe, b: &Universe, window: BoundingBox) {
    let seen = |universe: &Universe| set(&universe.cropped(window).unwrap());
    let (own, theirs) = (seen(a), seen(b));
    assert_eq!(seen(&a.union(b).unwrap()), &own | &theirs);
    assert_eq!(seen(&a.intersection(b).unwrap()), &own & &theirs);
    assert_eq!(seen(&a.difference(b).unwrap()), &own - &theirs);
    assert_eq!(seen(&a.symmetric_difference(b).unwrap()), &own ^ &theirs);
}

#[test]
fn gates_are_those_of_sets() {
    let (rng, window) = (&mut Rng::with_seed(1), BoundingBox::new((-200, -200), (200, 200)));
    (0..200).for_each(|_| check_gates(&anywhere(rng), &anywhere(rng), window));
    for _ in 0..10 {
        let vast = agar(rng, 30).moved_to(rng.i64(-99..0), rng.i64(-99..0)).unwrap();
        let others = [
            anywhere(rng),
            agar(rng, 25).rotated(1).unwrap().moved_to(rng.i64(-99..99), 5).unwrap(),
            vast.clone(),
        ];
        others.iter().for_each(|other| {
            [(&vast, other), (other, &vast)].into_iter().for_each(|(a, b)| check_gates(a, b, window))
        });
    }
}

#[test]
fn doubling_makes_a_vast_pattern() {
    let block = Universe::named("block").unwrap();
    let double =
        |field: Universe, (down, right): Cell| field.union(&field.shifted(down, right).unwrap()).unwrap();
    let field = (0..25).flat_map(|times| [(5 << times, 0), (0, 7 << times)]).fold(block.clone(), double);
    assert_eq!((field.population(), field.find(&block).unwrap().population()), (4 << 50, 1 << 50));
    assert!(
        field.is_alive(5 * 1_234_567 + 1, 7 * 7_654_321) && !field.is_alive(5 * 1_234_567 + 2, 7 * 7_654_321)
    );
}

/// Grids of every kind, with sides that are not too short to tell directions apart.
fn grids(rng: &mut Rng) -> Vec<Grid> {
    let size = (rng.u64(4..14), rng.u64(4..14));
    let surface = |kind| {
        Rule::parse_with_grid(&format!("B3/S23{}", draws::surface(rng, kind, size))).unwrap().1.unwrap()
    };
    (0..SURFACES).map(surface).chain(finite_grids(size.0, size.1)).chain([Grid::INFINITE]).collect()
}

fn sown(rng: &mut Rng, grid: Grid, percent: u8) -> Universe {
    Universe::new(grid, soup(rng, (0, 0), (grid.rows().unwrap_or(12), grid.cols().unwrap_or(12)), percent))
        .unwrap()
}

#[test]
fn stepping_commutes_with_the_symmetries_of_the_rule_and_the_seams() {
    let all = [0, 1, 2, 3, 4, 5, 6, 7];
    for seed in 0..2 * FAMILIES {
        let rng = &mut Rng::with_seed(seed);
        // As `symmetries` numbers them. A hexagonal rule has the half turn and the two diagonal mirrors.
        let of_rule =
            [&all[..], &all, &[0, 2, 4, 6], &all, &[0], &[0], &[0], &[0]][(seed % FAMILIES) as usize];
        let rule: Rule = draws::rule(rng, seed).parse().unwrap();
        for grid in grids(rng) {
            let start = sown(rng, grid, 40).with_rule(rule);
            let (before, after) = (symmetries(&start), symmetries(&later(&start, 3)));
            let of_seams = match (grid.topology(), rule.to_string_with_grid(grid).contains("*+")) {
                (Topology::Sphere, _) => &[0, 2, 4, 6][..],
                (_, true) => &[0, 4][..],
                _ => &all,
            };
            for &index in of_rule.iter().filter(|index| of_seams.contains(index)) {
                assert!(
                    later(&before[index], 3) == after[index],
                    "seed {seed}: symmetry {index} of {start:?}"
                );
            }
        }
    }
}

#[test]
fn a_shift_across_any_seam_loses_no_cell() {
    let (rng, mut refusals) = (&mut Rng::with_seed(2), 0);
    for grid in Vec::from_iter((0..10).flat_map(|_| grids(rng))) {
        let (start, by) = (sown(rng, grid, 40), (rng.i64(-1..=1) * rng.i64(0..40), rng.i64(-40..40)));
        match (start.shifted(by.0, by.1), grid.topology()) {
            (Ok(end), Topology::Torus | Topology::ShiftedTorus | Topology::Tube | Topology::Infinite) => {
                assert_eq!(later(&end, 2), later(&start, 2).shifted(by.0, by.1).unwrap());
                assert_eq!(end.shifted(-by.0, -by.1).unwrap(), start);
            }
            (Ok(end), _) => assert_eq!(end.population(), start.population()),
            (Err(_), Topology::Walled | Topology::Strip) => {}
            (Err(_), Topology::Sphere | Topology::CrossSurface) => refusals += 1,
            (Err(error), _) => panic!("{start:?}: {error}"),
        }
    }
    assert!(refusals > 0);
    assert!(Universe::new(Grid::sphere(5).unwrap(), [(0, 1), (0, 2)]).unwrap().shifted(0, -2).is_err());
    // A glider that is carried across a seam is the one that flies there.
    let glider = Universe::named("glider").unwrap().with_grid(Grid::klein_bottle(20, 30).unwrap()).unwrap();
    (0..50).for_each(|laps| {
        assert_eq!(set(&glider.shifted(laps, laps).unwrap()), set(&later(&glider, 4 * laps as u128)))
    });
}

/// On a torus of this size, if it has one.
fn around((row, col): Cell, distance: i64, torus: Option<(u64, u64)>) -> impl Iterator<Item = Cell> {
    let near = (-distance..=distance)
        .flat_map(move |down| (-distance..=distance).map(move |right| (row + down, col + right)));
    near.map(move |(row, col)| {
        torus.map_or((row, col), |(rows, cols)| (row.rem_euclid(rows as i64), col.rem_euclid(cols as i64)))
    })
}

#[test]
fn components_are_those_of_a_flood_fill() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (size, distance) = (size(rng), rng.i64(1..=8));
        let torus = rng.bool().then_some(size);
        let grid = torus.map_or(Grid::INFINITE, |(rows, cols)| Grid::torus(rows, cols).unwrap());
        let thinning = Universe::soup(grid, size, 0.3, seed).unwrap();
        let start = any_form(rng, grid, size).intersection(&thinning).unwrap().shifted(-5, -3).unwrap();
        let (mut left, mut expected) = (set(&start), Vec::new());
        while let Some(first) = left.pop_first() {
            let (mut group, mut pending) = (Set::new(), vec![first]);
            while let Some(cell) = pending.pop() {
                group.insert(cell);
                pending.extend(around(cell, distance, torus).filter(|near| left.remove(near)));
            }
            expected.push(group);
        }
        assert_eq!(
            Vec::from_iter(start.components_within(distance as u64).unwrap().iter().map(set)),
            expected,
            "seed {seed}"
        );
    }
}

/// The shifts that take the first cell of `shape` to a cell of `all` that is in `firsts`.
fn shifts(all: &Set, firsts: &Set, shape: &Set, torus: Option<(u64, u64)>) -> Set {
    let first = shape.first().unwrap();
    let stands = |&(down, right): &Cell| {
        let moved =
            Set::from_iter(shape.iter().flat_map(|&(row, col)| around((row + down, col + right), 0, torus)));
        moved
            .iter()
            .flat_map(|&cell| around(cell, 1, torus))
            .all(|cell| all.contains(&cell) == moved.contains(&cell))
    };
    firsts.iter().map(|cell| (cell.0 - first.0, cell.1 - first.1)).filter(stands).collect()
}

#[test]
fn shapes_are_found_where_they_stand_alone() {
    let mut found = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.u64(20..70), rng.u64(20..70));
        let torus = rng.bool().then_some(size);
        let grid = torus.map_or(Grid::INFINITE, |(rows, cols)| Grid::torus(rows, cols).unwrap());
        let start = any_form(rng, grid, size).shifted(-11, 3).unwrap();
        for shape in
            start.components_within(1).unwrap().iter().filter(|shape| shape.population() < 30).take(6)
        {
            let expected = shifts(&set(&start), &set(&start), &set(shape), torus);
            assert_eq!(set(&start.find(shape).unwrap()), expected, "seed {seed}");
            found += expected.len();
        }
    }
    assert!(found > 1000);
}

#[test]
fn shapes_are_found_in_a_vast_tree() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let vast = agar(rng, 28).moved_to(-13, -5).unwrap().union(&anywhere(rng)).unwrap();
        let [inner, outer] =
            [60, 120].map(|last| vast.cropped(BoundingBox::new((-99, -99), (last, last))).unwrap());
        let shapes =
            inner.cropped(BoundingBox::new((-99, -99), (0, 20))).unwrap().components_within(1).unwrap();
        for shape in shapes.iter().filter(|shape| shape.population() < 30).take(4) {
            let (row, col) = shape.cells().next().unwrap();
            let found = vast
                .find(shape)
                .unwrap()
                .cropped(BoundingBox::new((-99 - row, -99 - col), (60 - row, 60 - col)));
            assert_eq!(
                set(&found.unwrap()),
                shifts(&set(&outer), &set(&inner), &set(shape), None),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_vast_row_is_read_from_its_start() {
    let rng = &mut Rng::with_seed(3);
    let vast = agar(rng, 40).shifted(3, 5).unwrap();
    let start = vast.cells().next().unwrap();
    let first_row = vast.cropped(BoundingBox::new(start, (start.0, start.1 + 999))).unwrap();
    assert!(vast.cells().take(first_row.population() as usize).eq(first_row.cells()));
    // Just wide enough to be read that way, and few enough cells to be read the other way too.
    let band =
        agar(rng, 17).moved_to(-3, 1).unwrap().cropped(BoundingBox::new((0, 0), (8, 1 << 21))).unwrap();
    let parts = [(0, 1 << 18), (1 + (1 << 18), 1 << 19), (1 + (1 << 19), 3 << 18), (1 + (3 << 18), 1 << 21)];
    let parts = parts.map(|(left, right)| band.cropped(BoundingBox::new((0, left), (8, right))).unwrap());
    let mut expected = Vec::from_iter(parts.iter().flat_map(Universe::cells));
    expected.sort_unstable();
    assert!(band.cells().eq(expected));
}
