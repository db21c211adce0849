//! `lifewarp search`: the census of many of Catagolue's soups.

use std::ops::ControlFlow;
use std::time::Instant;

use lifewarp::frontend::printable;
use lifewarp::{Grid, Haul, Rule, Search, SoupSymmetry, parse_count};

use crate::failure::{Failure, Outcome};
use crate::haul::{self, Pace, Subject};
use crate::inquiry::USUAL_BOUND;
use crate::interrupt::{self, Delay};
use crate::{checkpoint, input, launcher, messages, values};

const AFTER_HELP: &str = "\
Examples:
  lifewarp search --root k_mine --soups 1e6
  lifewarp search --root k_mine --symmetry D8_1 --rule B36/S23 --checkpoint mine.checkpoint
  lifewarp identify --catagolue-soup k_mine1234       Look at soup 1234 of that root";

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Soup i has the seed made of this text and i
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    root: String,
    /// How many soups, from soup 0 on, such as 1000 or 1e6 [default: until interrupted]
    #[arg(long, value_name = "N", value_parser = values::soups, allow_negative_numbers = true)]
    soups: Option<u64>,
    /// One of Catagolue's, such as C1, C2_4, D2_+1, D8_1 or 8x32
    #[arg(long, value_name = "NAME", default_value = "C1")]
    symmetry: SoupSymmetry,
    /// A rule such as B36/S23 or B2-a/S12
    #[arg(long, default_value = "B3/S23", value_parser = rule_on_the_plane)]
    rule: Rule,
    /// The most steps for a soup to settle in [default: 1e6]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    steps: Option<u128>,
    /// Print one JSON object, instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub resources: input::ResourceArgs,
    #[command(flatten)]
    messages: messages::Args,
    #[command(flatten)]
    saving: checkpoint::Args,
    /// Share the soups among the ranks that mpirun or srun has started
    #[arg(long)]
    mpi: bool,
}

fn rule_on_the_plane(text: &str) -> values::Parsed<Rule> {
    match Rule::parse_with_grid(text).map_err(|error| error.to_string())? {
        (_, Some(grid)) if grid != Grid::INFINITE => {
            Err("a search is on the infinite plane; settle --seeds takes other grids".into())
        }
        (rule, _) => {
            Ok(Search::new("").rule(rule).run(0).map(|_| rule).map_err(|error| error.to_string())?)
        }
    }
}

pub type Watch<'a> = &'a mut dyn FnMut(&Haul) -> ControlFlow<Failure>;

pub fn run(args: &Args) -> Outcome {
    if args.mpi {
        #[cfg(feature = "mpi")]
        return crate::cluster::search(args);
        #[cfg(not(feature = "mpi"))]
        return Err(launcher::no_mpi());
    }
    args.messages.start_logging();
    launcher::tell_of_copies("--mpi is not given");
    let options = args.resources.options();
    args.lead(|search, haul, soups, watch| search.extend(haul, soups, &options, watch))
}

impl Args {
    /// Resumes, shows progress, saves and prints. `extend` is as [`Search::extend`].
    pub fn lead(
        &self,
        extend: impl FnOnce(&Search, &mut Haul, u64, Watch<'_>) -> lifewarp::Result<ControlFlow<Failure>>,
    ) -> Outcome {
        self.messages.start_logging();
        let search = Search::new(&self.root)
            .symmetry(self.symmetry)
            .rule(self.rule)
            .max_steps(self.steps.unwrap_or(USUAL_BOUND));
        let (path, goal) = (self.saving.checkpoint.as_deref(), self.soups.unwrap_or(u64::MAX));
        self.saving.check_apart_from(None)?;
        let _lock = self.saving.lock()?;
        let mut haul = path.map(|path| search.load(path)).transpose()?.unwrap_or_default();
        let name = printable(&path.unwrap_or("".as_ref()).to_string_lossy());
        if haul.soups > goal {
            let fault = format!("the checkpoint has {} soups, more than the {goal} asked for", haul.soups);
            return Err(Failure::Failed(format!("{name}: {fault}; name another file")));
        } else if haul.soups > 0 {
            log::info!("resuming from soup {} in {name}", haul.soups);
        }
        let save = |haul: &Haul| path.map_or(Ok(()), |path| search.save(haul, path).map_err(Failure::from));

        let (mut pace, mut saved, delay) =
            (Pace::new(haul.soups, self.soups.map(u128::from)), Instant::now(), Delay::firm());
        let outcome = extend(&search, &mut haul, goal, &mut |haul| {
            pace.show(haul.soups);
            if saved.elapsed() >= self.saving.checkpoint_every {
                checkpoint::warn_of(save(haul));
                saved = Instant::now();
            }
            let check =
                if interrupt::has_come() { Err(Failure::Interrupted) } else { messages::check_strict() };
            check.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        drop(pace);
        let last_save = save(&haul);
        let subject = Subject::Catagolue {
            root: self.root.clone(),
            symmetry: self.symmetry.to_string(),
            rule: self.rule.to_string(),
        };
        let ending = haul::conclude(&haul, (&subject, self.json), outcome, delay);
        if path.is_some() && last_save.is_ok() && haul.soups < goal {
            messages::print("", format_args!("{name} holds {} soups; the same command resumes", haul.soups));
        }
        last_save.and(ending)
    }
}
