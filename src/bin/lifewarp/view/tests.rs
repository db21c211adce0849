use std::fs;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use lifewarp::{BoundingBox, Engine, Grid, Options, Reader, Universe};
use ratatui_core::backend::TestBackend;
use ratatui_core::terminal::Terminal;

use super::app::{App, Request};
use super::screen;

const GLIDER: [(i64, i64); 5] = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];

struct Viewer {
    app: App,
    terminal: Terminal<TestBackend>,
}

impl Viewer {
    fn with(universe: Universe, options: Options, rows: u16, cols: u16) -> Self {
        let terminal = Terminal::new(TestBackend::new(cols, rows)).unwrap();
        let mut viewer = Self { app: App::new(universe, None, options), terminal };
        viewer.lines();
        viewer
    }

    fn of_glider(grid: Grid, rows: u16, cols: u16) -> Self {
        Self::with(Universe::new(grid, GLIDER).unwrap(), Options::new(), rows, cols)
    }

    /// Returns the last key's request.
    fn press(&mut self, keys: &str) -> Option<Request> {
        let event = |key| match key {
            '\n' => KeyCode::Enter.into(),
            '\t' => KeyCode::Tab.into(),
            '\x08' => KeyCode::Backspace.into(),
            '\x1b' => KeyCode::Esc.into(),
            '\x03' => KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL),
            _ => KeyCode::Char(key).into(),
        };
        keys.chars().fold(None, |_, key| self.app.press(event(key)))
    }

    fn wait_until(&mut self, is_done: impl Fn(&App) -> bool) {
        while !is_done(&self.app) {
            self.app.tick();
            std::thread::sleep(super::BUSY_WAIT / 4);
        }
    }

    /// The screen once these keys have had their effect.
    fn after(&mut self, keys: &str) -> Vec<String> {
        self.press(keys);
        self.wait_until(|app| !app.is_busy());
        self.lines()
    }

    fn lines(&mut self) -> Vec<String> {
        self.terminal.draw(|frame| screen::draw(&mut self.app, frame)).unwrap();
        let buffer = self.terminal.backend().buffer();
        let rows = buffer.content.chunks(buffer.area.width.max(1).into());
        rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().into()).collect()
    }

    #[track_caller]
    fn expect(&mut self, keys: &str, text: &str) {
        let screen = self.after(keys).join("\n");
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
    }
}

#[test]
fn a_small_grid_is_shown_with_its_walls_and_steps() {
    let mut viewer = Viewer::of_glider(Grid::walled(4, 5).unwrap(), 8, 14);
    let wall = "░░░░░░░░░░░░░░";
    let start = [wall, "░░· ██· · · ░░", "░░· · ██· · ░░", "░░██████· · ░░", "░░· · · · · ░░", wall];
    assert_eq!(viewer.lines()[..6], start);
    assert_eq!(
        viewer.after("n")[1..5],
        ["░░· · · · · ░░", "░░██· ██· · ░░", "░░· ████· · ░░", "░░· ██· · · ░░"]
    );
    assert_eq!(viewer.after("b")[..6], start);
}

#[test]
fn zooming_out_goes_through_half_blocks_and_braille_and_loses_nothing() {
    let mut viewer = Viewer::of_glider(Grid::INFINITE, 24, 80);
    let marks = |lines: Vec<String>| lines[..22].concat().replace([' ', '░'], "");
    assert_eq!(marks(viewer.after("o")), "▀▄▀▀▀");
    assert_eq!(marks(viewer.after("o")), "⠬⠆");
    viewer.expect("o", "│ 1:2 │");
    assert_eq!(marks(viewer.after(&"o".repeat(99))), "⠁");
    viewer.expect("f", "██████");
}

#[test]
fn panning_moves_the_cells_and_stops_at_the_walls() {
    let mut viewer = Viewer::of_glider(Grid::torus(100, 100).unwrap(), 26, 80);
    let place = |lines: Vec<String>| {
        let row = lines.iter().position(|line| line.contains("██████")).unwrap();
        (row, lines[row].chars().position(|symbol| symbol == '█').unwrap())
    };
    let (row, col) = place(viewer.lines());
    assert_eq!(place(viewer.after("jll")), (row - 3, col - 20));
    viewer.expect(&"hj".repeat(50), "│ 99,0 │ B3/S23 torus 100x100");
    viewer.expect("", "~~· ·");
}

