//! The two orders of a pair.

/// Which coordinate a line gives first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    RowFirst,
    ColumnFirst,
}
