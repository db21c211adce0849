//! Golly's macrocell format: a quadtree, a node a line, children first. It stays a tree here.

use std::io::Write;

use super::fields::exactly;
use super::limits::MAX_TREE_LEVELS;
use super::lines::Line;
use super::source::{Content, Origin, RuleLine, Source};
use super::states::States;
use crate::geometry::Rect;
use crate::pattern::{Node, NodeId, Pattern, State, Tree, TreeBuilder};
use crate::sys::Claim;
use crate::text::described_count;
use crate::{Error, ErrorKind, Options, Result};

/// A root of this level holds every `i64` cell, however a grid then moves it.
const MAX_LEVEL: u32 = 66;

/// The square of a root, in Golly's coordinates: its south-east child starts at x = 0, y = 1.
fn root_square(level: u32) -> Rect {
    let half = 1 << (level - 1);
    Rect::at(1 - half, -half, 2 * half, 2 * half)
}

pub(super) fn read(source: &mut Source) -> Result<Content> {
    let (mut rule, mut generation) = (RuleLine::default(), 0);
    let mut states = States::new(rule);
    let claim = source.memory.claim("the macrocell file's nodes", 0)?;
    let mut nodes = Nodes { builder: TreeBuilder::new(source.memory)?, entries: Vec::new(), claim };
    let mut last_line = 0;
    while let Some(line) = source.lines.next()? {
        if let Some(text) = line.tagged(b"#R") {
            rule = line.locate(RuleLine::parse(text, source.overrides))?;
            states = States::new(rule);
        } else if let Some(text) = line.tagged(b"#G") {
            generation = line.locate(described_count(text, "generation"))?;
        } else if line.tagged(b"#FRAMES").is_some() {
            let error = Error::unsupported("Golly's timelines are not read");
            return Err(error.with_hint("save one generation of it").at_line(line.number));
        } else if !(line.is_comment() || nodes.entries.is_empty() && line.text.starts_with(b"[M2]")) {
            nodes.add(line, &mut states)?;
            last_line = line.number;
        }
    }
    states.finish(source);
    // The root comes last, so a file that is cut short would otherwise pass for a part of itself.
    let unused = nodes.entries.iter().rev().skip(1).filter(|entry| !entry.used).count();
    if unused > 0 {
        source.warn(
            last_line,
            format!("the last node leaves {unused} others unused; the file may be cut short"),
        );
    }
    let pattern = nodes.into_pattern().map_err(|error| error.at_line(last_line))?;
    Ok(Content::of_golly(pattern, Origin::Centre, rule, generation))
}

#[derive(Clone, Copy)]
struct Entry {
    level: u32,
    /// Up to the leaves' level the cells, in the corner of a leaf; above it a [`NodeId`].
    value: u64,
    used: bool,
}

/// The file's nodes, in its own numbering.
struct Nodes<'a> {
    builder: TreeBuilder<'a>,
    entries: Vec<Entry>,
    claim: Claim<'a>,
}

