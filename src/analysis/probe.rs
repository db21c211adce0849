//! Ways to cut a pattern into parts that repeat. Any cut may be tried, since it is then checked.

use super::analyser::Analyser;
use super::lineage::Lineage;
use super::sweep::clusters;
use crate::engine::Context;
use crate::geometry::point::ORIGIN;
use crate::geometry::{Point, Rect};
use crate::motion::{Constellation, Cycle, Orbit, Part, Track, cells_at};
use crate::pattern::{Blocks, Pattern};
use crate::{Grid, Result, Universe};

/// A cluster is given so many rounds to repeat; a large one fewer.
const MAX_CLUSTER_ROUNDS: usize = 32;
const MIN_CLUSTER_ROUNDS: usize = 4;
const CELLS_PER_CLUSTER: usize = 1 << 16;
/// Lineage is watched in stages, each four times as long as the last.
const FIRST_STAGE: u128 = 32;
/// A sample of a large pattern has the cells this near its first.
const SAMPLE_REACH: i128 = 1024;
/// Nearer to the rest than this, what looks like a ship may be the tip of a larger one.
const MIN_ESCAPE: i128 = 16;
/// A loop with a longer flight than this is left to [`as_one_part`].
const MAX_WATCHED_FLIGHT: u128 = 1 << 10;
/// A meeting further off than this is taken to be an event, and not the beat of some vast oscillator.
const MAX_BEAT: u128 = 1 << 20;

/// How hard a study tries.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    pub max_period: u128,
    /// Cells times steps for which lineage is watched, beyond its first stage.
    pub lineage_cells: u128,
}

/// A constellation that is true from `delay` steps after the universe that was looked at: its time 0.
pub(super) struct Finding {
    pub constellation: Constellation,
    pub delay: u128,
    /// See [`Constellation::end`].
    pub end: Option<i128>,
}

impl Finding {
    fn new(analyser: &mut Analyser<'_>, parts: Vec<Part>, delay: u128) -> Result<Self> {
        let grid = analyser.context.grid;
        let constellation = Constellation::new(analyser, grid, parts)?;
        let end = constellation.end(analyser)?;
        let (generation, count) =
            (analyser.progress.generation.saturating_add(delay), constellation.parts.len());
        match end {
            Some(end) => {
                log::debug!("generation {generation}: {count} parts repeat for {end} steps at least")
            }
            None => log::debug!("generation {generation}: {count} parts repeat for ever"),
        }
        Ok(Self { constellation, delay, end })
    }

    /// Whether the universe has the cells of the constellation at `time`.
    pub fn matches(&self, analyser: &mut Analyser<'_>, time: i128, universe: &Universe) -> Result<bool> {
        Ok(self.constellation.population(analyser, time)? == universe.population()
            && self.constellation.cells(analyser, time)? == Some(analyser.blocks_of(universe)?))
    }

    pub fn is_final(&self) -> bool {
        self.end.is_none()
    }

    /// Whether it leaves no room for a period of up to `max_period` in which parts meet.
    fn is_conclusive(&self, max_period: u128) -> bool {
        self.end.is_none_or(|end| end as u128 > max_period.min(MAX_BEAT))
    }
}

/// Takes each cluster as a part. That is cheap, and serves for nearly all ash.
pub(super) fn glance(analyser: &mut Analyser<'_>, universe: &Universe) -> Result<Option<Finding>> {
    if universe.rule().has_b0() {
        return Ok(None);
    }
    let cells = analyser.blocks_of(universe)?.to_cells();
    let Some(parts) = identify_all(analyser, clusters(analyser.context.grid, &cells), cluster_rounds)? else {
        return Ok(None);
    };
    Finding::new(analyser, parts, 0).map(Some)
}

