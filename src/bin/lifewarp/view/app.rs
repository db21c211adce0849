//! The viewer's state, and what each key does to it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use lifewarp::{BoundingBox, Options, Universe};
use ratatui_core::buffer::Buffer;

use super::camera::{self, Camera};
use super::dialogue::Dialogue;
use super::simulation::Simulation;
use crate::window::all_of;

/// What a key asks of the terminal or the process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    Quit,
    Interrupt,
    Suspend,
    Redraw,
}

/// Whether the camera moves by itself.
#[derive(Clone, Copy, PartialEq)]
enum Framing {
    Fit,
    Follow,
    Window,
    Manual,
}

pub struct App {
    pub simulation: Simulation,
    pub camera: Camera,
    /// The cell to edit, while editing.
    pub cursor: Option<[i64; 2]>,
    pub dialogue: Option<Dialogue>,
    /// Shown until the next key.
    pub notice: Option<String>,
    pub has_unsaved_edits: bool,
    /// The cells as last drawn, with the serial number and the camera that they were drawn for.
    pub field: Option<((u64, Camera), Buffer)>,
    /// From `--window`.
    pub window: Option<BoundingBox>,
    /// The live cells in that as last counted, with the serial number that they were counted for.
    pub count: Option<(u64, Option<u128>)>,
    /// The first cell of the object that was last gone to.
    object: Option<(i64, i64)>,
    framing: Framing,
}

impl App {
    pub fn new(universe: Universe, window: Option<BoundingBox>, options: Options) -> Self {
        Self {
            simulation: Simulation::new(universe, options),
            camera: Camera::default(),
            cursor: None,
            dialogue: None,
            notice: None,
            has_unsaved_edits: false,
            field: None,
            window,
            count: None,
            object: None,
            framing: if window.is_some() { Framing::Window } else { Framing::Fit },
        }
    }

    pub fn universe(&self) -> &Universe {
        &self.simulation.shown().universe
    }

    pub fn is_busy(&self) -> bool {
        self.simulation.is_busy() || matches!(self.dialogue, Some(Dialogue::Saving(_)))
    }

    /// Takes the news of the other threads. Returns whether there is anything new to draw.
    pub fn tick(&mut self) -> bool {
        let is_saved = matches!(&self.dialogue, Some(Dialogue::Saving(saving)) if saving.is_finished());
        if is_saved {
            self.finish_saving();
        }
        let has_stepped = self.simulation.tick().map_err(|error| self.notice = Some(error.to_string()));
        is_saved || has_stepped.unwrap_or(true)
    }

    /// Gives up a save that is under way. Returns the universe if its edits were neither saved nor discarded.
    pub fn close(mut self) -> Option<Universe> {
        if let Some(Dialogue::Saving(saving)) = &self.dialogue {
            saving.cancel();
            self.finish_saving();
        }
        self.has_unsaved_edits.then(|| self.universe().clone())
    }

    /// Points the camera, on a screen of this many rows and columns.
    pub fn aim(&mut self, screen: [u16; 2]) {
        if self.framing == Framing::Follow && screen != self.camera.screen {
            self.framing = Framing::Fit;
        }
        self.camera.screen = screen;
        let cells = self.simulation.shown().bounds;
        let is_lost = cells.is_some_and(|cells| !self.camera.shows(cells));
        if self.framing == Framing::Fit || (self.framing == Framing::Follow && is_lost) {
            let grid = all_of(self.universe().grid());
            self.camera.fit(cells.or(grid).unwrap_or(BoundingBox::new((0, 0), (0, 0))));
            // The whole grid is better, if it costs no detail.
            let mut wider = self.camera;
            grid.into_iter().for_each(|grid| wider.fit(grid));
            self.camera = if wider.zoom <= self.camera.zoom { wider } else { self.camera };
            self.framing = Framing::Follow;
        }
        if let Some(window) = self.window.filter(|_| self.framing == Framing::Window) {
            self.camera.fit(window);
        }
        if let Some(cursor) = self.cursor.filter(|&cursor| self.camera.glyph_of(cursor).is_none()) {
            self.camera.centre = cursor;
        }
    }

