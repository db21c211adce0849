//! Races on the real engines: every change of method at random generations, and runs that are replayed.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use super::lane::Lane;
use super::plane::OnPlane;
use super::policy::{Action, Policy};
use super::situation::Situation;
use super::testing::loader;
use super::*;
use crate::engine::testing::{Bench, CellList, after, finite_grid, pattern_of, soup};
use crate::engine::{SECONDS_PER_WORK, Work};
use crate::simd::Platform;
use crate::sys::Memory;
use crate::{ErrorKind, Grid, Rule};

struct Whimsical {
    rng: Rng,
    starts: Arc<AtomicUsize>,
}

fn start(method: Method, from_front: bool) -> Action {
    Action::Start { method, from_front, limit: f64::INFINITY, why: "a test" }
}

impl Policy for Whimsical {
    fn decide(&mut self, lanes: &[Lane<'_>], now: &Situation) -> Action {
        let live: Vec<_> =
            lanes.iter().filter(|lane| lane.standing().is_some()).map(|lane| lane.method).collect();
        let behind = lanes.iter().find(|lane| lane.generation().is_some_and(|own| own < now.front));
        match (self.rng.u8(..8), self.rng.choice(&live).copied(), behind) {
            (0 | 1, _, Some(lane)) if live.len() > 1 => Action::Stop(lane.method),
            (2.., Some(method), _) => Action::Run {
                method,
                seconds: self.rng.f64() * 3e-5,
                beside: Some(Method::HashLife).filter(|&other| other != method),
            },
            _ => {
                self.starts.fetch_add(1, Relaxed);
                let able: Vec<_> = lanes.iter().filter(|lane| lane.can_start_at(now.front)).collect();
                start(self.rng.choice(able).unwrap().method, true)
            }
        }
    }
}

fn race(
    bench: &Bench,
    cells: &[(i64, i64)],
    steps: u128,
    policy: impl Policy + 'static,
) -> Result<(CellList, Option<Method>)> {
    let knowledge = Knowledge::default();
    let setting = Setting { patience: 8, ..Setting::new(bench.context(), &knowledge) };
    let mut race = Race::new(Claimed::unclaimed(pattern_of(cells).into()), setting, Box::new(policy));
    assert!(race.advance(steps / 3, Budget::UNLIMITED)?);
    race.pattern(false)?;
    assert!(race.advance(steps, Budget::UNLIMITED)?);
    Ok((race.pattern(true)?.cells().collect(), race.method()))
}

#[test]
fn switching_at_random_changes_nothing() {
    let starts = Arc::new(AtomicUsize::new(0));
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let size =
            [(64, 128), (rng.u64(40..150), rng.u64(40..150)), (1024, 2048), (1500, 1100), (8192, 9000)]
                [seed as usize % 5];
        let grid = if seed % 7 == 0 { Grid::INFINITE } else { finite_grid(rng, size) };
        let bench = Bench::random(rng, grid);
        let corner = if rng.bool() { (0, 0) } else { (size.0 as i64 - 30, size.1 as i64 / 4) };
        let is_life = *bench.context().rule() == Rule::LIFE;
        let (mut cells, steps) = (soup(rng, corner, (30, 30)), rng.u128(1..if is_life { 500 } else { 60 }));
        if size.0 > 8000 {
            cells.extend(soup(rng, (4000, 5000), (30, 30)));
        }
        let policy = Whimsical { rng: rng.fork(), starts: starts.clone() };
        let (end, _) = race(&bench, &cells, steps, policy).unwrap();
        assert_eq!(end, bench.expected(&cells, steps), "seed {seed}");
    }
    let starts = starts.load(Relaxed);
    assert!(starts > 240, "only {starts} starts");
}

/// Starts one method, and leaves the rest to the usual policy.
struct StartsWith(Option<Method>, FairShares);

