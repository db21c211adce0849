//! `Picture` and `Animation`. Colours and exact pixels are not promised.

use std::io::Write;
use std::time::Duration;

use lifewarp::{Animation, BoundingBox, ErrorKind, Grid, Picture, Result, Universe};

use crate::{assert_debug, assert_distinct, failure, glider, plain};

pub fn png_size(bytes: &[u8]) -> (u32, u32) {
    png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().info().size()
}

/// How long each frame is shown, in hundredths of a second.
pub fn gif_delays(bytes: &[u8]) -> Vec<u16> {
    gif::Decoder::new(bytes).unwrap().into_iter().map(|frame| frame.unwrap().delay).collect()
}

fn drawn(picture: &Picture) -> Vec<u8> {
    let mut bytes = Vec::new();
    let write_png: fn(&Picture, &Universe, _) -> Result<()> = Picture::write_png;
    // The sink may borrow, and need not be `Send`.
    write_png(picture, &glider(Grid::INFINITE), &mut bytes as &mut dyn Write).unwrap();
    bytes
}

#[test]
fn a_picture_follows_its_settings() {
    let new: fn() -> Picture = Picture::new;
    let window: fn(Picture, BoundingBox) -> Picture = Picture::window;
    let include: fn(Picture, BoundingBox) -> Picture = Picture::include;
    let pixels: fn(Picture, u32, u32) -> Picture = Picture::pixels;
    let cell_size: fn(Picture, u32) -> Picture = Picture::cell_size;
    let neighbour_counts: fn(Picture, bool) -> Picture = Picture::neighbour_counts;
    let check: fn(&Picture, Grid) -> Result<()> = Picture::check;

    assert_eq!(new(), Picture::default());
    let small = pixels(new(), 120, 90);
    assert_eq!(png_size(&drawn(&small)), (120, 90));
    let pictures = [
        window(small.clone(), BoundingBox::new((0, 0), (9, 19))),
        include(small.clone(), BoundingBox::new((-30, -30), (-20, -20))),
        cell_size(small.clone(), 2),
        cell_size(small.clone(), 20),
        neighbour_counts(cell_size(small.clone(), 20), true),
    ];
    assert_distinct(&pictures);
    assert_distinct(&pictures.each_ref().map(drawn));
    check(&small, Grid::INFINITE).unwrap();
    assert_eq!(failure(check(&pixels(new(), 0, 90), Grid::INFINITE)), ErrorKind::Input);
}

#[test]
fn an_animation_has_the_frames_that_it_is_given() {
    fn finished<W: Write>(animation: Animation<W>) -> W {
        let finish: fn(Animation<W>) -> Result<W> = Animation::finish;
        assert_debug(&animation);
        finish(animation).unwrap()
    }
    let start_gif: fn(&Picture, &Universe, Duration, Vec<u8>) -> Result<Animation<Vec<u8>>> =
        Picture::start_gif::<Vec<u8>>;
    let add_frame: fn(&mut Animation<Vec<u8>>, &Universe) -> Result<()> = Animation::add_frame;

    let (picture, delay) = (Picture::new().pixels(40, 40), Duration::from_millis(250));
    let mut universe = glider(Grid::INFINITE);
    let mut animation = plain(start_gif(&picture, &universe, delay, Vec::new()).unwrap());
    universe.advance(1).unwrap();
    add_frame(&mut animation, &universe).unwrap();
    assert_eq!(gif_delays(&finished(animation)), [25, 25]);

    let mut bytes = Vec::new();
    finished(picture.start_gif(&universe, delay, &mut bytes as &mut dyn Write).unwrap());
    assert_eq!(gif_delays(&bytes), [25]);
    assert_eq!(failure(start_gif(&picture, &universe, Duration::ZERO, Vec::new())), ErrorKind::Input);
}
