//! Takes over the terminal, and gives it back however the viewer ends.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{panic, thread};

use crossterm::event::{self, Event};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui_core::terminal::Frame;
use ratatui_crossterm::CrosstermBackend;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    /// Dropping this would panic once the terminal has hung up, and [`restore`] does its work.
    screen: ManuallyDrop<ratatui_core::terminal::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    events: Receiver<io::Result<Event>>,
}

impl Terminal {
    /// The caller must hold a firm [`Delay`](crate::interrupt::Delay), and end when a signal has come.
    pub fn open() -> io::Result<Self> {
        #[cfg(unix)]
        crate::interrupt::exit_on(libc::SIGQUIT);
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        let screen =
            ratatui_core::terminal::Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout())))?;
        let (sender, events) = mpsc::channel();
        let terminal = Self { screen: ManuallyDrop::new(screen), events };
        take()?;
        // Reading never returns after a hang-up, so it is not done on the thread that must clean up.
        thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        Ok(terminal)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.screen.draw(draw).map(drop)
    }

    /// All that have come, after waiting at most `time` for the first.
    pub fn events(&self, time: Duration) -> io::Result<Vec<Event>> {
        if !IS_TAKEN.load(SeqCst) {
            return Err(io::Error::other("a thread of the viewer failed"));
        }
        if !io::stdout().is_terminal() {
            return Err(io::Error::other("the terminal has closed"));
        }
        self.events.recv_timeout(time).into_iter().chain(self.events.try_iter()).collect()
    }

    /// Makes the next drawing start afresh.
    pub fn clear(&mut self) -> io::Result<()> {
        let area = self.screen.get_frame().area();
        self.screen.resize(area)
    }

    /// Returns to the shell until it resumes the process.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        take()?;
        self.clear()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn take() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    IS_TAKEN.store(true, SeqCst);
    execute!(io::stdout(), EnterAlternateScreen)
}

fn restore() {
    if IS_TAKEN.swap(false, SeqCst) {
        // These fail only if there is no terminal left to restore.
        let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}