/// Whether the objects in a sample of a large pattern repeat on their own, as far as a short look tells.
pub(super) fn may_be_ash(analyser: &mut Analyser<'_>, universe: &Universe) -> Result<bool> {
    let (Context { grid, memory, workers, .. }, pattern) = (analyser.context, &universe.state.pattern);
    let first = universe.cells().next().filter(|_| !universe.rule().has_b0());
    let (Some((row, col)), Pattern::Tree(tree)) = (first, &**pattern) else {
        return Ok(true);
    };
    let window = Rect::of_cell([row.into(), col.into()]).grown(SAMPLE_REACH);
    let cells = Pattern::Tree(tree.cropped(window, memory)?).to_blocks(memory, workers)?.to_cells();
    let mut lineage = Lineage::new(grid, *analyser.context.rule(), cells.clone());
    (0..FIRST_STAGE).try_for_each(|_| lineage.step(analyser))?;
    // What the window has cut is spoilt this far in.
    let is_whole = |piece: &Vec<Point>| {
        Rect::around(piece).is_some_and(|bounds| window.grown(-2 * FIRST_STAGE as i128).contains(bounds))
    };
    let cuts = [clusters(grid, &cells), lineage.objects()]
        .map(|pieces| pieces.into_iter().filter(is_whole).collect());
    let mut found = cuts.into_iter().map(|pieces| identify_all(analyser, pieces, |_| FIRST_STAGE));
    found.try_fold(false, |any, parts| Ok(any || parts?.is_some()))
}

/// Looks for parts of any shape.
pub(super) fn study(
    analyser: &mut Analyser<'_>,
    universe: &Universe,
    patience: Patience,
) -> Result<Option<Finding>> {
    let max_period = patience.max_period;
    log::debug!("generation {}: looking for periods of up to {max_period}", analyser.progress.generation);
    if let Some(finding) = glance(analyser, universe)?.filter(|finding| finding.is_conclusive(max_period)) {
        return Ok(Some(finding));
    }
    let cells = analyser.blocks_of(universe)?.to_cells();
    // With births in empty space, no cells are apart from the others.
    if universe.rule().has_b0() {
        return as_one_part(analyser, cells, Vec::new(), max_period);
    }
    let (core, escaped) = without_escaped_ships(analyser, &cells)?;
    if let Some(finding) = by_lineage(analyser, universe, &core, &escaped, patience)? {
        return Ok(Some(finding));
    }
    let has_escaped = !escaped.is_empty();
    match as_one_part(analyser, core, escaped, max_period)? {
        // Ships that seem to leave may be the oscillator's own, on their way to meet each other.
        None if has_escaped => as_one_part(analyser, cells, Vec::new(), max_period),
        finding => Ok(finding),
    }
}

fn cluster_rounds(cluster: &[Point]) -> u128 {
    (CELLS_PER_CLUSTER / cluster.len()).clamp(MIN_CLUSTER_ROUNDS, MAX_CLUSTER_ROUNDS) as u128
}

/// Gives up at the first piece that does not repeat.
fn identify_all(
    analyser: &mut Analyser<'_>,
    pieces: Vec<Vec<Point>>,
    rounds: impl Fn(&[Point]) -> u128,
) -> Result<Option<Vec<Part>>> {
    let parts = pieces
        .iter()
        .map(|piece| analyser.identify(piece, [analyser.context.grid; 2], rounds(piece)).transpose());
    parts.collect::<Option<_>>().transpose()
}

/// Sets apart the ships that will never come near the box around all that is not a ship.
fn without_escaped_ships(analyser: &mut Analyser<'_>, cells: &[Point]) -> Result<(Vec<Point>, Vec<Part>)> {
    if !analyser.context.grid.is_plane() {
        return Ok((cells.to_vec(), Vec::new()));
    }
    let (mut core, mut ships) = (Vec::new(), Vec::new());
    for cluster in clusters(analyser.context.grid, cells) {
        match analyser.identify(&cluster, [Grid::INFINITE; 2], cluster_rounds(&cluster))? {
            Some(part) if part.orbit.is_ship() => ships.push(part),
            _ => core.extend(cluster),
        }
    }
    let home = Rect::around(&core).map(|bounds| Track::still(bounds.grown(MIN_ESCAPE)));
    // Ships that act on each other as they fly are no parts on their own.
    let ships = Constellation::new(analyser, Grid::INFINITE, ships)?;
    let mut is_crowded = vec![false; ships.parts.len()];
    ships.crowded_parts(analyser)?.into_iter().for_each(|index| is_crowded[index] = true);
    let (mut escaped, mut staying) = (Vec::new(), Vec::new());
    for (ship, is_crowded) in ships.parts.into_iter().zip(is_crowded) {
        let leaves = home.is_some_and(|home| ship.track().meeting(&home, Grid::INFINITE, 0).is_none());
        if leaves && !is_crowded { &mut escaped } else { &mut staying }.push(ship);
    }
    core.extend(cells_at(analyser, Grid::INFINITE, &staying, 0)?.to_cells());
    core.sort_unstable();
    Ok((core, escaped))
}

