//! Lays out the screen: the cells, any notice, a line of facts, and a line of keys or of a question.

use ratatui_core::layout::Rect;
use ratatui_core::style::{Color, Modifier, Style};
use ratatui_core::terminal::Frame;
use ratatui_core::text::Line;

use super::app::App;
use super::dialogue::Dialogue;
use super::field;
use super::simulation::FRAMES_PER_SECOND;

const KEYS: &str = "? help  q quit  space run  n step  +- speed  arrows pan  io zoom  f fit  e edit";
const EDITING_KEYS: &str = "arrows move  space toggle  n step  s save  e done";
const HELP: [(&str, &str); 16] = [
    ("space", "Run, pause, or stop a jump"),
    ("n  b", "One step on, one step back"),
    ("tab", "One frame's steps on"),
    ("+  -", "Twice as fast, half as fast"),
    ("g", "Go to a generation: 1000, 2^40, +1e6"),
    ("r", "Return to the start or the last edit"),
    ("arrows, hjkl", "Pan, or move the cursor"),
    ("i  o", "Zoom in, zoom out"),
    ("f  w", "Fit and follow the cells; fit --window"),
    ("c", "Go to a cell: 100,-2e9"),
    ("x", "Go to the next object"),
    ("e", "Edit, or stop: space toggles a cell"),
    ("s", "Save: .rle .mc .cells .lif .pbm .png"),
    ("ctrl-z", "Suspend"),
    ("?", "This help; any key closes it"),
    ("q", "Quit"),
];
const HELP_WIDTH: u16 = 54;
const BAR: Style = Style::new().add_modifier(Modifier::REVERSED);
const NOTICE: Style = Style::new().fg(Color::Black).bg(Color::LightYellow);

pub fn draw(app: &mut App, frame: &mut Frame) {
    let Rect { width, height, .. } = frame.area();
    let rows = height.saturating_sub(2);
    app.aim([rows, width]);
    draw_cells(app, frame);
    if matches!(app.dialogue, Some(Dialogue::Help)) {
        draw_help(frame, rows);
    }
    if let Some(notice) = &app.notice {
        draw_notice(frame, notice, rows);
    }
    frame.render_widget(Line::styled(facts(app), BAR), Rect::new(0, rows, width, 1));
    let question = app.dialogue.as_ref().and_then(Dialogue::question);
    let mut line = Line::from(question.clone().unwrap_or_else(|| hint(app)));
    if question.is_some() {
        let room = width.saturating_sub(1);
        frame.set_cursor_position((line.width().min(room.into()) as u16, height.saturating_sub(1)));
        // What is being typed is at the end.
        if line.width() > room.into() {
            line = line.right_aligned();
        }
    }
    frame.render_widget(line, Rect::new(0, rows + 1, width, 1));
}

/// Over the lowest rows of cells, as many as it needs.
fn draw_notice(frame: &mut Frame, notice: &str, rows: u16) {
    let (letters, width) = (notice.chars().collect::<Vec<_>>(), frame.area().width);
    let lines = letters.chunks(width.max(1).into());
    for (row, line) in (rows.saturating_sub(lines.len() as u16)..rows).zip(lines) {
        let line = format!("{:1$}", String::from_iter(line), width.into());
        frame.render_widget(Line::styled(line, NOTICE), Rect::new(0, row, width, 1));
    }
}

fn draw_cells(app: &mut App, frame: &mut Frame) {
    let wanted = (app.simulation.serial(), app.camera);
    if app.field.as_ref().is_none_or(|(drawn, _)| *drawn != wanted) {
        let cells = field::draw(app.universe(), app.camera);
        app.field =
            cells.map(|cells| (wanted, cells)).map_err(|error| app.notice = Some(error.to_string())).ok();
    }
    if let Some(window) = app.window.filter(|_| app.count.is_none_or(|(counted, _)| counted != wanted.0)) {
        let cells = lifewarp::frontend::cropped(app.universe(), window, app.simulation.options());
        app.count = Some((wanted.0, cells.ok().map(|cells| cells.population())));
    }
    let buffer = frame.buffer_mut();
    app.field.iter().for_each(|(_, cells)| buffer.merge(cells));
    if let Some(cursor) = app.cursor
        && let Some([row, col]) = app.camera.glyph_of(cursor)
    {
        let symbols = if app.universe().is_alive(cursor[0], cursor[1]) { "▓▓" } else { "[]" };
        buffer.set_string(
            2 * col,
            row,
            symbols,
            Style::new().fg(Color::LightRed).add_modifier(Modifier::BOLD),
        );
    }
}

fn draw_help(frame: &mut Frame, rows: u16) {
    let entries = HELP.iter().map(|(keys, action)| format!("  {keys:14}{action}"));
    let lines: Vec<_> = [String::new()].into_iter().chain(entries).chain([String::new()]).collect();
    let (left, top) =
        (frame.area().width.saturating_sub(HELP_WIDTH) / 2, rows.saturating_sub(lines.len() as u16) / 2);
    for (row, line) in (top..rows).zip(lines) {
        let line = Line::styled(format!("{line:0$}", HELP_WIDTH.into()), BAR.fg(Color::Reset));
        frame.render_widget(line, Rect::new(left, row, HELP_WIDTH, 1));
    }
}

fn facts(app: &App) -> String {
    let (simulation, universe) = (&app.simulation, app.universe());
    let state = match app.cursor {
        _ if simulation.is_running() => "running",
        _ if simulation.jump().is_some() => "jumping",
        Some(_) => "editing",
        None => "paused",
    };
    let speed = power(simulation.speed() + FRAMES_PER_SECOND.ilog2() as i32);
    let scale = power(app.camera.dot_side().ilog2() as i32);
    let [row, col] = app.cursor.unwrap_or(app.camera.centre);
    let size =
        lifewarp::frontend::size_of_grid(universe.grid()).map(|size| format!(" {size}")).unwrap_or_default();
    let share = app.count.and_then(|count| count.1).map(|count| format!("{count} of ")).unwrap_or_default();
    format!(
        " {state}{} │ gen {} │ pop {share}{} │ {speed}/s │ 1:{scale} │ {row},{col} │ {} {}{size}",
        if app.has_unsaved_edits { "*" } else { "" },
        universe.generation(),
        simulation.shown().population,
        universe.rule(),
        universe.grid().topology(),
    )
}

fn power(exponent: i32) -> String {
    if exponent <= 13 { (1 << exponent).to_string() } else { format!("2^{exponent}") }
}

fn hint(app: &App) -> String {
    // A frame that is only a little slow would make the line flicker.
    let is_news = |passed| !app.simulation.is_running() || passed > app.universe().generation();
    match app.simulation.jump().filter(|jump| is_news(jump.0)) {
        Some((passed, goal)) => format!("esc stops: at generation {passed} of {goal}"),
        None if app.cursor.is_some() => EDITING_KEYS.into(),
        None if app.simulation.is_running() => KEYS.replace("run", "stop"),
        None => KEYS.into(),
    }
}
