//! One rank's part of the state, and how cells reach it. All ranks call each method together.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::bands::Bands;
use super::network::Network;
use super::pace::Pace;
use super::period::Period;
use super::survey::{Cost, Survey};
use crate::format::checkpoint::{pack, unpack};
use crate::geometry::Rect;
use crate::pattern::{Fingerprint, Pattern, Soup, State};
use crate::{Grid, Options, Result};

pub(super) struct Node {
    pub network: Network,
    pub options: Options,
    /// Raised from outside to interrupt a run.
    pub stop: Arc<AtomicBool>,
    /// The whole grid, with the cells of this rank's band alone.
    pub part: State,
    pub bands: Bands,
    pub pace: Pace,
    pub period: Period,
    pub cost: Cost,
}

/// The facts about the whole state.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Summary {
    pub population: u128,
    pub bytes: u128,
    pub bounds: Option<Rect>,
}

impl Summary {
    fn of(pattern: &Pattern) -> Self {
        Self { population: pattern.population(), bytes: pattern.bytes(), bounds: pattern.bounds() }
    }

    fn join(self, other: Self) -> Self {
        Self {
            population: self.population.saturating_add(other.population),
            bytes: self.bytes + other.bytes,
            bounds: self.bounds.into_iter().chain(other.bounds).reduce(Rect::union),
        }
    }
}

impl Node {
    pub fn new(network: Network, options: Options, stop: Arc<AtomicBool>) -> Self {
        let (part, bands) =
            (State::empty(Grid::INFINITE), Bands::even(Grid::INFINITE, network.size, &(0..0)));
        Self {
            network,
            options,
            stop,
            part,
            bands,
            pace: Pace::new(),
            period: Period::default(),
            cost: Cost::default(),
        }
    }

    /// Forgets the last job. `empty` gives the grid, the rule and the generation.
    fn begin(&mut self, empty: State, rows: &Range<i128>) {
        self.bands = Bands::even(empty.grid, self.network.size, rows);
        (self.part, self.pace, self.period, self.cost) =
            (empty, Pace::new(), Period::default(), Cost::default());
    }

    /// Makes this rank's share of a soup.
    pub fn begin_with_soup(&mut self, empty: State, soup: Soup) -> Result<()> {
        let soup = Pattern::Soup(soup);
        self.begin(empty, &soup.extent().map_or(0..0, |rect| rect.top..rect.bottom));
        let band =
            soup.band(&self.bands.of(self.network.rank), &self.options.ledger(), &self.options.workers);
        self.part.pattern = self.network.agree(band)?.into();
        Ok(())
    }

    /// Sorts into bands the pieces that the ranks were dealt, once they are moved by `offset`.
    pub fn begin_with_pieces(
        &mut self,
        empty: State,
        pieces: Vec<Pattern>,
        offset: (i64, i64),
    ) -> Result<()> {
        self.begin(empty, &(0..0));
        let (memory, workers) = (self.options.ledger(), &self.options.workers);
        let moved =
            pieces.into_iter().map(|piece| piece.moved(offset.0.into(), offset.1.into(), &memory, workers));
        let pieces = self.network.agree(moved.collect::<Result<Vec<_>>>())?;
        self.bands = self.bands.balanced(&self.survey(&pieces.iter().collect::<Vec<_>>()).profile);
        self.part.pattern = self.exchange(pieces.into_iter().map(Arc::new).collect(), 0)?.into();
        Ok(())
    }

    pub fn survey(&self, pieces: &[&Pattern]) -> Survey {
        Survey::take(&self.network, pieces, self.cost, self.options.ledger().limit())
    }

    pub fn summary(&self) -> Summary {
        self.network
            .gather(&Summary::of(&self.part.pattern))
            .into_iter()
            .fold(Summary::default(), Summary::join)
    }

    /// Does `work` as if only the cells in `rect` were alive.
    pub fn within<T>(&mut self, rect: Rect, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let cells = self.network.agree(self.part.pattern.cropped(rect, &self.options.ledger()))?;
        let all = std::mem::replace(&mut self.part.pattern, cells.into());
        let outcome = work(self);
        self.part.pattern = all;
        outcome
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let parts = self.network.gather(&self.part.pattern.fingerprint(&self.options.workers).0);
        parts.into_iter().fold(Fingerprint::default(), |sum, part| sum + Fingerprint(part))
    }

    /// The cells in `rows`, moved `down`. They are copied only if they are shared.
    pub fn cut_out(&self, cells: Arc<Pattern>, rows: &Range<i128>, down: i128) -> Result<Pattern> {
        let (memory, workers) = (self.options.ledger(), &*self.options.workers);
        let band = match Arc::try_unwrap(cells) {
            Ok(cells) => cells.into_band(rows, &memory, workers),
            Err(cells) => cells.band(rows, &memory, workers),
        };
        band?.moved(down, 0, &memory, workers)
    }

    /// Gives `pieces` to the ranks that need them for `depth` steps, and returns all that this one needs,
    /// counted from its origin.
    pub fn exchange(&self, pieces: Vec<Arc<Pattern>>, depth: u128) -> Result<Pattern> {
        let (memory, workers) = (self.options.ledger(), &*self.options.workers);
        let (mut parcels, mut kept) = (vec![Vec::new(); self.network.size], Vec::new());
        let reaches: Vec<_> = self.bands.ranks().map(|rank| self.bands.reach(rank, depth)).collect();
        let mut share_out = |piece: Arc<Pattern>| {
            let Some(extent) = piece.extent() else { return Ok(()) };
            for (rank, reach) in reaches.iter().enumerate() {
                for (rows, shift) in reach.sources().skip(usize::from(rank == self.network.rank)) {
                    if rows.start.max(extent.top) < rows.end.min(extent.bottom) {
                        let band = piece.band(&rows, &memory, workers)?.moved(shift, 0, &memory, workers)?;
                        pack(&band, &mut parcels[rank])?;
                    }
                }
            }
            let own = &reaches[self.network.rank];
            kept.push(self.cut_out(piece, &own.rows, -own.origin)?);
            Ok(())
        };
        self.network.agree(pieces.into_iter().try_for_each(&mut share_out))?;
        let arrivals = self.network.exchange(&std::mem::take(&mut parcels))?;
        let unpacked =
            arrivals.into_iter().try_for_each(|parcel| unpack(&parcel, &memory, workers, &mut kept));
        self.network.agree(unpacked.and_then(|()| Pattern::union(kept, &memory, workers)))
    }
}
