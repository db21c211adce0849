//! The options that every command takes: what to start from, how far to go, and with what.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use lifewarp::frontend::{self, Conflict, Move, Overrides, needs_finite_grid};
use lifewarp::{
    Engine, Format, Grid, Input, Options, Reader, Rule, Simd, SoupSymmetry, Topology, Universe, parse_count,
};

use crate::failure::{Failure, Outcome};
use crate::scene::{self, Part, Source};
use crate::{launcher, messages, values};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A job or pattern file, which may be gzipped [default: standard input]
    pub file: Option<PathBuf>,
    /// Steps to take, such as 1000, 1e12 or 2^40 [default: the job's, else 0]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    steps: Option<u128>,
    /// Step to this generation, counted from 0
    #[arg(long, value_name = "GENERATION", value_parser = parse_count, allow_negative_numbers = true)]
    #[arg(conflicts_with = "steps")]
    until: Option<u128>,
    #[command(flatten)]
    universe: UniverseArgs,
    #[command(flatten)]
    pub scene: scene::Args,
    #[command(flatten)]
    resources: ResourceArgs,
    #[command(flatten)]
    messages: messages::Args,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Universe")]
struct UniverseArgs {
    /// The grid's size. A job's cells keep their coordinates; a pattern is placed as in Golly
    #[arg(long, value_name = "ROWSxCOLS", value_parser = values::size)]
    grid: Option<(u64, u64)>,
    /// walled, torus, infinite, klein-bottle, cross-surface or sphere [default: the file's, else walled with a grid and infinite without]
    #[arg(long)]
    topology: Option<Topology>,
    /// A rule such as B36/S23, B2-a/S12, B2/S34H or MAP... A suffix such as :T20,10 or :K20*,10 (columns first) sets the grid
    #[arg(long, value_parser = Rule::parse_with_grid)]
    rule: Option<(Rule, Option<Grid>)>,
    /// Start from a random --grid with this share of live cells: 0.5 or 50%
    #[arg(long, value_name = "DENSITY", value_parser = values::density, conflicts_with_all = ["file", "from"])]
    soup: Option<f64>,
    /// Which soup [default: 0]
    #[arg(long, value_name = "N", value_parser = values::seed)]
    seed: Option<u64>,
    /// Start from Catagolue's soup with this seed: the root of a search, and then the soup's number
    #[arg(long, value_name = "SEED", allow_hyphen_values = true, conflicts_with_all = ["file", "from", "soup", "seed", "alive"])]
    catagolue_soup: Option<String>,
    /// That soup's symmetry, such as C2_4, D2_+1, D8_1 or 8x32 [default: C1]
    #[arg(long, value_name = "NAME", requires = "catagolue_soup", conflicts_with_all = ["file", "soup"])]
    symmetry: Option<SoupSymmetry>,
    /// job, board, pairs, rle, mc, plaintext, life105, life106, apgcode, pbm or checkpoint [default: by content]
    #[arg(long, value_name = "FORMAT", value_parser = values::readable_format)]
    from: Option<Format>,
    /// Read a board whose live cells are this symbol, such as O among X
    #[arg(long, value_name = "SYMBOL", allow_hyphen_values = true, conflicts_with = "soup")]
    alive: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Resources (none changes the result)")]
pub struct ResourceArgs {
    /// auto, naive, count, tiles, dense, hashlife or gpu
    #[arg(long, value_name = "NAME", default_value = "auto")]
    engine: Engine,
    /// The most threads at work [default: all cores]
    #[arg(long, value_name = "N", env = "LIFEWARP_THREADS", hide_env_values = true)]
    #[arg(value_parser = values::threads)]
    threads: Option<usize>,
    /// The memory limit, such as 512M or 2G [default: half of what is available]
    #[arg(long, value_name = "SIZE", env = "LIFEWARP_MEMORY", hide_env_values = true)]
    #[arg(value_parser = values::memory)]
    memory: Option<u64>,
    /// auto, scalar, avx2, avx512 or neon
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    simd: Simd,
}

/// A loaded universe, and what the options ask of it.
pub struct Start {
    pub universe: Universe,
    /// That of the first input, or `soup` or `pattern`.
    pub format: String,
    /// From `--steps` or `--until`.
    pub steps: Option<u128>,
    pub job_steps: Option<u128>,
    /// Whether the last generation is set by `--until` or by a job, and not by `--steps`.
    pub has_fixed_end: bool,
    pub options: Options,
}

impl Args {
    pub fn load(&self) -> Outcome<Start> {
        self.messages.start_logging();
        launcher::tell_of_copies("only the main job and search, with --mpi, are shared");
        self.load_with(self.options(), |reader, bytes| reader.read(bytes))
    }

