//! Whether two patterns hold the same cells, at a cost that follows the memory they take.

use hashbrown::HashSet;

use super::{NodeId, Pattern, Tree};
use crate::geometry::Rect;
use crate::sys::Memory;

/// Patterns that are read by rows are compared in windows of about this many words.
const WINDOW_WORDS: i128 = 1 << 12;

impl Pattern {
    /// The cells of both must lie within `i64`.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        let area = |pattern: &Self| pattern.as_rows().map(|rows| rows.rect().area());
        // Two soups that differ are told apart by the larger one's first rows.
        let (larger, smaller) = if area(self) >= area(other) { (self, other) } else { (other, self) };
        match (larger, smaller, larger.as_rows()) {
            (Self::Blocks(a), Self::Blocks(b), _) => a == b,
            (Self::Soup(a), Self::Soup(b), _) if a == b => true,
            (_, _, Some(rows)) => {
                agree_within(rows.rect(), larger, smaller) && smaller.is_within(rows.rect())
            }
            _ if self.population() != other.population() => false,
            (Self::Tree(a), Self::Tree(b), _) => {
                // With equal populations, `a` has no cell outside the square in which it equals `b`.
                let Rect { top, left, .. } = b.rect();
                match a.window(top, left, b.level(), &Memory::new(Some(u64::MAX))) {
                    Ok(a) => same_nodes([&a, b], [a.root(), b.root()], b.level(), &mut HashSet::new()),
                    // There are more nodes than ids.
                    Err(_) => self.cells().eq(other.cells()),
                }
            }
            // One is a list of blocks, and the other has no more cells than that.
            _ => self.cells().eq(other.cells()),
        }
    }
}

fn agree_within(rect: Rect, a: &Pattern, b: &Pattern) -> bool {
    let stride = ((rect.cols() + 63) / 64).clamp(1, WINDOW_WORDS);
    let (height, width) = (WINDOW_WORDS / stride, 64 * stride);
    let mut words = [Vec::new(), Vec::new()];
    (rect.top..rect.bottom).step_by(height as usize).all(|top| {
        (rect.left..rect.right).step_by(width as usize).all(|left| {
            let window = Rect::at(top, left, height.min(rect.bottom - top), width);
            for (pattern, words) in [a, b].into_iter().zip(&mut words) {
                words.resize((window.rows() * stride) as usize, 0);
                pattern.read_window(window, words);
            }
            words[0] == words[1]
        })
    })
}

/// `seen` holds the pairs that have been compared. Had one differed, the search would have ended.
fn same_nodes(trees: [&Tree; 2], ids: [NodeId; 2], level: u32, seen: &mut HashSet<[NodeId; 2]>) -> bool {
    if ids.contains(&Tree::EMPTY) {
        return ids[0] == ids[1];
    }
    if level == Tree::LEAF_LEVEL {
        return trees[0].bits(ids[0]) == trees[1].bits(ids[1]);
    }
    let mut children = trees[0].children(ids[0]).into_iter().zip(trees[1].children(ids[1]));
    !seen.insert(ids) || children.all(|(a, b)| same_nodes(trees, [a, b], level - 1, seen))
}