impl Policy for StartsWith {
    fn decide(&mut self, lanes: &[Lane<'_>], now: &Situation) -> Action {
        self.0.take().map_or_else(|| self.1.decide(lanes, now), |method| start(method, true))
    }

    fn charge(&mut self, method: Method, seconds: f64) {
        self.1.charge(method, seconds);
    }
}

#[test]
fn a_method_that_fits_takes_over_from_one_that_does_not() {
    let rng = &mut Rng::with_seed(1);
    let scattered = [soup(rng, (0, 0), (20, 20)), soup(rng, (9000, 9000), (20, 20))].concat();
    let crowded = soup(rng, (0, 0), (1000, 1000));
    for (side, cells, first) in [(10_000, scattered, Method::Dense), (1000, crowded, Method::Tiles)] {
        let mut bench = Bench::new(Grid::walled(side, side).unwrap(), Rule::LIFE, Platform::best(), 2);
        bench.memory = Memory::new(Some(512 << 10));
        let (end, method) = race(&bench, &cells, 3, StartsWith(Some(first), FairShares::default())).unwrap();
        assert_eq!(end, bench.expected(&cells, 3));
        assert_ne!(method, Some(first));
    }
}

/// Takes each action in turn once the front is at its generation, and until then runs HashLife.
struct Scripted(Arc<Mutex<Vec<(u128, Action)>>>);

impl Policy for Scripted {
    fn decide(&mut self, _: &[Lane<'_>], now: &Situation) -> Action {
        let mut script = self.0.lock().unwrap();
        if script.first().is_some_and(|next| next.0 <= now.front) {
            script.remove(0).1
        } else {
            Action::Run { method: Method::HashLife, seconds: 1e-6, beside: None }
        }
    }
}

#[test]
fn a_start_is_priced_by_its_own_state_and_not_by_a_lane_that_is_behind() {
    let bench = Bench::new(Grid::INFINITE, Rule::LIFE, Platform::best(), 1);
    let gun = Vec::from_iter(crate::Universe::named("gosper gun").unwrap().cells());
    // By then the gun has sent out 35,000 gliders, which take several milliseconds to load.
    let late = 1 << 20;
    let cheap = |method| (late, Action::Start { method, from_front: true, limit: 1e-3, why: "a test" });
    let mut script = vec![(0, start(Method::Tiles, true)), (0, start(Method::HashLife, true))];
    script.push(cheap(Method::Dense));
    script.extend([(late, Action::Run { method: Method::Tiles, seconds: 1e-5, beside: None }); 4]);
    script.push(cheap(Method::Parts));
    let (script, knowledge) = (Arc::new(Mutex::new(script)), Knowledge::default());
    let (input, setting) =
        (Claimed::unclaimed(pattern_of(&gun).into()), Setting::new(bench.context(), &knowledge));
    let mut race = Race::new(input, setting, Box::new(Scripted(script.clone())));
    assert!(
        race.advance(late, Budget::UNLIMITED).unwrap() && race.advance(64 * late, Budget::UNLIMITED).unwrap()
    );
    assert!(script.lock().unwrap().is_empty());
    assert!(!race.holds(Method::Parts));
}

#[test]
fn a_dense_patch_that_is_cancelled_before_its_first_step_returns() {
    let bench = Bench::new(Grid::walled(200, 200).unwrap(), Rule::LIFE, Platform::best(), 1);
    let cells = soup(&mut Rng::with_seed(0), (0, 0), (200, 200));
    let mut patch = patch::Patch::new(&pattern_of(&cells), bench.context(), 50).unwrap();
    assert_eq!(patch.advance(50, Budget::UNLIMITED.unless(&true.into())).unwrap(), 0);
    assert_eq!(after(&mut patch, 50), bench.expected(&cells, 50));
}

#[test]
fn a_dense_patch_stays_exact_while_ships_use_up_its_margin() {
    const SHIP: [(i64, i64); 9] = [(0, 1), (0, 4), (1, 0), (2, 0), (2, 4), (3, 0), (3, 1), (3, 2), (3, 3)];
    for seed in 0..18 {
        let rng = &mut Rng::with_seed(seed);
        let grid = [Ok(Grid::INFINITE), Grid::walled(500, 520), Grid::torus(500, 520)][seed as usize % 3]
            .as_ref()
            .copied()
            .unwrap();
        // Under Seeds, life spreads by a cell a step.
        let (rule, steps) =
            if seed < 3 { ("B2/S".parse().unwrap(), 100) } else { (Rule::LIFE, rng.u128(130..260)) };
        let bench = Bench::new(grid, rule, rng.choice(Platform::all()).unwrap(), 1);
        let (top, left, sign) = (rng.i64(10..490), rng.i64(10..490), if rng.bool() { 1 } else { -1 });
        let is_turned = rng.bool();
        let place = |(row, col): (i64, i64)| {
            if is_turned { (top + sign * col, left + row) } else { (top + row, left + sign * col) }
        };
        let mut cells = SHIP.map(place);
        cells.sort_unstable();
        let mut patch = patch::Patch::new(&pattern_of(&cells), bench.context(), steps).unwrap();
        assert_eq!(after(&mut patch, steps), bench.expected(&cells, steps), "seed {seed}");
    }
}

#[test]
fn hashlife_holds_any_torus_until_the_pattern_could_meet_itself() {
    let mut exhausted = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.i64(600..1200), rng.i64(600..1200));
        let bench =
            Bench::new(Grid::torus(size.0 as u64, size.1 as u64).unwrap(), Rule::LIFE, Platform::best(), 1);
        let corner =
            [size.0, size.1].map(|side| rng.choice([-12, side / 2 - 12, rng.clone().i64(0..side)]).unwrap());
        let wrap = |(row, col): (i64, i64)| (row.rem_euclid(size.0), col.rem_euclid(size.1));
        let cells: CellList = soup(rng, (corner[0], corner[1]), (24, 24)).into_iter().map(wrap).collect();
        let mut on_plane = OnPlane::new(&pattern_of(&cells), bench.context()).unwrap();
        let taken = on_plane.advance(6000, Budget::UNLIMITED).unwrap();
        assert_eq!(taken < 6000, on_plane.is_exhausted());
        exhausted += usize::from(taken < 6000);
        let expected = after(&mut Tiles::new(&pattern_of(&cells), bench.context()).unwrap(), taken);
        assert_eq!(after(&mut on_plane, 0), expected, "seed {seed}");
    }
    assert!((10..40).contains(&exhausted), "{exhausted}");
    let bench = Bench::new(Grid::torus(600, 601).unwrap(), Rule::LIFE, Platform::best(), 1);
    let spread = pattern_of(&[(0, 0), (200, 200), (400, 400)]);
    assert_eq!(
        OnPlane::new(&spread, bench.context()).err().map(|error| error.kind()),
        Some(ErrorKind::Unsupported)
    );
}

