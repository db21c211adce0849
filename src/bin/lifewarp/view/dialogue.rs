//! The viewer's questions, and what their answers do.

use crossterm::event::KeyCode;
use lifewarp::parse_count;

use super::app::{App, Request};
use super::save::{Saving, Target};
use crate::values::{self, Parsed};

/// What takes the keys, if not the cells.
pub enum Dialogue {
    Help,
    GoTo(String),
    GoToCell(String),
    SaveAs(String),
    Overwrite(Target),
    Saving(Saving),
    Discard(Request),
}

impl Dialogue {
    pub fn question(&self) -> Option<String> {
        Some(match self {
            Self::Help => return None,
            Self::GoTo(text) => format!("Go to generation: {text}"),
            Self::GoToCell(text) => format!("Go to row,col: {text}"),
            Self::SaveAs(name) => format!("Save as: {name}"),
            Self::Overwrite(target) => format!("{:?} exists. Overwrite it? (y/n) ", target.path),
            Self::Saving(saving) => format!("Saving {:?}; esc cancels ", saving.target.path),
            Self::Discard(_) => "Quit and discard the edits? (y/n, or s to save) ".into(),
        })
    }
}

impl App {
    pub(super) fn interrupt(&mut self) -> Option<Request> {
        match self.dialogue.take() {
            Some(Dialogue::Discard(_)) => Some(Request::Interrupt),
            Some(saving @ Dialogue::Saving(_)) => self.answer(saving, KeyCode::Esc),
            _ => self.leave(Request::Interrupt),
        }
    }

    pub(super) fn leave(&mut self, request: Request) -> Option<Request> {
        self.dialogue = self.has_unsaved_edits.then_some(Dialogue::Discard(request));
        self.dialogue.is_none().then_some(request)
    }

    pub(super) fn answer(&mut self, dialogue: Dialogue, code: KeyCode) -> Option<Request> {
        use Dialogue::{Discard, GoTo, GoToCell, Help, Overwrite, SaveAs, Saving};
        match (dialogue, code) {
            (Saving(saving), _) => {
                if code == KeyCode::Esc {
                    saving.cancel();
                }
                self.dialogue = Some(Saving(saving));
            }
            (Discard(request), KeyCode::Char('y' | 'Y')) => {
                self.has_unsaved_edits = false;
                return Some(request);
            }
            (Discard(_), KeyCode::Char('s')) => self.ask_for_name(),
            (Overwrite(target), KeyCode::Char('y' | 'Y')) => self.save(target),
            (Help | Discard(_) | Overwrite(_), _) | (_, KeyCode::Esc) => {}
            (GoTo(text), KeyCode::Enter) => match self.generation_in(text.trim()) {
                Ok(generation) => self.go_to(generation),
                Err(error) => (self.notice, self.dialogue) = (Some(error.to_string()), Some(GoTo(text))),
            },
            (GoToCell(text), KeyCode::Enter) => match self.cell_in(&text) {
                Ok(cell) => self.go_to_cell(cell),
                Err(error) => (self.notice, self.dialogue) = (Some(error.to_string()), Some(GoToCell(text))),
            },
            (SaveAs(name), KeyCode::Enter) => match Target::new(name.trim(), self.universe()) {
                Ok(target) if target.path.exists() => self.dialogue = Some(Overwrite(target)),
                Ok(target) => self.save(target),
                Err(message) => (self.notice, self.dialogue) = (Some(message), Some(SaveAs(name))),
            },
            (GoTo(text), _) => self.dialogue = Some(GoTo(typed(text, code))),
            (GoToCell(text), _) => self.dialogue = Some(GoToCell(typed(text, code))),
            (SaveAs(name), _) => self.dialogue = Some(SaveAs(typed(name, code))),
        }
        None
    }

    /// A generation, or a number of steps after `+`.
    fn generation_in(&self, text: &str) -> lifewarp::Result<u128> {
        let from = if text.starts_with('+') { self.universe().generation() } else { 0 };
        Ok(parse_count(text)?.saturating_add(from))
    }

    /// As in an option, or as in a line of pairs.
    fn cell_in(&self, text: &str) -> Parsed<[i64; 2]> {
        let [row, col] =
            values::cell(&if text.contains(',') { text.into() } else { text.trim().replacen(' ', ",", 1) })?;
        let is_inside = self.universe().grid().contains(row, col);
        Ok(is_inside.then_some([row, col]).ok_or(format!("the cell {row},{col} is outside the grid"))?)
    }

    pub(super) fn ask_for_name(&mut self) {
        self.simulation.freeze();
        self.dialogue = Some(Dialogue::SaveAs(String::new()));
    }

    fn save(&mut self, target: Target) {
        match Saving::start(target, self.universe().clone(), self.simulation.options().clone()) {
            Ok(saving) => self.dialogue = Some(Dialogue::Saving(saving)),
            Err(error) => self.notice = Some(format!("not saved: {error}")),
        }
    }

    pub(super) fn finish_saving(&mut self) {
        let Some(Dialogue::Saving(saving)) = self.dialogue.take() else { return };
        let saved = saving.finish();
        self.has_unsaved_edits &= !saved.as_ref().is_ok_and(Target::keeps_cells);
        self.notice = Some(saved.map_or_else(|error| error, |target| format!("saved {:?}", target.path)));
    }
}

fn typed(mut text: String, code: KeyCode) -> String {
    match code {
        KeyCode::Char(letter) => text.push(letter),
        KeyCode::Backspace => drop(text.pop()),
        _ => {}
    }
    text
}
