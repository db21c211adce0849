//! Sends a glider across a walled grid, where it ends as a block in the far corner.

use lifewarp::{Grid, Universe};

fn main() -> lifewarp::Result<()> {
    let glider = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];
    let mut universe = Universe::new(Grid::walled(1000, 1000)?, glider)?;
    universe.advance(5000)?;
    for (row, col) in universe.cells() {
        println!("{row} {col}");
    }
    Ok(())
}