    pub fn press(&mut self, key: KeyEvent) -> Option<Request> {
        self.notice = None;
        // Both modifiers together are AltGr, which types a character.
        let is_control = key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) == KeyModifiers::CONTROL;
        let code = match key.code {
            KeyCode::Char('c') if is_control => return self.interrupt(),
            KeyCode::Char('z') if is_control => return Some(Request::Suspend),
            KeyCode::Char('l') if is_control => return Some(Request::Redraw),
            KeyCode::Char('h') if is_control => KeyCode::Backspace,
            KeyCode::Char('j') if is_control => KeyCode::Enter,
            KeyCode::Char(_) if is_control => return None,
            code => code,
        };
        let request = match self.dialogue.take() {
            Some(dialogue) => self.answer(dialogue, code),
            None => self.command(code),
        };
        self.aim(self.camera.screen);
        request
    }

    fn command(&mut self, code: KeyCode) -> Option<Request> {
        use KeyCode::{Char, Down, Enter, Esc, F, Left, Right, Tab, Up};
        let (at, is_editing) = (self.simulation.destination(), self.cursor.is_some());
        let is_moving = self.simulation.is_running() || self.simulation.jump().is_some();
        match code {
            Char(' ') | Enter if is_editing => self.toggle(),
            Char('e') | Esc if is_editing => self.cursor = None,
            Char(' ') | Enter if !is_moving => self.simulation.run(),
            Char(' ') | Enter | Esc => self.simulation.pause(),
            Char('n' | '.') => self.go_to(at.saturating_add(1)),
            Tab => self.go_to(at.saturating_add(self.simulation.stride())),
            Char('b' | ',') => self.go_to(at.saturating_sub(1)),
            Char('r') => self.go_to(self.simulation.first_generation()),
            Char('g') => self.dialogue = Some(Dialogue::GoTo(String::new())),
            Char('+' | '=') => self.simulation.change_speed(1),
            Char('-' | '_') => self.simulation.change_speed(-1),
            Up | Char('k') => self.shift([-1, 0]),
            Down | Char('j') => self.shift([1, 0]),
            Left | Char('h') => self.shift([0, -1]),
            Right | Char('l') => self.shift([0, 1]),
            Char('i' | ']') => self.zoom(-1),
            Char('o' | '[') => self.zoom(1),
            Char('f') => (self.cursor, self.framing) = (None, Framing::Fit),
            Char('w') if self.window.is_some() => (self.cursor, self.framing) = (None, Framing::Window),
            Char('c') => self.dialogue = Some(Dialogue::GoToCell(String::new())),
            Char('x') => self.go_to_next_object(),
            Char('e') => self.start_editing(),
            Char('s') => self.ask_for_name(),
            Char('?') | F(1) => self.dialogue = Some(Dialogue::Help),
            Char('q') => return self.leave(Request::Quit),
            _ => {}
        }
        None
    }

    pub(super) fn go_to(&mut self, generation: u128) {
        match self.simulation.first_generation() {
            first if generation < first => {
                self.notice = Some(format!("the start, or the last edit, is at generation {first}"));
            }
            _ => self.simulation.go_to(generation),
        }
    }

    /// Comes close enough to tell cells apart.
    pub(super) fn go_to_cell(&mut self, cell: [i64; 2]) {
        (self.camera.centre, self.camera.zoom, self.framing) =
            (cell, self.camera.zoom.min(1), Framing::Manual);
        self.cursor = self.cursor.and(Some(cell));
    }

    fn go_to_next_object(&mut self) {
        let universe = self.universe();
        let next = match self.object.map_or(Ok(None), |last| lifewarp::frontend::object_after(universe, last))
        {
            Ok(next) => next,
            Err(error) => {
                self.notice = Some(error.to_string());
                return;
            }
        };
        let is_round = next.is_none() && self.object.is_some();
        self.object = next.or_else(|| universe.cells().next());
        match self.object {
            Some(cell) => {
                self.notice = is_round.then(|| "back at the first object".into());
                self.go_to_cell(cell.into());
            }
            None => self.notice = Some("no cell is alive".into()),
        }
    }

    fn shift(&mut self, by: [i8; 2]) {
        let grid = self.universe().grid();
        match &mut self.cursor {
            Some(cursor) => *cursor = camera::moved(*cursor, by.map(i128::from), grid),
            None => self.camera.pan(by, grid),
        }
        self.framing = Framing::Manual;
    }

    fn zoom(&mut self, by: i32) {
        self.camera.change_zoom(by);
        self.cursor.take_if(|_| self.camera.zoom > 0);
        self.framing = Framing::Manual;
    }

    fn start_editing(&mut self) {
        self.simulation.freeze();
        self.cursor = Some(camera::moved(self.camera.centre, [0, 0], self.universe().grid()));
        (self.camera.zoom, self.framing) = (0, Framing::Manual);
    }

    fn toggle(&mut self) {
        match self.cursor.map(|cursor| self.simulation.toggle(cursor.into())) {
            Some(Err(error)) => self.notice = Some(error.to_string()),
            _ => self.has_unsaved_edits = true,
        }
    }
}
