//! One job across the ranks of an MPI run. It serves the command's `--mpi` and is not part of the
//! library's API: any release may change it. `docs/cluster.md` explains the method.
//!
//! Rank 0 *leads*: it alone touches files, and tells the others what to do next. They *follow* until it is
//! dropped. So wherever the leader fails, no rank is left waiting.

mod bands;
mod epoch;
mod host;
mod network;
mod node;
mod pace;
mod period;
mod search;
mod stream;
mod survey;

use std::io::{BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use epoch::Assignment;
pub use epoch::Ending;
use network::{LEADER, Network, decode, encode};
use node::{Node, Summary};
use search::{Sharing, Task};
use serde::{Deserialize, Serialize};
use stream::Form;

use crate::error::Remedy;
use crate::format::checkpoint::{Header, Job, unpack};
use crate::format::{self, limits, pbm};
use crate::geometry::Rect;
use crate::pattern::{Pattern, Soup, State};
use crate::{
    BoundingBox, Checkpoint, Engine, Format, Haul, Input, Options, Reader, Result, Search, Universe,
};

/// Gathering holds the cells packed, in pieces and whole.
const GATHERED_COPIES: u128 = 3;

/// What the leader tells the others. An `empty` universe is a checkpoint with no cells.
#[derive(Serialize, Deserialize)]
enum Order {
    BeDealt,
    BeginWithPieces { empty: Vec<u8>, offset: (i64, i64) },
    BeginWithSoup { empty: Vec<u8>, soup: Soup },
    Advance(Assignment),
    Search(Task),
    Summarise,
    Fingerprint,
    BeCollected(Form),
    BeGatheredWithin(Rect),
    Leave,
}

/// Rank 0, through which the whole universe is handled.
pub struct Leader {
    node: Node,
}

/// Any other rank.
pub struct Follower {
    node: Node,
}

/// What a process is to the job.
pub enum Role {
    /// Rank 0.
    Leader(Leader),
    /// Any other.
    Follower(Follower),
}

/// Starts MPI. Raising `stop` on any rank interrupts a run.
///
/// # Errors
/// If MPI has been started before, or cannot be called from more than one thread.
pub fn join(options: &Options, stop: Arc<AtomicBool>) -> Result<Role> {
    let network = Network::join()?;
    let options = host::share(options, &network);
    let node = Node::new(network, options, stop);
    Ok(if node.network.rank == LEADER {
        Role::Leader(Leader { node })
    } else {
        Role::Follower(Follower { node })
    })
}

impl Follower {
    /// Does as the leader says until that leaves. Failures are the leader's to report.
    pub fn follow(self) {
        let (mut node, mut pieces) = (self.node, Vec::new());
        let read = |empty: &[u8]| {
            Reader::new().read(empty).expect("the leader writes what can be read").universe.state
        };
        loop {
            let _ = match decode(&node.network.receive(LEADER)) {
                Order::BeDealt => node.be_dealt().map(|dealt| pieces = dealt),
                Order::BeginWithPieces { empty, offset } => {
                    node.begin_with_pieces(read(&empty), std::mem::take(&mut pieces), offset)
                }
                Order::BeginWithSoup { empty, soup } => node.begin_with_soup(read(&empty), soup),
                Order::Advance(assignment) => node.advance(assignment).map(drop),
                Order::Search(task) => node.search(&task, || true).map(drop),
                Order::Summarise => {
                    node.summary();
                    Ok(())
                }
                Order::Fingerprint => {
                    node.fingerprint();
                    Ok(())
                }
                Order::BeCollected(form) => node.be_collected(form),
                Order::BeGatheredWithin(rect) => node.within(rect, |node| node.be_collected(Form::Packed)),
                Order::Leave => return,
            };
        }
    }
}

/// Every method that returns a `Result` fails if any rank does, with that rank's message.
impl Leader {
    fn tell(&self, order: &Order) {
        let order = encode(order);
        (1..self.node.network.size).for_each(|rank| self.node.network.send(rank, &order));
    }

    /// How many share the job.
    pub fn ranks(&self) -> usize {
        self.node.network.size
    }

    /// The leader's share of its host.
    pub fn options(&self) -> &Options {
        &self.node.options
    }

    /// Changes the engine of all ranks.
    pub fn use_engine(&mut self, engine: Engine) {
        self.node.options.engine = engine;
    }

    /// The generation that all ranks are at.
    pub fn generation(&self) -> u128 {
        self.node.part.generation
    }

    /// Starts from a universe that is small, or from a soup, of which each rank makes its own part.
    pub fn begin(&mut self, start: Universe) -> Result<()> {
        let (empty, bytes) = emptied(&start.state)?;
        if let Pattern::Soup(soup) = *start.state.pattern {
            self.tell(&Order::BeginWithSoup { empty: bytes, soup });
            return self.node.begin_with_soup(empty, soup);
        }
        let mut whole = Vec::new();
        start.write(Format::Checkpoint, &mut whole)?;
        self.read(&Reader::new(), &whole[..]).map(drop)
    }

    /// Starts from an input, which is dealt out as it is read. The universe that comes back has no cells.
    pub fn read(&mut self, reader: &Reader, bytes: impl Read + Send) -> Result<Input> {
        self.tell(&Order::BeDealt);
        let ((input, placement), pieces, bounds) = self.node.deal(|deal| reader.read_dealing(bytes, deal))?;
        reader.named(placement.check(bounds))?;
        self.begin_with_pieces(&input.universe.state, pieces, placement.offset).map(|()| input)
    }

    fn begin_with_pieces(&mut self, like: &State, pieces: Vec<Pattern>, offset: (i64, i64)) -> Result<()> {
        let (empty, bytes) = emptied(like)?;
        self.tell(&Order::BeginWithPieces { empty: bytes, offset });
        self.node.begin_with_pieces(empty, pieces, offset)
    }

    /// Steps towards the generation `goal`. A run that saves gives `(pause, lag)`: the time after which to
    /// return, and the longest that an epoch should take.
    pub fn advance(&mut self, goal: u128, saving: Option<(Duration, Duration)>) -> Result<Ending> {
        let (pause, lag) = saving.unzip();
        let assignment = Assignment { goal, engine: self.options().engine.to_string(), pause, lag };
        self.tell(&Order::Advance(assignment.clone()));
        self.node.advance(assignment)
    }

    /// As [`Search::extend`]. If a rank is interrupted, it breaks with the value of `interrupted`.
    pub fn search<B>(
        &self,
        search: &Search,
        haul: &mut Haul,
        soups: u64,
        mut watch: impl FnMut(&Haul) -> ControlFlow<B>,
        interrupted: impl FnOnce() -> B,
    ) -> Result<ControlFlow<B>> {
        let (mut sharing, mut reason) = (Sharing::new(search, self.ranks()), None);
        while haul.soups < soups && reason.is_none() {
            let task = sharing.task(haul.soups, soups, self.options().engine);
            self.tell(&Order::Search(task.clone()));
            let hauls = self.node.search(&task, || {
                reason = watch(haul).break_value();
                reason.is_none()
            })?;
            if !sharing.take(&task, hauls, haul)? {
                return Ok(ControlFlow::Break(reason.unwrap_or_else(interrupted)));
            }
        }
        Ok(reason.map_or(ControlFlow::Continue(()), ControlFlow::Break))
    }

    /// As [`Checkpoint::new`], for the job that starts from the present state.
    pub fn checkpoint(&self, path: &Path) -> Result<Checkpoint> {
        Checkpoint::of_job(path, self.job(), self.node.part.generation, self.options())
    }

    fn job(&self) -> Job {
        self.tell(&Order::Fingerprint);
        Job { grid: self.node.part.grid, rule: self.node.part.rule, cells: self.node.fingerprint() }
    }

    /// Goes on from the saved state, and returns whether there was one.
    pub fn resume(&mut self, checkpoint: &Checkpoint) -> Result<bool> {
        let saved = checkpoint.read(&self.options().ledger(), |stored, generation| {
            self.tell(&Order::BeDealt);
            let ((), pieces, _) = self.node.deal(|deal| stored.deal(&self.options().workers, deal))?;
            Ok((pieces, generation))
        })?;
        let Some((pieces, generation)) = saved else { return Ok(false) };
        let like = emptied(&State { generation, ..self.node.part.clone() })?.0;
        self.begin_with_pieces(&like, pieces, (0, 0)).map(|()| true)
    }

    /// As [`Checkpoint::save`].
    pub fn save(&self, checkpoint: &Checkpoint) -> Result<()> {
        checkpoint.write(self.node.part.generation, |out| self.pack(out))
    }

    /// Returns the population.
    fn pack(&self, out: &mut (dyn Write + Send)) -> Result<u128> {
        self.collect(Form::Packed, out).map(|()| self.summary().population)
    }

    fn summary(&self) -> Summary {
        self.tell(&Order::Summarise);
        self.node.summary()
    }

    fn collect(&self, form: Form, out: &mut (dyn Write + Send)) -> Result<()> {
        self.tell(&Order::BeCollected(form));
        self.node.collect(form, out)
    }

    /// As [`Format::check`]. A format that is not streamed must also fit the leader's memory.
    pub fn check(&self, format: Format) -> Result<()> {
        match (format, self.node.part.grid.rect()) {
            (Format::Pbm, Some(grid)) => pbm::check(grid, self.node.network.size),
            (Format::Pairs | Format::Population | Format::Pbm | Format::Checkpoint, _) => Ok(()),
            _ => {
                format::check(format, &self.node.part)?;
                let fits = self
                    .options()
                    .ledger()
                    .check("gathering the cells", GATHERED_COPIES * self.summary().bytes);
                fits.map_err(|error| {
                    error.with_remedy(Remedy::WriteAs(&["checkpoint", "pairs", "pbm", "population"]))
                })
            }
        }
    }

    /// As [`Universe::write`].
    pub fn write(&self, format: Format, out: &mut (dyn Write + Send)) -> Result<()> {
        self.check(format)?;
        let out = &mut BufWriter::new(out);
        match format {
            Format::Population => writeln!(out, "{}", self.summary().population)?,
            Format::Pairs => {
                limits::check_listed(self.summary().population / self.node.network.size as u128)?;
                self.collect(Form::Pairs, out)?;
            }
            Format::Pbm => {
                let frame = format::frame::frame(self.node.part.grid, || self.summary().bounds);
                pbm::check(frame, self.node.network.size)?;
                self.collect(Form::Pbm(frame), out)?;
            }
            Format::Checkpoint => {
                let header = Header { job: self.job(), generation: self.node.part.generation, steps: 0 };
                header.write(out, |out| self.pack(out))?;
            }
            _ => Universe::of(self.gathered()?).write_with(format, &mut *out, self.options())?,
        }
        Ok(out.flush()?)
    }

    fn gathered(&self) -> Result<State> {
        self.tell(&Order::BeCollected(Form::Packed));
        gather(&self.node)
    }

    /// As [`Universe::cropped`]. The cells must fit the leader's memory.
    pub fn cropped(&mut self, window: BoundingBox) -> Result<Universe> {
        self.tell(&Order::BeGatheredWithin(window.into()));
        self.node.within(window.into(), gather).map(Universe::of)
    }
}

/// The cells that all ranks have been told to send.
fn gather(node: &Node) -> Result<State> {
    let (memory, workers) = (node.options.ledger(), &node.options.workers);
    let (mut packed, mut pieces) = (Vec::new(), Vec::new());
    node.collect(Form::Packed, &mut packed)?;
    unpack(&std::mem::take(&mut packed), &memory, workers, &mut pieces)?;
    Ok(State { pattern: Pattern::union(pieces, &memory, workers)?.into(), ..node.part.clone() })
}

impl Drop for Leader {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.tell(&Order::Leave);
        }
    }
}

/// The state without its cells, and that as a message.
fn emptied(state: &State) -> Result<(State, Vec<u8>)> {
    let (empty, mut bytes) = (State { pattern: Arc::default(), ..*state }, Vec::new());
    format::write(&empty, Format::Checkpoint, &mut bytes, &Options::new())?;
    Ok((empty, bytes))
}