impl Nodes<'_> {
    fn add(&mut self, line: Line, states: &mut States) -> Result<()> {
        let (level, value) = match line.text {
            [b'.' | b'*' | b'$', ..] => (Tree::LEAF_LEVEL, leaf_bits(line)?),
            _ => self.numbered(line, states)?,
        };
        if self.entries.len() == self.entries.capacity() {
            let more = self.entries.len() / 2 + 64;
            self.claim.resize(((self.entries.len() + more) * size_of::<Entry>()) as u128)?;
            self.entries.reserve_exact(more);
        }
        self.entries.push(Entry { level, value, used: false });
        Ok(())
    }

    /// A line of a level and four children, which at level 1 are cell states.
    fn numbered(&mut self, line: Line, states: &mut States) -> Result<(u32, u64)> {
        let malformed = || line.expected("a leaf of '.', '*' and '$', or a level and four node numbers");
        let mut numbers = [0; 5];
        for (number, text) in numbers.iter_mut().zip(exactly::<5>(line.text).ok_or_else(malformed)?) {
            *number =
                str::from_utf8(text).ok().and_then(|text| text.parse::<u32>().ok()).ok_or_else(malformed)?;
        }
        let [level, numbers @ ..] = numbers;
        match level {
            0 => return Err(malformed()),
            1..=MAX_TREE_LEVELS => {}
            _ => {
                let message =
                    format!("a tree's depth is at most {MAX_TREE_LEVELS} levels, found level {level}");
                return Err(Error::new(ErrorKind::Limit, message).at_line(line.number));
            }
        }
        let mut children = [0; 4];
        for (child, number) in children.iter_mut().zip(numbers) {
            *child = match level {
                1 => states.is_alive(number, line.number)?.into(),
                _ => line.locate(self.child(number, level - 1))?,
            };
        }
        if level <= Tree::LEAF_LEVEL {
            let half = 1 << (level - 1);
            let [nw, ne, sw, se] = children;
            return Ok((level, nw | ne << half | (sw | se << half) << (8 * half)));
        }
        let mut ids = [Tree::EMPTY; 4];
        for (id, value) in ids.iter_mut().zip(children) {
            *id = self.id(level - 1, value)?;
        }
        Ok((level, self.builder.add(Node::Branch(ids))?.into()))
    }

    fn child(&mut self, number: u32, level: u32) -> Result<u64> {
        let Some(index) = number.checked_sub(1) else { return Ok(0) };
        let count = self.entries.len();
        match self.entries.get_mut(index as usize) {
            Some(entry) if entry.level == level => {
                entry.used = true;
                Ok(entry.value)
            }
            Some(Entry { level: found, .. }) => Err(Error::input(format!(
                "child {number} is the wrong size: expected level {level}, found level {found}"
            ))),
            None => Err(Error::input(format!("child {number} is not defined: {count} nodes come before it"))),
        }
    }

    fn id(&mut self, level: u32, value: u64) -> Result<NodeId> {
        if level <= Tree::LEAF_LEVEL { self.builder.add(Node::Leaf(value)) } else { Ok(value as NodeId) }
    }

    fn into_pattern(mut self) -> Result<Pattern> {
        let Some(Entry { mut level, value, .. }) = self.entries.pop() else { return Ok(Pattern::default()) };
        if self.entries.iter().any(|entry| entry.level >= level) {
            return Err(Error::input("the last node is not the largest; the file is probably cut short"));
        }
        let mut root = self.id(level, value)?;
        while level > MAX_LEVEL {
            (root, level) = (self.middle(root)?, level - 1);
        }
        let square = root_square(level);
        Ok(Pattern::Tree(self.builder.finish(root, level.max(Tree::LEAF_LEVEL), square.top, square.left)))
    }

    /// The middle quarter of a node, which must hold all its cells.
    fn middle(&mut self, id: NodeId) -> Result<NodeId> {
        let children = |id| match self.builder.node(id) {
            Node::Branch(children) => children,
            Node::Leaf(_) => [Tree::EMPTY; 4],
        };
        let mut outer = children(id).map(children);
        let inner = std::array::from_fn(|i| std::mem::replace(&mut outer[i][3 - i], Tree::EMPTY));
        if outer != [[Tree::EMPTY; 4]; 4] {
            return Err(Error::beyond_coordinates());
        }
        self.builder.add(Node::Branch(inner))
    }
}

fn leaf_bits(line: Line) -> Result<u64> {
    let (mut bits, mut row, mut col) = (0, 0, 0);
    for &byte in line.text {
        match byte {
            b'$' => (row, col) = (row + 1, 0),
            b'.' | b'*' if row < 8 && col < 8 => {
                bits |= u64::from(byte == b'*') << (8 * row + col);
                col += 1;
            }
            _ => return Err(line.expected("a leaf of '.', '*' and '$' within 8 rows and 8 columns")),
        }
    }
    Ok(bits)
}

pub(super) fn write(state: &State, out: &mut impl Write, options: &Options) -> Result<()> {
    let tree = state.pattern.bounds().map(|bounds| golly_tree(state, bounds, options)).transpose()?;
    writeln!(out, "[M2] (lifewarp)\n#R {}", state.rule.to_string_with_grid(state.grid))?;
    if state.generation > 0 {
        writeln!(out, "#G {}", state.generation)?;
    }
    let Some(tree) = tree else { return Ok(()) };
    // Node 0 is the empty one in both numberings, so an id is its line's number.
    let mut levels = vec![0];
    let mut digits = itoa::Buffer::new();
    for node in &tree.nodes()[1..] {
        match *node {
            Node::Leaf(bits) => {
                levels.push(Tree::LEAF_LEVEL as u8);
                write_leaf(bits, out)?;
            }
            Node::Branch(children) => {
                let level = 1 + children.iter().fold(0, |level, &id| levels[id as usize].max(level));
                levels.push(level);
                out.write_all(digits.format(level).as_bytes())?;
                for id in children {
                    out.write_all(b" ")?;
                    out.write_all(digits.format(id).as_bytes())?;
                }
            }
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// The cells under the smallest root that stands where Golly expects it.
fn golly_tree(state: &State, bounds: Rect, options: &Options) -> Result<Tree> {
    let (down, right) = Origin::Centre.within(state.grid.sides(), false);
    let square = |level| root_square(level).moved(down.into(), right.into());
    let level = (Tree::LEAF_LEVEL + 1..MAX_LEVEL).find(|&level| square(level).contains(bounds));
    let (level, memory) = (level.unwrap_or(MAX_LEVEL), options.beside(state.pattern.bytes()).ledger());
    let (tree, _claim) = state.pattern.to_claimed_tree(&memory, &options.workers)?;
    tree.window(square(level).top, square(level).left, level, &memory)
}

fn write_leaf(mut bits: u64, out: &mut impl Write) -> Result<()> {
    while bits != 0 {
        let width = 8 - (bits as u8).leading_zeros() as usize;
        let mut text: [u8; 9] = std::array::from_fn(|col| if bits >> col & 1 == 1 { b'*' } else { b'.' });
        text[width] = b'$';
        out.write_all(&text[..=width])?;
        bits >>= 8;
    }
    Ok(())
}
