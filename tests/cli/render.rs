//! `lifewarp render`.

#[path = "../render/image.rs"]
mod image;

use std::fs;

use image::{DEAD, Image, WALL};

use crate::{EXAMPLE, GLIDER, lifewarp, run_in};

const HALO: u32 = 0x2f5a8f;
/// Would not end, so a failure with these comes before the run.
const ENDLESS: &str = "--soup 50% --grid 300x300 --engine naive -n 1e30";

fn render(args: &str, name: &str, stdin: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(&folder, &format!("render -o {name} {args}"), stdin).result(), "");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn a_png_shows_the_end_of_the_job() {
    let image = Image::from_png(&render("", "end.png", EXAMPLE));
    assert_eq!(image.cells(8, 32), [(1, 1), (1, 2)]);
    assert!(!image.find(WALL).is_empty());
    let start = Image::from_png(&render("-n 0 --cell-size 3", "START.PNG", EXAMPLE));
    assert_eq!(start.cells(8, 3), [(0, 2), (1, 1), (2, 2)]);
}

#[test]
fn a_window_and_a_size_are_heeded() {
    let image = Image::from_png(&render("--window -1,-2,2^1,1e1 --cell-size 1", "a.png", GLIDER));
    assert_eq!((image.width, image.height), (13, 4));
    assert_eq!(image.cells(0, 1), [(1, 3), (2, 4), (3, 2), (3, 3), (3, 4)]);
    let whole = Image::from_png(&render("--grid 2^63-1 --window grid --size 300x200", "a.png", GLIDER));
    assert_eq!((whole.width, whole.height), (300, 200));
    assert_ne!(whole.pixels[100 * 300 + 150], DEAD);
    assert_eq!(whole.pixels[100 * 300 + 140], DEAD);
}

#[test]
fn a_gif_fits_the_whole_way() {
    let frames = Image::from_gif(&render("-n 40 --every 16 --delay 1.5s --cell-size 2", "a.gif", GLIDER));
    let first_cells: Vec<_> = frames.iter().map(|(image, delay)| (image.cells(0, 2)[0], *delay)).collect();
    assert_eq!(first_cells, [(2, 3), (6, 7), (10, 11), (12, 13)].map(|cell| (cell, 150)));
    assert!(frames.iter().all(|(image, _)| image.cells(0, 2).len() == 5));
}

#[test]
fn frames_are_spread_from_the_start_to_the_end() {
    let count = |args: &str| Image::from_gif(&render(&format!("--size 8 {args}"), "a.gif", EXAMPLE)).len();
    let args =
        ["", "-n 0", "-n 30", "-n 1000", "-n 2^128-1", "-n 2^128-1 --frames 7", "--frames 9", "--frames 1"];
    assert_eq!(args.map(count), [2, 1, 31, 101, 101, 7, 2, 1]);
    let frames =
        Image::from_gif(&render("-n 80 --frames 3 --window 0,0,29,29 --cell-size 1", "a.gif", GLIDER));
    assert!(frames.iter().map(|(image, _)| image.cells(0, 1)[0]).eq([(0, 1), (10, 11), (20, 21)]));
}

#[test]
fn no_oscillator_freezes_by_default() {
    for (code, steps) in [
        ("xp2_7", 200),
        ("xp2_7", 4000),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 300),
        ("xp15_4r4z4r4", 1500),
    ] {
        let frames = Image::from_gif(&render(&format!("-n {steps} --cell-size 1"), "a.gif", code));
        assert!((51..=101).contains(&frames.len()));
        assert!(frames.windows(3).all(|three| three[0] != three[1] || three[1] != three[2]), "{code}");
    }
}

#[test]
fn a_speck_beside_a_wall_keeps_its_whole_halo() {
    let halo = |cells: &str| {
        Image::from_png(&render("--from pairs --grid 2^30 --window grid", "a.png", cells)).find(HALO).len()
    };
    assert_eq!(["5e8 5e8", "0 0", "5e8 1073741823"].map(halo), [24; 3]);
}

#[test]
fn the_chosen_window_is_told_and_can_be_given() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(&folder, "render --grid 1e6 -o a.png", GLIDER);
    let window = "--window 499997,499997,500003,500003";
    assert!(ran.stderr.contains(window), "{ran:?}");
    assert_eq!(
        fs::read(folder.path().join("a.png")).unwrap(),
        render(&format!("--grid 1e6 {window}"), "a.png", GLIDER)
    );
}

#[test]
fn standard_output_takes_either_kind() {
    for (args, signature) in [("", &b"\x89PNG"[..]), ("--to gif", b"GIF89a")] {
        let output = lifewarp(&format!("render --soup 50% --grid 9x9 -o - {args}")).output().unwrap();
        assert!(output.status.success() && output.stdout.starts_with(signature));
    }
}

#[test]
fn mistakes_are_refused_before_the_run() {
    let folder = tempfile::tempdir().unwrap();
    for (args, status, message) in [
        ("", 2, "--output"),
        ("-o a.jpg", 2, "ends in .png or .gif"),
        ("-o missing/a.png", 1, "cannot write"),
        ("-o a.png --every 2", 2, "for a GIF"),
        ("-o a.gif --every 0", 2, "1 or more"),
        ("-o a.gif --every 2", 2, "at most 100000 frames"),
        ("-o a.gif --delay 5", 2, "from 20ms"),
        ("-o a.png --size 0", 2, "from 1 to 16384"),
        ("-o a.png --window 1,2,3", 2, "MIN_ROW"),
        ("-o a.png --window 5,0,4,0", 2, "minimum above"),
        ("-o a.png --window 0,0,2^63,0", 2, "2^63-1"),
        ("-o a.png --window grid --topology infinite", 2, "finite grid"),
        ("-o a.png --window grid --size 500 --neighbour-counts", 2, "300x300 cells do not fit"),
    ] {
        run_in(&folder, &format!("render {ENDLESS} {args}"), "").assert_failed(status, message);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_failure_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.gif"), "old").unwrap();
    run_in(&folder, "render -o a.gif -n 1e6 --cell-size 9", GLIDER).assert_failed(1, "16384 pixels a side");
    assert_eq!(fs::read_to_string(folder.path().join("a.gif")).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