    pub fn load_with(&self, options: Options, take: impl Take) -> Outcome<Start> {
        self.messages.start_logging();
        let (mut moves, mut parts) = (self.scene.moves.clone(), &self.scene.parts[..]);
        let (first, format, job_steps) = match (self.universe.soup()?, parts) {
            (Some(soup), _) => (frontend::moved(&soup, &moves, true, &options)?, "soup".into(), None),
            (_, [Part { source: Source::Named(name), moves: own, .. }, rest @ ..]) if self.file.is_none() => {
                moves.extend(own);
                parts = rest;
                (self.universe.named(name, &moves)?, "pattern".into(), None)
            }
            _ => {
                let reader =
                    self.universe.reader(&moves)?.steps_optional(self.steps.or(self.until).is_some());
                let blame = |error| self.universe.blame(error);
                let input = read(reader.options(&options), self.file.as_deref(), take)?.map_err(blame)?;
                (input.universe, input.format.to_string(), input.steps)
            }
        };
        let rule = self.universe.rule.map(|rule| rule.0);
        let universe = parts.iter().try_fold(first, |scene, part| combine(&scene, part, rule, &options))?;
        messages::check_strict()?;
        let steps_until = |until: u128| {
            let now = universe.generation();
            let past = || Failure::Failed(format!("--until {until} is before the input's generation, {now}"));
            until.checked_sub(now).ok_or_else(past)
        };
        let steps = self.until.map(steps_until).transpose()?.or(self.steps);
        Ok(Start { universe, format, steps, job_steps, has_fixed_end: self.steps.is_none(), options })
    }

    /// Whether the universe is what one file holds, as it stands.
    #[cfg(feature = "mpi")]
    pub fn is_one_file(&self) -> bool {
        self.universe.soup.is_none() && self.universe.catagolue_soup.is_none() && self.scene.is_empty()
    }

