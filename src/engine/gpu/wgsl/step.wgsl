// One pass over a band: `DEPTH` generations. shader.rs fills in the names that start with a dollar sign.
//
// The band is cut into strips of `band.height` rows. A strip has a *position* for each unit of a row, and one
// more at each end for the unit that wraps round, or the wall. The strips' positions are numbered end to end, so
// no lane is idle whatever the width. A *team* of lanes takes consecutive positions, and sweeps down them
// together. Its outer two lanes lack a neighbour, so their results are dropped.
//
// Every branch round an exchange is the same for the whole workgroup.

const DEPTH = $depth;
const LANES = $lanes;
const UNITS_IN_GROUP = 4u / WORDS;

@group(0) @binding(1) var<storage, read> before: array<Unit>;
@group(0) @binding(2) var<storage, read_write> after: array<Unit>;

struct Team {
    // This lane's place in it, from 0.
    rank: u32,
    size: u32,
    // The lanes that keep their results in the workgroup's earlier teams, and in all its teams.
    offset: u32,
    total: u32,
}

// What one lane sweeps.
struct Place {
    // Its unit in a stored row.
    unit: u32,
    top: u32,
    // How many rows it stores.
    rows: u32,
    // The bits of its unit that are within the walls.
    live: Unit,
}

// What the rule needs of three cells in a row: two bits of their count, or else the cells themselves.
struct Line {
    $planes
}

struct Pair {
    upper: Unit,
    lower: Unit,
}

// What a sweep remembers of one generation: the last two rows' lines, and the last row's cells.
struct Stage {
    upper: Line,
    lower: Line,
    cells: Unit,
}

fn line_of(first: Unit, centre: Unit, last: Unit) -> Line {
    $line
}

fn rule(first: Line, a: Line, b: Line, last: Line, centres: Pair) -> Pair {
    $rule
}

// Takes the next two rows of one generation, and gives two of the next generation, one row higher.
fn generation(stage: ptr<function, Stage>, rows: Pair) -> Pair {
    let beside = exchange(vec2(rows.upper.x, rows.lower.x), vec2(rows.upper[WORDS - 1u], rows.lower[WORDS - 1u]));
    let upper = line_of(west(rows.upper, beside.x), rows.upper, east(rows.upper, beside.z));
    let lower = line_of(west(rows.lower, beside.y), rows.lower, east(rows.lower, beside.w));
    let old = *stage;
    *stage = Stage(upper, lower, rows.lower);
    return rule(old.upper, old.lower, upper, lower, Pair(old.cells, rows.upper));
}

// `row` is the upper one's, counted from the first that is within the walls. Above that it wraps round.
fn within_walls(rows: Pair, row: u32, live: Unit) -> Pair {
    let upper = select(0u, ~0u, row < band.live_rows);
    let lower = select(0u, ~0u, row + 1u < band.live_rows);
    return Pair(rows.upper & live & Unit(upper), rows.lower & live & Unit(lower));
}

// The stored rows wrap round.
fn load(at: ptr<function, u32>) -> Unit {
    let units = band.groups * UNITS_IN_GROUP;
    let here = *at;
    *at = min(here + units, here + units - units * (band.rows + 2u * band.ghost));
    return before[here];
}

fn place_at(position: u32, keeps: bool) -> Place {
    let units = band.groups * UNITS_IN_GROUP;
    let index = position % (units + 2u);
    let unit = (index + units - 1u) % units;
    let is_own = index == unit + 1u;
    let top = min(position / (units + 2u), band.rows / band.height + 1u) * band.height;
    let rows = min(max(band.rows, top) - top, band.height);
    let live = unit_of(live_columns(unit / UNITS_IN_GROUP, WORDS), unit % UNITS_IN_GROUP);
    return Place(unit, top, select(0u, rows, keeps && is_own), select(Unit(), live, is_own));
}

// Whether a workgroup that starts at this position reads any cell beyond a wall.
fn is_near_wall(position: u32) -> bool {
    let positions = band.groups * UNITS_IN_GROUP + 2u;
    let index = position % positions;
    let whole_units = band.whole_groups * UNITS_IN_GROUP + band.last_columns / (32u * WORDS);
    let top = position / positions * band.height + band.live_above;
    return index == 0u || index + band.kept >= whole_units || top < DEPTH || top + band.height + DEPTH > band.live_rows;
}

@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) count: vec3<u32>,
    @builtin(local_invocation_index) index: u32,
    $lane_parameter
) {
    let team = join(index, $lane);
    // The host asks how much work a workgroup can take at once by giving it none.
    if band.kept == 0u && index == 0u {
        atomicStore(&tally[0], team.total);
    }
    let first = workgroup_index(id, count) * band.kept;
    // This repeats only if the subgroups have shrunk since the host asked.
    for (var done = 0u; done < band.kept; done += max(team.total, 1u)) {
        let own = done + team.offset + team.rank;
        let place = place_at(first + own, team.rank > 0u && team.rank + 1u < team.size && own <= band.kept);
        $sweep
    }
}
