//! `Options`, `Run`, `Progress` and `Checkpoint`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use lifewarp::{Checkpoint, Engine, ErrorKind, Grid, Options, Progress, Result, Run, Simd, Universe};

use crate::{assert_debug, assert_distinct, cells, cloned, failure, glider, glider_at};

#[test]
fn options_change_no_result() {
    let new: fn() -> Options = Options::new;
    let engine: fn(Options, Engine) -> Options = Options::engine;
    let simd: fn(Options, Simd) -> Options = Options::simd;
    let threads: fn(Options, usize) -> Options = Options::threads;
    let memory: fn(Options, u64) -> Options = Options::memory;

    let later = |options: Options| {
        let mut universe = glider(Grid::torus(16, 16).unwrap());
        universe.advance_with(8, &cloned(&options)).map(|()| cells(&universe))
    };
    for choice in [Engine::Auto, Engine::Naive, Engine::Count, Engine::Tiles, Engine::Dense, Engine::HashLife]
    {
        let options = memory(threads(simd(engine(new(), choice), Simd::Scalar), 2), 64 << 20);
        assert_eq!(later(options).unwrap(), glider_at(2, 2), "{choice}");
    }
    assert_eq!(later(threads(Options::default(), 0)).unwrap(), glider_at(2, 2));
    assert_eq!(failure(later(memory(new(), 1))), ErrorKind::Memory);
    let missing = [Simd::Neon, Simd::Avx2].into_iter().find(|level| !level.is_available()).unwrap();
    assert_eq!(failure(later(simd(new(), missing))), ErrorKind::Unsupported);
    assert_eq!(
        failure(glider(Grid::INFINITE).advance_with(1, &engine(new(), Engine::Gpu))),
        ErrorKind::Unsupported
    );
}

#[test]
fn a_run_goes_in_stages_and_between_threads() {
    fn sent(run: impl FnOnce() -> Universe + Send + Unpin + 'static) -> Universe {
        std::thread::spawn(run).join().unwrap()
    }
    let new: fn(Universe, &Options) -> Result<Run> = Run::new;
    let expecting: fn(Run, u128) -> Run = Run::expecting;
    let max_lag: fn(Run, Duration) -> Run = Run::max_lag;
    let generation: fn(&Run) -> u128 = Run::generation;
    let advance_to: fn(&mut Run, u128) -> Result<()> = Run::advance_to;
    let advance_towards: fn(&mut Run, u128, Duration) -> Result<bool> = Run::advance_towards;
    let universe: fn(&mut Run) -> Result<Universe> = Run::universe;
    let into_universe: fn(Run) -> Result<Universe> = Run::into_universe;

    let run = new(glider(Grid::INFINITE), &Options::new()).unwrap();
    let mut run = max_lag(expecting(run, 400), Duration::from_secs(1));
    assert!(!advance_towards(&mut run, 40, Duration::ZERO).unwrap());
    advance_to(&mut run, 40).unwrap();
    assert_eq!((generation(&run), cells(&universe(&mut run).unwrap())), (40, glider_at(10, 10)));
    assert_eq!(failure(advance_to(&mut run, 39)), ErrorKind::Input);
    assert!(advance_towards(&mut run, 400, Duration::MAX).unwrap());
    assert_debug(&run);
    let end = sent(move || into_universe(run).unwrap());
    assert_eq!((end.generation(), cells(&end)), (400, glider_at(100, 100)));
}

#[test]
fn a_run_stops_while_its_flag_is_set() {
    let stop_on: fn(Run, Arc<AtomicBool>) -> Run = Run::stop_on;

    let flag = Arc::new(AtomicBool::new(true));
    let mut run = stop_on(Run::new(glider(Grid::INFINITE), &Options::new()).unwrap(), flag.clone());
    assert_eq!(failure(run.advance_to(4)), ErrorKind::Stopped);
    flag.store(false, Relaxed);
    run.advance_to(4).unwrap();
    assert_eq!(cells(&run.universe().unwrap()), glider_at(1, 1));
}

#[test]
fn a_run_tells_its_progress() {
    let progress: fn(&mut Run) -> Progress = Run::progress;

    let mut run = Run::new(glider(Grid::INFINITE), &Options::new().engine(Engine::Tiles)).unwrap();
    let before = progress(&mut run);
    run.advance_to(4).unwrap();
    let copies = [progress(&mut run); 2];
    let Progress { generation, population, engine, memory, .. } = copies[0];
    let figures: (u128, Option<u128>, Engine, u64) = (generation, population, engine, memory);
    assert!(matches!(figures, (4, Some(_), Engine::Tiles, _)), "{figures:?}");
    assert_distinct(&[before, copies[1]]);
}

#[test]
fn a_checkpoint_holds_the_last_state_of_its_job() {
    let new: fn(PathBuf, &Universe, &Options) -> Result<Checkpoint> = Checkpoint::new;
    let load: fn(&Checkpoint) -> Result<Option<Universe>> = Checkpoint::load;
    let save: fn(&Checkpoint, &Universe) -> Result<()> = Checkpoint::save;

    let (folder, options) = (tempfile::tempdir().unwrap(), Options::new());
    let (path, mut universe) = (folder.path().join("c"), glider(Grid::INFINITE));
    let checkpoint = new(path.clone(), &universe, &options).unwrap();
    assert_eq!(load(&checkpoint).unwrap(), None);
    universe.advance(4).unwrap();
    save(&checkpoint, &universe).unwrap();
    assert_eq!(load(&cloned(&checkpoint)).unwrap(), Some(universe));

    let other = glider(Grid::torus(8, 8).unwrap());
    assert_eq!(failure(save(&checkpoint, &other)), ErrorKind::Input);
    let of_other = Checkpoint::new(path.to_str().unwrap(), &other, &options).unwrap();
    assert_eq!(failure(load(&of_other)), ErrorKind::Input);
    assert_eq!(failure(new(folder.path().into(), &other, &options)), ErrorKind::Io);
}