    pub fn options(&self) -> Options {
        self.resources.options()
    }
}

/// Reads an input that has been opened.
pub trait Take: FnOnce(&Reader, &mut (dyn Read + Send)) -> lifewarp::Result<Input> {}
impl<F: FnOnce(&Reader, &mut (dyn Read + Send)) -> lifewarp::Result<Input>> Take for F {}

/// The part is read onto the scene's grid, as if it had `rule` if there is one.
fn combine(scene: &Universe, part: &Part, rule: Option<Rule>, options: &Options) -> Outcome<Universe> {
    let reader = rule.into_iter().fold(Reader::new().grid(scene.grid()), Reader::rule);
    let reader =
        frontend::moving(reader, &part.moves).options(&frontend::beside(options, frontend::bytes_of(scene)));
    let cells = match part.source.file() {
        Some(path) => {
            read(frontend::for_states(reader), Some(path), |reader, bytes| reader.read(bytes))??.universe
        }
        None => frontend::read_named(reader, &part.source.name())?,
    };
    let (name, rule) = (frontend::printable(&part.source.name()), scene.rule());
    if ![Rule::LIFE, rule].contains(&cells.rule()) {
        log::warn!("{name}: its rule {} is ignored, as that of the first input is {rule}", cells.rule());
    }
    Ok(frontend::combined(scene, &cells.with_rule(rule), part.gate, options)?)
}

/// Passes on the input's warnings. The outer failure is that of opening it.
pub fn read(reader: Reader, file: Option<&Path>, take: impl Take) -> Outcome<lifewarp::Result<Input>> {
    let input = if let Some(path) = file.filter(|path| path.as_os_str() != "-") {
        let mut file = File::open(path).map_err(|error| Failure::cannot("read", path, error))?;
        take(&reader.name(&path.to_string_lossy()), &mut file)
    } else {
        if file.is_none() && io::stdin().is_terminal() {
            messages::print(
                "",
                "reading a job from the terminal; end it with Ctrl-D, or see lifewarp --help",
            );
        }
        take(&reader.name("standard input"), &mut io::stdin())
    };
    input.iter().flat_map(|input| &input.warnings).for_each(|warning| log::warn!("{warning}"));
    Ok(input)
}

impl UniverseArgs {
    /// What `--grid`, `--topology` and `--rule` ask for together.
    fn overrides(&self) -> Outcome<Overrides> {
        let given = Overrides::new(self.grid, self.topology);
        self.rule.map_or(Ok(given), |rule| given.with_rule(rule, self.soup.is_some())).map_err(|conflict| {
            let (option, suffix) = match conflict {
                Conflict::Size(suffix) => ("--grid", suffix),
                Conflict::Topology(suffix) => ("--topology", suffix),
            };
            Failure::Usage(format!("{option} conflicts with the suffix of --rule ({suffix})"))
        })
    }

    /// Of either kind, if one is asked for.
    fn soup(&self) -> Outcome<Option<Universe>> {
        let overrides = self.overrides()?;
        let soup = match (self.soup, &self.catagolue_soup) {
            (Some(_), _) if overrides.size.is_none() => {
                return Err(Failure::Usage("--soup needs --grid ROWSxCOLS".into()));
            }
            (Some(density), _) => overrides.soup(density, self.seed.unwrap_or(0)),
            (_, Some(seed)) => overrides.catagolue_soup(seed, self.symmetry.unwrap_or_default()),
            _ => return Ok(None),
        };
        soup.map(Some).map_err(|error| self.blame(error))
    }

    /// A `--rule` that cannot be run is a fault of the command line, even if that shows only with the input's grid.
    fn blame(&self, error: lifewarp::Error) -> Failure {
        let is_usage = self.rule.is_some() && needs_finite_grid(&error);
        match error.into() {
            Failure::Failed(message) if is_usage => Failure::Usage(message),
            failure => failure,
        }
    }

    fn named(&self, name: &str, moves: &[Move]) -> Outcome<Universe> {
        if self.from.is_some() || self.alive.is_some() {
            return Err(Failure::Usage("--from and --alive are for a file, not --pattern".into()));
        }
        frontend::read_named(self.reader(moves)?, name).map_err(|error| match Path::new(name).is_file() {
            true => Failure::Usage(format!(
                "--pattern takes a name, found the file {name:?}; give it as FILE or with --add"
            )),
            false => self.blame(error),
        })
    }

    fn reader(&self, moves: &[Move]) -> Outcome<Reader> {
        if self.seed.is_some() {
            return Err(Failure::Usage("--seed needs --soup DENSITY".into()));
        }
        let reader =
            self.from.into_iter().fold(frontend::moving(self.overrides()?.reader(), moves), Reader::format);
        Ok(self.alive.as_deref().into_iter().fold(reader, Reader::alive))
    }
}

impl ResourceArgs {
    pub fn options(&self) -> Options {
        let options = Options::new().engine(self.engine).simd(self.simd).threads(self.threads.unwrap_or(0));
        match self.memory.filter(|&bytes| bytes > 0) {
            Some(bytes) => options.memory(bytes),
            None => options,
        }
    }
}
