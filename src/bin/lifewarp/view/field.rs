//! Draws cells as characters.

use lifewarp::{Grid, Result, Universe, frontend};
use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;
use ratatui_core::style::Color;

use super::camera::Camera;

/// From one live cell in a dot to all of them. The last is the terminal's own, which suits any theme.
const SHADES: [Color; 4] = [Color::LightBlue, Color::Cyan, Color::Green, Color::Reset];
/// The bit of each dot of a Braille character, row by row.
const BRAILLE_BITS: [u32; 8] = [0, 3, 1, 4, 2, 5, 6, 7];

pub fn draw(universe: &Universe, camera: Camera) -> Result<Buffer> {
    let mut buffer = Buffer::empty(Rect::new(0, 0, camera.screen[1], camera.screen[0]));
    let ([rows, cols], [tall, wide], corner) = (camera.glyphs(), camera.glyph_dots(), camera.corner());
    let width = usize::from(cols) * wide;
    let shares = universe.densities(
        corner.into(),
        (u64::from(rows) * tall as u64, width as u64),
        camera.dot_side(),
    )?;
    for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        let first = usize::from(row) * tall * width + usize::from(col) * wide;
        let dots: Vec<_> =
            (0..tall * wide).map(|dot| shares[first + dot / wide * width + dot % wide]).collect();
        let cell = [(0, row), (1, col)]
            .map(|(axis, glyph)| i128::from(corner[axis]) + i128::from(glyph) * camera.glyph_cells()[axis]);
        let (symbols, colour) = match beyond(universe.grid(), cell) {
            Some((symbol, colour)) => ([symbol; 2], colour),
            None => glyph(&dots, camera.dot_side()),
        };
        for (offset, symbol) in (0..camera.glyph_width()).zip(symbols) {
            buffer[(col * camera.glyph_width() + offset, row)].set_char(symbol).set_fg(colour);
        }
    }
    Ok(buffer)
}

/// How a glyph that starts at this cell looks, if that is outside the grid.
fn beyond(grid: Grid, cell: [i128; 2]) -> Option<(char, Color)> {
    let is_inside = matches!(cell.map(i64::try_from), [Ok(row), Ok(col)] if grid.contains(row, col));
    let look = if frontend::has_seams(grid) { ('~', Color::Blue) } else { ('░', Color::DarkGray) };
    (!is_inside).then_some(look)
}

/// Only the closest view uses the second character.
fn glyph(dots: &[f64], side: u64) -> ([char; 2], Color) {
    let fullest = dots.iter().copied().fold(0.0, f64::max);
    let symbol = match *dots {
        [0.0] => return (['·', ' '], Color::DarkGray),
        _ if fullest == 0.0 => return ([' '; 2], Color::Reset),
        [_, 0.0] => '▀',
        [0.0, _] => '▄',
        [_] | [_, _] => '█',
        _ => {
            let live = dots.iter().zip(BRAILLE_BITS).filter(|dot| *dot.0 > 0.0);
            char::from_u32(live.fold(0x2800, |code, (_, bit)| code | 1 << bit)).unwrap_or('?')
        }
    };
    let area = u128::from(side).pow(2);
    let halvings = area.ilog2() - ((fullest * area as f64) as u128).ilog2();
    let fading = halvings as usize * SHADES.len() / (area.ilog2() as usize + 1);
    ([symbol; 2], SHADES[SHADES.len() - 1 - fading])
}
