//! `Universe`, `Cells` and `Settled`.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::rc::Rc;

use lifewarp::{
    BoundingBox, Cells, Engine, ErrorKind, Grid, Options, Progress, Result, Rule, Settled, Universe,
};

use crate::{Cell, GLIDER, assert_debug, assert_distinct, assert_keys, cells, failure, glider, glider_at};

#[test]
fn a_universe_is_made_and_described() {
    let new: fn(Grid, Vec<Cell>) -> Result<Universe> = Universe::new;
    let with_rule: fn(Universe, Rule) -> Universe = Universe::with_rule;
    let with_grid: fn(Universe, Grid) -> Result<Universe> = Universe::with_grid;
    let grid: fn(&Universe) -> Grid = Universe::grid;
    let rule: fn(&Universe) -> Rule = Universe::rule;
    let generation: fn(&Universe) -> u128 = Universe::generation;
    let population: fn(&Universe) -> u128 = Universe::population;
    let bounding_box: fn(&Universe) -> Option<BoundingBox> = Universe::bounding_box;

    let (torus, seeds) = (Grid::torus(8, 9).unwrap(), "B2/S".parse().unwrap());
    let first = new(Grid::INFINITE, vec![(5, 1), (2, 7), (5, 1)]).unwrap();
    assert_eq!((grid(&first), rule(&first)), (Grid::INFINITE, Rule::LIFE));
    assert_eq!((generation(&first), population(&first)), (0, 2));
    assert_eq!(bounding_box(&first), Some(BoundingBox::new((2, 1), (5, 7))));
    assert_eq!(bounding_box(&Universe::new(torus, std::iter::empty()).unwrap()), None);

    let second = with_rule(with_grid(first.clone(), torus).unwrap(), seeds);
    assert_eq!((grid(&second), rule(&second), cells(&second)), (torus, seeds, vec![(2, 7), (5, 1)]));
    assert_eq!(failure(new(torus, vec![(8, 0)])), ErrorKind::Input);
    assert_eq!(failure(with_grid(first.clone(), Grid::walled(5, 9).unwrap())), ErrorKind::Input);
    assert_distinct(&[first, second, glider(torus)]);
}

#[test]
fn cells_come_in_order_and_then_end_for_good() {
    fn drained(mut cells: impl FusedIterator<Item = Cell> + Debug + Send + Unpin) -> Vec<Cell> {
        assert_debug(&cells);
        let all = cells.by_ref().collect();
        assert_eq!(cells.next(), None);
        all
    }
    fn shortened<'short, 'long: 'short>(cells: Cells<'long>) -> Cells<'short> {
        cells
    }
    let cells: for<'a> fn(&'a Universe) -> Cells<'a> = Universe::cells;

    let universe = Universe::new(Grid::INFINITE, GLIDER.into_iter().rev()).unwrap();
    assert_eq!(drained(shortened(cells(&universe))), GLIDER);
}

#[test]
fn a_seed_gives_the_same_soup() {
    let soup: fn(Grid, (u64, u64), f64, u64) -> Result<Universe> = Universe::soup;

    assert_eq!(
        cells(&soup(Grid::INFINITE, (3, 4), 0.5, 7).unwrap()),
        [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 3)]
    );
    assert_eq!(failure(soup(Grid::INFINITE, (3, 4), 1.5, 7)), ErrorKind::Input);
}

#[test]
fn bitmaps_go_in_and_out() {
    let from_bitmap: fn(Grid, (u64, u64), &[u64]) -> Result<Universe> = Universe::from_bitmap;
    let copy_to_bitmap: fn(&Universe, Cell, (u64, u64), &mut [u64]) -> Result<()> = Universe::copy_to_bitmap;

    let universe = from_bitmap(Grid::INFINITE, (3, 3), &[0b010, 0b100, 0b111]).unwrap();
    assert_eq!(cells(&universe), GLIDER);
    let mut words = [u64::MAX; 2];
    copy_to_bitmap(&universe, (1, -1), (2, 5), &mut words).unwrap();
    assert_eq!(words, [0b1000, 0b1110]);
    assert_eq!(failure(from_bitmap(Grid::INFINITE, (3, 3), &words)), ErrorKind::Input);
    assert_eq!(failure(copy_to_bitmap(&universe, (0, 0), (3, 3), &mut words)), ErrorKind::Input);
}

