//! The signal handlers. They touch only atomics, and make only plain system calls.

#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};

use libc::{SIG_DFL, SIG_IGN, SIGALRM, SIGHUP, SIGINT, SIGTERM, SIGXFSZ, sighandler_t, siginfo_t};

use super::{IS_OVERDUE, SIGNALLED, STATUS, end_if_due};

/// How long a brief delay lasts. The rest of a second is for giving the memory back.
const BRIEF_MICROSECONDS: libc::suseconds_t = 600_000;

static IS_FROM_TERMINAL: AtomicBool = AtomicBool::new(false);
/// There is room for a checkpoint's lock and a partial output.
static LEFTOVERS: [AtomicPtr<c_char>; 2] = [const { AtomicPtr::new(null_mut()) }; 2];

type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

pub fn exit_on_signals() {
    LazyLock::force(&SIGNALLED);
    [SIGINT, SIGTERM, SIGHUP].into_iter().for_each(exit_on);
    // A write past `ulimit -f` then fails as one to a full disk does.
    exchange(SIGXFSZ, Some(SIG_IGN));
}

/// A signal that is ignored, as under `nohup`, stays so.
pub fn exit_on(signal: c_int) {
    if exchange(signal, None) != SIG_IGN {
        exchange(signal, Some(on_signal as Handler as sighandler_t));
    }
}

/// Returns what a signal does, and sets that anew if there is a `handler`.
fn exchange(signal: c_int, handler: Option<sighandler_t>) -> sighandler_t {
    // SAFETY: zeros are a valid `sigaction`, with an empty mask, and every handler given here is a `Handler`.
    unsafe {
        let [mut new, mut old]: [libc::sigaction; 2] = std::mem::zeroed();
        (new.sa_sigaction, new.sa_flags) =
            (handler.unwrap_or(SIG_DFL), libc::SA_SIGINFO | libc::SA_RESTART | libc::SA_NODEFER);
        libc::sigaction(signal, if handler.is_some() { &new } else { std::ptr::null() }, &mut old);
        old.sa_sigaction
    }
}

extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: with `SA_SIGINFO` the system passes a valid pointer.
    if signal == SIGINT && is_from_terminal(unsafe { &*info }) {
        IS_FROM_TERMINAL.store(true, SeqCst);
    }
    if !SIGNALLED.swap(true, SeqCst) {
        exchange(SIGALRM, Some(on_alarm as Handler as sighandler_t));
        let after = |tv_usec| libc::timeval { tv_sec: 0, tv_usec };
        let timer = libc::itimerval { it_interval: after(0), it_value: after(BRIEF_MICROSECONDS) };
        // SAFETY: `timer` is valid, and the old value is not asked for.
        unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, null_mut()) };
    }
    end_if_due();
}

extern "C" fn on_alarm(_: c_int, _: *mut siginfo_t, _: *mut c_void) {
    IS_OVERDUE.store(true, SeqCst);
    end_if_due();
}

/// A sender outside our container has no process id either.
#[cfg(any(target_os = "linux", target_os = "android"))]
fn is_from_terminal(info: &siginfo_t) -> bool {
    info.si_code == libc::SI_KERNEL
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn is_from_terminal(info: &siginfo_t) -> bool {
    // SAFETY: the field is set for SIGINT.
    unsafe { info.si_pid() == 0 }
}

/// Ends the process as interrupted.
pub fn end() -> ! {
    for path in LEFTOVERS.iter().map(|slot| slot.load(SeqCst)).filter(|path| !path.is_null()) {
        // SAFETY: a slot holds a C string that is never freed.
        unsafe { libc::unlink(path) };
    }
    // A shell gives up its loop after Ctrl-C only if the command has died of it.
    if IS_FROM_TERMINAL.load(SeqCst) {
        exchange(SIGINT, Some(SIG_DFL));
        // SAFETY: it takes no pointer.
        unsafe { libc::raise(SIGINT) };
    }
    // SAFETY: as above. No output is left in a buffer.
    unsafe { libc::_exit(STATUS.into()) }
}

/// A file that is removed if a signal ends the process while this lives.
pub struct Leftover(Option<&'static AtomicPtr<c_char>>);

impl Leftover {
    /// The caller holds a firm [`Delay`](super::Delay) from before it made the file.
    pub fn new(path: &Path) -> Self {
        // It is never freed, since a handler on another thread may be reading it.
        let path = CString::new(path.as_os_str().as_bytes()).map_or(null_mut(), CString::into_raw);
        Self(LEFTOVERS.iter().find(|slot| slot.compare_exchange(null_mut(), path, SeqCst, SeqCst).is_ok()))
    }
}

impl Drop for Leftover {
    fn drop(&mut self) {
        self.0.iter().for_each(|slot| slot.store(null_mut(), SeqCst));
    }
}
