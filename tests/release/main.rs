//! Programs written against release 0.1.0 keep working, and what it stored opens whole.
//!
//! These tests pass on that release too. Add to them, but never adapt one to a change. Each function is bound
//! to its type, so that another signature fails to compile. The wording of messages is not promised.

#![expect(clippy::type_complexity, reason = "the signatures are spelled out on purpose")]

#[cfg(feature = "cli")]
mod command;
mod files;
#[cfg(feature = "render")]
mod pictures;
mod runs;
mod stored;
mod universe;
mod values;

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash, RandomState};
use std::panic::{RefUnwindSafe, UnwindSafe};

use lifewarp::{ErrorKind, Grid, Result, Universe};

type Cell = (i64, i64);

/// Flies down and right, a cell in four generations.
const GLIDER: [Cell; 5] = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)];

fn glider(grid: Grid) -> Universe {
    Universe::new(grid, GLIDER).unwrap()
}

fn glider_at(top: i64, left: i64) -> Vec<Cell> {
    GLIDER.iter().map(|(row, col)| (top + row, left + col)).collect()
}

fn cells(universe: &Universe) -> Vec<Cell> {
    universe.cells().collect()
}

#[track_caller]
fn failure<T: Debug>(outcome: Result<T>) -> ErrorKind {
    outcome.unwrap_err().kind()
}

/// What a type has without asking for it, and can lose by gaining a private field.
trait Shared: Send + Sync + Unpin + 'static {}
impl<T: Send + Sync + Unpin + 'static> Shared for T {}

trait Plain: Shared + UnwindSafe + RefUnwindSafe {}
impl<T: Shared + UnwindSafe + RefUnwindSafe> Plain for T {}

#[track_caller]
fn assert_debug(value: &impl Debug) {
    assert!(!format!("{value:?}").is_empty());
}

fn cloned<T: Clone + Debug + Shared>(value: &T) -> T {
    assert_debug(value);
    value.clone()
}

fn plain<T: Plain>(value: T) -> T {
    value
}

/// The values differ from each other, and each equals its clone.
#[track_caller]
fn assert_distinct<T: Clone + Debug + Eq + Plain>(values: &[T]) {
    assert!(values.len() > 1);
    for (index, value) in values.iter().enumerate() {
        assert_debug(value);
        assert!(values.iter().enumerate().all(|(other, twin)| (twin.clone() == *value) == (other == index)));
    }
}

#[track_caller]
fn assert_keys<T: Clone + Debug + Eq + Hash + Plain>(values: &[T]) {
    assert_distinct(values);
    let hasher = RandomState::new();
    assert!(values.iter().all(|value| hasher.hash_one(value) == hasher.hash_one(value.clone())));
}

#[track_caller]
fn assert_copied_keys<T: Copy + Debug + Eq + Hash + Plain>(values: &[T]) {
    assert_keys(values);
}