#[test]
fn cells_are_looked_at_and_edited() {
    let is_alive: fn(&Universe, i64, i64) -> bool = Universe::is_alive;
    let densities: fn(&Universe, Cell, (u64, u64), u64) -> Result<Vec<f64>> = Universe::densities;
    let set_cells: fn(&mut Universe, Vec<Cell>, bool) -> Result<()> = Universe::set_cells;

    let mut universe = glider(Grid::walled(4, 6).unwrap());
    assert!(is_alive(&universe, 0, 1) && !is_alive(&universe, 1, 0));
    assert_eq!(densities(&universe, (2, 0), (1, 3), 2).unwrap(), [0.5, 0.25, 0.0]);
    assert_eq!(failure(densities(&universe, (0, 0), (1, 1), 3)), ErrorKind::Input);
    set_cells(&mut universe, vec![(3, 5)], true).unwrap();
    universe.set_cells((0..3).map(|col| (2, col)), false).unwrap();
    assert_eq!(failure(set_cells(&mut universe, vec![(0, 0), (4, 0)], true)), ErrorKind::Input);
    assert_eq!(cells(&universe), [(0, 1), (1, 2), (3, 5)]);
}

#[test]
fn a_universe_advances_apart_from_its_clones() {
    let advance: fn(&mut Universe, u128) -> Result<()> = Universe::advance;
    let advance_with: fn(&mut Universe, u128, &Options) -> Result<()> = Universe::advance_with;

    let mut universe = glider(Grid::INFINITE);
    advance(&mut universe, 4).unwrap();
    let earlier = universe.clone();
    advance_with(&mut universe, 4 << 40, &Options::new()).unwrap();
    assert_eq!(failure(advance(&mut universe, u128::MAX)), ErrorKind::Limit);
    assert_eq!((earlier.generation(), cells(&earlier)), (4, glider_at(1, 1)));
    let far = 1 + (1 << 40);
    assert_eq!((universe.generation(), cells(&universe)), (4 * far as u128, glider_at(far, far)));
}

#[test]
fn a_pattern_settles() {
    let settle: fn(&Universe, u128) -> Result<Option<Settled>> = Universe::settle;
    let settle_with: fn(&Universe, u128, &Options) -> Result<Option<Settled>> = Universe::settle_with;

    let flying = settle(&glider(Grid::INFINITE), 100).unwrap().unwrap();
    let Settled { lifespan, period, displacement, population, census, wall_census, .. } = flying.clone();
    let figures: (u128, u128, Option<Cell>, u128) = (lifespan, period, displacement, population);
    assert_eq!(figures, (0, 4, Some((1, 1)), 5));
    let counts: [BTreeMap<String, u64>; 2] = [census, wall_census];
    assert_eq!(counts, [[("xq4_153".into(), 1)].into(), [].into()]);

    let crashing = glider(Grid::walled(9, 9).unwrap());
    let crashed = settle_with(&crashing, 100, &Options::new()).unwrap().unwrap();
    assert_eq!((crashed.period, crashed.population, crashed.census["xs4_33"]), (1, 4, 1));
    assert_eq!(settle(&crashing, crashed.lifespan - 1).unwrap(), None);
    assert_keys(&[flying, crashed]);
}

#[test]
fn a_watcher_ends_a_search() {
    type Watch = fn(Progress) -> ControlFlow<u8>;
    let settle_watched: fn(&Universe, u128, &Options, Watch) -> Result<ControlFlow<u8, Option<Settled>>> =
        Universe::settle_watched::<u8>;

    let (quiet, options) = (glider(Grid::INFINITE), Options::new().engine(Engine::Dense));
    let outcome = settle_watched(&quiet, 100, &Options::new(), |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(outcome, ControlFlow::Continue(quiet.settle(100).unwrap()));

    // The watcher may change what it borrows, and neither it nor its answer need be `Send`.
    let soup = Universe::soup(Grid::torus(64, 64).unwrap(), (64, 64), 0.5, 0).unwrap();
    let mut answer = Some(Rc::new("enough"));
    let watch = |_| ControlFlow::Break(answer.take());
    let outcome = soup.with_rule("B34/S34".parse().unwrap()).settle_watched(1 << 100, &options, watch);
    assert_eq!(outcome.unwrap(), ControlFlow::Break(Some(Rc::new("enough"))));
}