#[test]
fn time_moves_by_frames_by_jumps_and_back() {
    let mut viewer = Viewer::of_glider(Grid::INFINITE, 24, 80);
    viewer.expect("nnn", "paused │ gen 3 │ pop 5 │ 8/s");
    viewer.expect("++++++\t", "gen 19 │ pop 5 │ 512/s");
    viewer.expect("g2^40\n", "gen 1099511627776 ");
    viewer.expect("", "█");
    viewer.expect("g+4\nb", "gen 1099511627779 ");
    viewer.expect("g1x\n", "expected a number, found");
    viewer.expect("\x080\n", "gen 10 ");
    viewer.expect("g1e30\n", "beyond the 64-bit coordinates");
    viewer.expect("n", "gen 11 ");
    viewer.expect("r", "gen 0 ");

    viewer.press(" ");
    viewer.wait_until(|app| app.universe().generation() >= 32);
    assert!(viewer.lines()[22].starts_with(" running"));
    viewer.expect(" ", " paused");
}

#[test]
fn a_run_ends_at_the_last_generation() {
    let mut viewer = Viewer::of_glider(Grid::walled(9, 9).unwrap(), 24, 80);
    viewer.expect(&format!("{} ", "+".repeat(200)), &format!("paused │ gen {} │ pop 4", u128::MAX));
}

#[test]
fn keys_are_answered_during_a_jump_which_stops_at_a_true_state() {
    let start = Universe::soup(Grid::torus(2000, 2000).unwrap(), (2000, 2000), 0.5, 1).unwrap();
    let start = start.with_rule("B2/S".parse().unwrap());
    let mut viewer = Viewer::with(start.clone(), Options::new().engine(Engine::Dense), 24, 80);
    viewer.press("g1e30\n");
    viewer.wait_until(|app| app.simulation.jump().is_some_and(|(passed, _)| passed > 0));
    viewer.press("?");
    let lines = viewer.lines();
    assert!(lines[22].starts_with(" jumping │ gen 0") && lines[23].starts_with("esc stops: at generation"));
    assert!(lines.concat().contains("Zoom in, zoom out"));
    viewer.expect("\x1b\x1b", " paused");
    viewer.after("n");
    let mut expected = start;
    expected.advance(viewer.app.universe().generation()).unwrap();
    assert!(expected.generation() > 1 && expected.cells().eq(viewer.app.universe().cells()));
}

#[test]
fn edits_take_effect_and_are_not_lost_by_accident() {
    let empty = Universe::new(Grid::walled(5, 5).unwrap(), []).unwrap();
    let mut viewer = Viewer::with(empty, Options::new(), 24, 80);
    viewer.after("nn");
    viewer.expect("eh l l l  ", "░· ██████[]░");
    viewer.expect("llll", "editing* │ gen 2 │ pop 3 │ 8/s │ 1:1 │ 2,4");
    viewer.after("en");
    assert!(viewer.app.universe().cells().eq([(1, 2), (2, 2), (3, 2)]));
    viewer.expect("bb", "the start, or the last edit, is at generation 2");
    viewer.expect("r", "░· ██████· ░");

    assert_eq!(viewer.press("q"), None);
    viewer.expect("", "discard the edits?");
    assert_eq!(
        [viewer.press("n"), viewer.press("\x03"), viewer.press("\x03")],
        [None, None, Some(Request::Interrupt)]
    );
    assert!(viewer.app.has_unsaved_edits);
    assert_eq!(viewer.press("qy"), Some(Request::Quit));
    assert!(viewer.app.close().is_none());
}

