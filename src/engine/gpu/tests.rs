//! These need an adapter, and fail without one.

use fastrand::Rng;

use super::settings::Settings;
use super::*;
use crate::engine::testing::{Bench, after, finite_grid, pattern_of, soup};
use crate::simd::Platform;
use crate::{Grid, Rule};

fn card(without_subgroups: bool, binding: Option<u64>) -> Arc<Card> {
    Card::open(&Settings { without_subgroups, binding, ..Settings::default() }, false).unwrap()
}

/// A card of its own, which may be software, and a call that loses it as a driver's reset would.
pub(crate) fn losable() -> (Loader, impl Fn() + Send + Sync) {
    let card = card(false, None);
    (loader(card.clone()), move || card.device.destroy())
}

fn life(grid: Grid) -> Bench {
    Bench::new(grid, Rule::LIFE, Platform::best(), 2)
}

fn dense_after(bench: &Bench, cells: &[(i64, i64)], steps: u128) -> Vec<(i64, i64)> {
    after(&mut crate::engine::dense::Dense::new(&pattern_of(cells), bench.context()).unwrap(), steps)
}

/// Changes shape and height at every pass, as the trial does, on grids with workgroups clear of all walls.
fn check_shapes(card: &Arc<Card>, subgroups: bool, shapes: &[(u32, u32, bool)]) {
    let sizes = [(1, 1), (5, 97), (2, 127), (70, 128), (33, 230), (90, 9000), (150, 17_000 + 23)];
    for (seed, size) in (0..).zip(sizes.repeat(2)) {
        let rng = &mut Rng::with_seed(seed);
        let grid = if seed < 7 { Grid::walled(size.0, size.1) } else { Grid::torus(size.0, size.1) }.unwrap();
        let (bench, cells) = (life(grid), soup(rng, (0, 0), size));
        let mut gpu = Gpu::on(card.clone(), &pattern_of(&cells), bench.context()).unwrap();
        let mut steps = 0;
        for &(words, depth, ternary) in shapes {
            let depth = depth.min(gpu.board.layout.most_depth());
            let mut kernel = gpu.kernel(Shape { words, depth, ternary }).unwrap();
            assert_eq!(kernel.program.subgroups, subgroups);
            // As if the subgroups were not of the size that the host was told.
            kernel.kept = rng.choice([kernel.kept, kernel.kept, 7, 2 * kernel.kept + 1]).unwrap();
            card.guarded(|| gpu.board.step(&kernel, rng.u32(1..40), 2)).unwrap();
            steps += 2 * u128::from(depth);
        }
        let expected = dense_after(&bench, &cells, steps);
        assert_eq!(gpu.population().unwrap(), expected.len() as u128, "{grid:?}");
        assert!(after(&mut gpu, 0) == expected, "{grid:?}");
    }
}

#[test]
fn the_shapes_for_real_cards_are_exact_with_subgroups() {
    check_shapes(&card(false, None), true, &[(4, 8, true), (2, 16, true), (4, 1, false)]);
}

#[test]
fn the_shapes_for_real_cards_are_exact_in_workgroup_memory_and_in_bands() {
    check_shapes(&card(true, Some(64 * 2200)), false, &[(2, 8, true), (4, 1, true)]);
}

#[test]
fn three_input_circuits_are_exact_for_other_rules() {
    let card = card(false, None);
    let general =
        [([1, 8], [0, 5]), ([2, 2], [8, 8]), ([3, 7], [2, 3])].map(|(b, s)| Rule::new(b, s).unwrap());
    for (seed, rule) in (0..).zip([Rule::HIGHLIFE, Rule::DAY_AND_NIGHT].into_iter().chain(general)) {
        let rng = &mut Rng::with_seed(seed);
        let grid = finite_grid(rng, (60, 150));
        let (bench, cells) = (Bench::new(grid, rule, Platform::best(), 1), soup(rng, (0, 0), (60, 150)));
        let (shape, area) = (Shape { words: 2, depth: 1, ternary: true }, grid.rect().unwrap());
        let mut gpu =
            Gpu::with_shape(card.clone(), shape, area, &pattern_of(&cells), bench.context()).unwrap();
        assert!(after(&mut gpu, 5) == bench.expected(&cells, 5), "{rule}");
    }
}

#[test]
fn the_trial_takes_real_steps_and_a_spent_budget_stops_at_a_whole_generation() {
    let (grid, rng) = (Grid::torus(300, 500).unwrap(), &mut Rng::with_seed(1));
    let (bench, cells) = (life(grid), soup(rng, (0, 0), (300, 500)));
    // Three ghost rows leave few shapes to compile.
    let mut gpu = Gpu::on(card(false, Some(12 * 80)), &pattern_of(&cells), bench.context()).unwrap();
    let mut steps = 0;
    while gpu.trial.next().is_some() {
        let taken = gpu.advance(1 << 40, Budget::UNLIMITED.lasting(std::time::Duration::ZERO)).unwrap();
        assert!(taken > 0);
        steps += taken;
        (gpu.seconds, gpu.look_at_seconds) = (1.0, f64::INFINITY);
    }
    assert!(after(&mut gpu, 7) == dense_after(&bench, &cells, steps + 7));
}

#[test]
fn activity_is_counted_and_a_settled_grid_is_taken_to_any_generation() {
    let block = [(3, 3), (3, 4), (4, 3), (4, 4)];
    let glider = [(40, 41), (41, 42), (42, 40), (42, 41), (42, 42)];
    let (bench, cells) = (life(Grid::walled(80, 300).unwrap()), [&block[..], &glider].concat());
    let mut gpu = Gpu::on(card(false, None), &pattern_of(&cells), bench.context()).unwrap();
    gpu.advance(24, Budget::UNLIMITED).unwrap();
    assert_eq!(gpu.activity().awake_tiles, 1024.0 / 576.0);
    assert_eq!(after(&mut gpu, u128::MAX), bench.expected(&cells, 400));
}

#[test]
fn a_lost_device_is_an_error_from_every_call() {
    let (card, bench) = (card(false, None), life(Grid::walled(50, 50).unwrap()));
    let pattern = pattern_of(&soup(&mut Rng::with_seed(0), (0, 0), (50, 50)));
    let mut gpu = Gpu::on(card.clone(), &pattern, bench.context()).unwrap();
    gpu.advance(24, Budget::UNLIMITED).unwrap();
    card.device.destroy();
    let errors = [
        gpu.advance(24, Budget::UNLIMITED).err(),
        gpu.population().err(),
        gpu.pattern().err(),
        Gpu::on(card, &pattern, bench.context()).err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("was lost"), "{error}");
    }
}

#[test]
fn an_adapter_in_software_is_never_offered_to_auto() {
    let (any, hardware) = (Card::shared(false).unwrap(), Card::open(&Settings::default(), true));
    assert_eq!(hardware.is_err(), any.is_software());
    assert_eq!(HARDWARE.unwrap()().is_err(), any.is_software());
}
