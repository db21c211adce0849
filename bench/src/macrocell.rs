//! Macrocell files with a wall state, which lets Golly's HashLife skip time on a finite grid.
//! Its own bounded grids take one step at a time.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result};

use crate::workloads::{Cell, Workload};

const ALIVE: usize = 1;
const WALL: usize = 2;

pub const WALL_RULE_FILE: &str = "WalledLife.rule";

/// Life, plus a state that never changes and counts as dead.
pub fn wall_rule() -> String {
    let variables: String = (0..8).map(|i| format!("var d{i}={{0,2}}\nvar a{i}={{0,1,2}}\n")).collect();
    format!(
        "@RULE WalledLife\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n{variables}\
         0,1,1,1,d0,d1,d2,d3,d4,1\n1,1,1,a0,d0,d1,d2,d3,d4,1\n1,a0,a1,a2,a3,a4,a5,a6,a7,0\n"
    )
}

/// The grid's top-left cell is the centre of the root, so walls fit on every side.
pub fn with_walls(work: &Workload) -> String {
    let mut writer = Writer { size: (work.rows, work.cols), ..Writer::default() };
    let level = (work.rows.max(work.cols).ilog2() + 3).max(6);
    let corner = -1 << (level - 1);
    writer.node(level, (corner, corner), &work.cells);
    format!("[M2]\n#R WalledLife\n{}", writer.lines)
}

#[derive(Default)]
struct Writer {
    size: Cell,
    lines: String,
    numbers: HashMap<(u32, [usize; 4]), usize>,
    /// Nodes without life, by level and by where the grid's edges cut them. A wall has too many to visit.
    lifeless: HashMap<(u32, [i64; 4]), usize>,
}

impl Writer {
    /// A node's number, or at level 0 a cell's state.
    fn node(&mut self, level: u32, (top, left): Cell, cells: &[Cell]) -> usize {
        let (rows, cols) = self.size;
        if level == 0 {
            let is_inside = (0..rows).contains(&top) && (0..cols).contains(&left);
            return if is_inside { ALIVE * usize::from(!cells.is_empty()) } else { WALL };
        }
        let cuts = (level, [-top, rows - top, -left, cols - left].map(|edge| edge.clamp(0, 1 << level)));
        if let Some(&number) = self.lifeless.get(&cuts).filter(|_| cells.is_empty()) {
            return number;
        }

        let half = 1 << (level - 1);
        let children = [(0, 0), (0, half), (half, 0), (half, half)].map(|(down, right)| {
            let (top, left) = (top + down, left + right);
            let is_within =
                |cell: &Cell| (top..top + half).contains(&cell.0) && (left..left + half).contains(&cell.1);
            self.node(level - 1, (top, left), &cells.iter().copied().filter(is_within).collect::<Vec<_>>())
        });
        let number = if children == [0; 4] { 0 } else { self.number(level, children) };
        if cells.is_empty() {
            self.lifeless.insert(cuts, number);
        }
        number
    }

    fn number(&mut self, level: u32, children: [usize; 4]) -> usize {
        let next = self.numbers.len() + 1;
        *self.numbers.entry((level, children)).or_insert_with(|| {
            let [a, b, c, d] = children;
            writeln!(self.lines, "{level} {a} {b} {c} {d}").expect("a string takes any text");
            next
        })
    }
}

/// The live cells of a two-state file, or of one with walls.
pub fn population(text: &str) -> Result<u128> {
    let mut populations = vec![0];
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with(['[', '#'])) {
        let mut population = line.matches('*').count() as u128;
        if let Some((level, children)) = line.split_once(' ') {
            for child in children.split_whitespace() {
                let child: usize = child.parse()?;
                population += match level {
                    "1" => u128::from(child == ALIVE),
                    _ => *populations.get(child).context("a macrocell node precedes its child")?,
                };
            }
        }
        populations.push(population);
    }
    Ok(populations[populations.len() - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walls_cost_few_nodes_and_count_as_dead() {
        let cells = vec![(0, 0), (5, 999_999_999), (6, 7)];
        let text =
            with_walls(&Workload { rows: 7, cols: 1_000_000_000, cells, steps: 0, touches_wall: true });
        assert!(text.lines().count() < 300);
        assert_eq!(population(&text).unwrap(), 3);
        assert_eq!(population("[M2]\n#G 4\n.*$**$\n4 1 0 0 1\n5 2 2 2 0\n").unwrap(), 18);
    }
}