#[test]
fn saving_goes_by_the_name_and_asks_before_overwriting() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str| format!("s{}\n", folder.path().join(name).display());
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("old.cells"), "old").unwrap();
    let mut viewer = Viewer::of_glider(Grid::torus(9, 9).unwrap(), 24, 200);
    viewer.after("e e");

    viewer.expect(&save("a.jpg"), "end the name in .rle");
    viewer.expect(&format!("\x1b{}", save("a.job")), "a .job file cannot hold this universe; try .mc");
    viewer.expect(&format!("\x1b{}", save("missing/a.rle")), "not saved: cannot write");
    viewer.expect(&save("old.cells"), "exists. Overwrite it?");
    viewer.after("\n");
    assert_eq!(read("old.cells"), b"old");
    viewer.expect(&save("a.png"), "paused*");
    assert!(read("a.png").starts_with(b"\x89PNG"));

    viewer.expect(&save("a.MC.gz"), "paused │");
    let saved = Reader::new().read(&read("a.MC.gz")[..]).unwrap().universe;
    assert!(
        read("a.MC.gz")[0] == 0x1f
            && saved.population() == 6
            && saved.cells().eq(viewer.app.universe().cells())
    );
    viewer.expect(&format!("{}y", save("old.cells")), "saved \"");
    assert!(read("old.cells").contains(&b'O'));
    assert_eq!(viewer.press("q"), Some(Request::Quit));
}

#[test]
fn any_keys_on_any_screen_and_grid_are_survived() {
    let most = i64::MAX as u64;
    let corners = [(i64::MIN, i64::MIN), (i64::MAX, i64::MAX)];
    let universes = [
        Universe::new(Grid::INFINITE, corners),
        Universe::new(Grid::walled(0, 0).unwrap(), []),
        Universe::new(Grid::torus(most, most).unwrap(), GLIDER),
        Universe::new(Grid::walled(1, most).unwrap(), []),
    ];
    let rng = &mut fastrand::Rng::with_seed(1);
    for universe in universes.map(Result::unwrap) {
        for (rows, cols) in [(0, 0), (1, 1), (2, 9), (3, 1), (5, 7), (24, 80)] {
            let mut viewer = Viewer::with(universe.clone(), Options::new(), rows, cols);
            for _ in 0..100 {
                let key = rng.choice("hjkliiooofe nbrg9?+-q\t\x1b".chars().collect::<Vec<_>>()).unwrap();
                viewer.press(&key.to_string().repeat(*rng.choice(&[1, 1, 1, 70]).unwrap()));
                viewer.app.tick();
                assert_eq!(viewer.lines().len(), usize::from(rows));
            }
        }
    }
}

#[test]
fn the_camera_goes_to_a_cell_and_from_object_to_object() {
    let far = [(0, 0), (1, 500_000_000), (900_000_000, 7)];
    let cells = far.into_iter().flat_map(|(top, left)| GLIDER.map(|(row, col)| (top + row, left + col)));
    let universe = Universe::new(Grid::walled(1 << 30, 1 << 30).unwrap(), cells).unwrap();
    let mut viewer = Viewer::with(universe, Options::new(), 24, 100);
    for place in ["│ 0,1 │", "│ 1,500000001 │", "│ 900000000,8 │", "back at the first object"] {
        viewer.expect("x", place);
        viewer.expect("", "▄");
    }
    viewer.expect("c1e3 20\n", "│ 1000,20 │");
    viewer.expect("c-1,0\n", "the cell -1,0 is outside the grid");
    viewer.expect("\x1bec5,6\n ", "editing*");
    assert!(viewer.app.universe().is_alive(5, 6));
    Viewer::with(Universe::new(Grid::INFINITE, []).unwrap(), Options::new(), 24, 80)
        .expect("x", "no cell is alive");
}

#[test]
fn a_window_is_shown_and_counted() {
    let mut viewer = Viewer::of_glider(Grid::INFINITE, 24, 100);
    viewer.app =
        App::new(viewer.app.universe().clone(), Some(BoundingBox::new((2, 0), (9, 9))), Options::new());
    viewer.expect("", "│ pop 3 of 5 │ 8/s │ 1:1 │ 6,5 │");
    viewer.expect("g400\n", "│ pop 0 of 5 │ 8/s │ 1:1 │ 6,5 │");
    viewer.expect("f", "│ 101,101 │");
    viewer.expect("w", "│ 6,5 │");
}