/// The work of a run whose clock counts work, and each method that it started with the work until then.
fn counted(grid: Grid, cells: &[(i64, i64)], goals: &[u128]) -> (Work, Vec<(Method, Work)>) {
    counted_from(grid, pattern_of(cells), goals, |_, _| {})
}

/// As [`counted`], and shows `on_start` the pattern that each method is given.
fn counted_from(
    grid: Grid,
    pattern: Pattern,
    goals: &[u128],
    on_start: fn(Method, &Pattern),
) -> (Work, Vec<(Method, Work)>) {
    let bench = Bench::new(grid, Rule::LIFE, Platform::best(), 1);
    let (knowledge, meter, starts) = (Knowledge::default(), AtomicU64::new(0), Mutex::new(Vec::new()));
    let clock = || meter.load(Relaxed) as f64 * SECONDS_PER_WORK;
    let load = loader(|method, pattern, setting, steps| {
        on_start(method, pattern);
        starts.lock().unwrap().push((method, meter.load(Relaxed)));
        method.load(pattern, setting, steps)
    });
    let setting = Setting { clock: &clock, load: &load, ..Setting::new(bench.context(), &knowledge) };
    let mut race = Race::new(Claimed::unclaimed(pattern.into()), setting, Box::<FairShares>::default());
    for &goal in goals {
        assert!(race.advance(goal, Budget::UNLIMITED.allowing(Work::MAX, &meter)).unwrap());
    }
    let starts = starts.lock().unwrap().clone();
    (meter.load(Relaxed), starts)
}

fn scattered_soups(seed: u64, count: usize, side: i64) -> CellList {
    let rng = &mut Rng::with_seed(seed);
    let patch = |_| {
        let corner = (rng.i64(0..side - 16), rng.i64(0..side - 16));
        soup(rng, corner, (16, 16))
    };
    (0..count).flat_map(patch).collect()
}

#[test]
fn a_run_on_counted_work_makes_the_same_decisions_every_time() {
    for (count, side) in [(40, 1500), (40, 1 << 30)] {
        let (grid, cells) =
            (Grid::walled(side as u64, side as u64).unwrap(), scattered_soups(1, count, side));
        let first = counted(grid, &cells, &[20_000]);
        assert!(first.1.len() >= 2, "{first:?}");
        assert_eq!(counted(grid, &cells, &[20_000]), first);
    }
}

#[test]
fn a_sparse_soup_is_drawn_once_for_all_methods() {
    let soup = Pattern::Soup(crate::pattern::Soup::new(2000, 2000, 1e-4, 1).unwrap());
    let (_, starts) = counted_from(Grid::walled(2000, 2000).unwrap(), soup, &[1000], |method, pattern| {
        assert!(matches!(pattern, Pattern::Blocks(_)), "{method}");
    });
    assert!(!starts.is_empty());
}

#[test]
fn a_gun_costs_about_the_same_on_any_grid_and_in_stages() {
    let gun = crate::Reader::new().read(&include_bytes!("../../examples/gun.rle")[..]).unwrap().universe;
    let cells: CellList = gun.cells().map(|(row, col)| (row + 100, col + 100)).collect();
    let (side, steps) = (1_000_000_007, 30 << 22);
    let (on_plane, _) = counted(Grid::INFINITE, &cells, &[steps]);
    let stages: Vec<_> = (1..=30).map(|stage| stage << 22).collect();
    for (grid, goals) in [
        (Grid::walled(side, side), &[steps][..]),
        (Grid::torus(side, side), &[steps]),
        (Ok(Grid::INFINITE), &stages),
    ] {
        let (work, starts) = counted(grid.unwrap(), &cells, goals);
        assert!(work < 3 * on_plane, "{work} against {on_plane}: {starts:?}");
    }
}

#[test]
fn parts_keep_their_bookkeeping_to_a_share_of_the_steps() {
    for seed in 0..4 {
        let bench = Bench::new(Grid::walled(4000, 4000).unwrap(), Rule::LIFE, Platform::best(), 1);
        let (pattern, knowledge) = (pattern_of(&scattered_soups(seed, 160, 4000)), Knowledge::default());
        let [parts, tiles] = [Method::Parts, Method::Tiles].map(|method| {
            let (mut stepper, meter) = (
                method.load(&pattern, Setting::new(bench.context(), &knowledge), 4096).unwrap(),
                AtomicU64::new(0),
            );
            assert_eq!(stepper.advance(4096, Budget::UNLIMITED.allowing(Work::MAX, &meter)).unwrap(), 4096);
            meter.into_inner()
        });
        assert!(parts < tiles / 3 * 5, "seed {seed}: {parts} against {tiles}");
    }
}
