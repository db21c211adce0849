use fastrand::Rng;

use super::*;
use crate::engine::testing::{Bench, CellList, soup};
use crate::geometry::Rect;
use crate::simd::Platform;
use crate::{Grid, Rule};

struct Dish(Field, CellList);

impl AsMut<Field> for Dish {
    fn as_mut(&mut self) -> &mut Field {
        &mut self.0
    }
}

fn cell(&(row, col): &(i64, i64)) -> Figure<'static> {
    Figure { corner: [row as i32, col as i32], rows: &[1] }
}

fn has_only(field: &Field, cells: &CellList) -> bool {
    let mut expected = Field::new();
    cells.iter().for_each(|place| expected.add(cell(place)));
    field.has_cells_of(&expected) && cells.iter().all(|place| field.has(cell(place)))
}

/// Soups across the edges of strips and groups, and against those of the room.
fn random_dish(rng: &mut Rng) -> Dish {
    let (mut dish, room) = (Dish(Field::new(), Vec::new()), Field::ROOM);
    for _ in 0..rng.usize(0..4) {
        let size = (rng.u64(1..30), rng.u64(1..60));
        let mut edge = |first: i128, last: i128| {
            [first, last, rng.i128(first..last), rng.i128(first..last)][rng.usize(..4)] as i64
        };
        let corner = (
            edge(room.top, room.bottom - i128::from(size.0)),
            edge(room.left, room.right - i128::from(size.1)),
        );
        dish.1.extend(soup(rng, corner, size));
    }
    dish.1.sort_unstable();
    dish.1.dedup();
    dish.1.iter().for_each(|place| dish.0.toggle(cell(place)));
    dish
}

#[test]
fn rounds_give_the_cells_of_the_reference() {
    let rules = ["B3/S23", "B36/S23", "B3678/S34678", "B2/S", "B1/S012", "B2-a/S12", "B2/S34H", "W110"];
    let mut rounds = 0;
    for (seed, platform) in (0..).zip(Platform::all().repeat(rules.len())) {
        let (rng, rule): (_, Rule) =
            (&mut Rng::with_seed(seed), rules[seed as usize / Platform::all().len()].parse().unwrap());
        let bench = Bench::new(Grid::INFINITE, rule, platform, 1);
        let (mut tape, mut dishes) =
            (Tape::new(bench.context().logic), Vec::from_iter((0..12).map(|_| random_dish(rng))));
        for _ in 0..4 {
            dishes.retain(|dish| dish.0.has_room());
            tape.advance(&mut dishes);
            for Dish(field, cells) in &mut dishes {
                *cells = bench.expected(cells, ROUND_STEPS as u128);
                assert!(has_only(field, cells), "{rule} on {platform:?}");
                assert!(cells.iter().all(|place| field.extent().contains(cell(place).bounds())));
                rounds += 1;
            }
        }
        let mut dish = random_dish(rng);
        dish.0.wake_all();
        tape.advance_watched(&mut dish, |Dish(field, cells), step| {
            assert!(has_only(field, &bench.expected(cells, step as u128)), "{rule} on {platform:?}");
        });
    }
    assert!(rounds > 400, "{rounds}");
}

#[test]
fn a_cluster_is_all_that_is_near() {
    let (mut tracer, mut traced) = (Tracer::new(), 0);
    for seed in 0..3000 {
        let (rng, mut field) = (&mut Rng::with_seed(seed), Field::new());
        let (top, left, side) = (rng.i64(100..150), rng.i64(100..150), rng.i64(1..16));
        let mut cells =
            Vec::from_iter((0..rng.usize(1..20)).map(|_| (top + rng.i64(0..side), left + rng.i64(0..side))));
        cells.sort_unstable();
        cells.dedup();
        cells.iter().for_each(|place| field.toggle(cell(place)));
        let mut expected = vec![rng.choice(cells.clone()).unwrap()];
        for index in 0..cells.len() {
            let Some(&own) = expected.get(index) else { break };
            let is_new = |other: &&(i64, i64)| {
                (other.0 - own.0).abs().max((other.1 - own.1).abs()) <= 2 && !expected.contains(other)
            };
            let near = Vec::from_iter(cells.iter().filter(is_new).copied());
            expected.extend(near);
        }
        let figure = tracer.cluster(&field, cell(&expected[0]).corner).unwrap();
        let corner = figure.corner.map(i64::from);
        expected.sort_unstable();
        assert!(
            figure
                .cells()
                .into_iter()
                .map(|[row, col]| (corner[0] + row as i64, corner[1] + col as i64))
                .eq(expected),
            "seed {seed}"
        );
        assert_eq!(Rect::around(&figure.cells()).unwrap().corner(), [0, 0]);
        traced += usize::from(figure.packed().is_none());
    }
    assert!(traced > 500, "{traced}");
}