/// Watches the core for a while, and takes as a part what has acted together. This finds objects that
/// have phases in several pieces, however many periods and velocities there are among them.
fn by_lineage(
    analyser: &mut Analyser<'_>,
    universe: &Universe,
    core: &[Point],
    escaped: &[Part],
    Patience { max_period, lineage_cells: max_cells }: Patience,
) -> Result<Option<Finding>> {
    let mut lineage = Lineage::new(analyser.context.grid, *analyser.context.rule(), core.to_vec());
    let (mut steps, mut stage) = (0, FIRST_STAGE);
    while stage == FIRST_STAGE
        || (stage / 2 <= max_period && stage * lineage.population() as u128 <= max_cells)
    {
        while steps < stage {
            lineage.step(analyser)?;
            steps += 1;
            if lineage.population() > 2 * core.len() + 256 {
                return Ok(None);
            }
        }
        stage *= 4;
        let objects = lineage.objects();
        // A ship is best known before it has lapped a torus.
        let is_one_mass =
            matches!(&objects[..], [object] if !is_small_on_torus(analyser.context.grid, object));
        let Some(mut parts) = identify_all(analyser, objects, |_| steps)? else {
            if is_one_mass {
                break;
            }
            continue;
        };
        parts.extend(escaped.iter().map(|ship| ship.clone().delayed(-(steps as i128))));
        let finding = Finding::new(analyser, parts, steps)?;
        if finding.is_conclusive(max_period) {
            // The ships were only presumed to fly on undisturbed.
            let truth = analyser.advanced(universe, steps)?;
            return Ok(finding.matches(analyser, 0, &truth)?.then_some(finding));
        } else if finding.is_conclusive(MAX_WATCHED_FLIGHT) {
            break;
        }
    }
    Ok(None)
}

fn is_small_on_torus(grid: Grid, cells: &[Point]) -> bool {
    let bounds = grid.as_torus().zip(Rect::around(&grid.lifted(cells)));
    bounds.is_some_and(|(torus, bounds)| (0..2).any(|axis| 2 * bounds.size()[axis] < torus.sides[axis]))
}

/// Takes the whole core as one part: a gun with its stream and its eater, say, or all of a torus.
fn as_one_part(
    analyser: &mut Analyser<'_>,
    core: Vec<Point>,
    mut parts: Vec<Part>,
    max_period: u128,
) -> Result<Option<Finding>> {
    let (Context { grid, workers, .. }, max_traced) = (analyser.context, analyser.finder.max_traced);
    let bounds = Rect::around(&core).filter(|_| grid.is_plane());
    // Ships far apart on the plane can span more than an engine's coordinates do from the origin.
    if bounds.is_some_and(|bounds| bounds.rows().max(bounds.cols()) > 1 << 62) {
        return Ok(None);
    }
    let origin = bounds.map_or(ORIGIN, Rect::corner);
    let core = Blocks::from_cells(&core, workers).moved(-origin[0], -origin[1], workers)?;
    let Some(cycle) = Cycle::long(analyser, &core, grid, max_period)? else { return Ok(None) };
    let mut orbit = Orbit::traced(analyser, core, grid, cycle, max_traced)?;
    orbit.hull = analyser.context.relevant(Some(orbit.hull)).unwrap_or(orbit.hull);
    parts.push(Part::from(orbit).shifted(origin));
    Ok(Some(Finding::new(analyser, parts, 0)?).filter(|finding| finding.is_conclusive(max_period)))
}
