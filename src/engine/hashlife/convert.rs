//! Moves trees into the store and out of it, node by node.

use hashbrown::HashMap;

use super::index::Cursor;
use super::leaf::{from_squares, to_squares};
use super::store::*;
use crate::Result;
use crate::geometry::Rect;
use crate::pattern::{Block, Node, NodeId, Tree};
use crate::simd::window::inside_of;
use crate::sys::Claim;

/// The least root: its children are branches, so it has a centre.
pub(super) const MIN_ROOT_LEVEL: u8 = LEAF_LEVEL + 2;

/// A node and where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Root {
    pub id: Id,
    pub level: u8,
    pub top: i128,
    pub left: i128,
}

impl Root {
    pub fn rect(self) -> Rect {
        Rect::at(self.top, self.left, 1 << self.level, 1 << self.level)
    }

    fn child(self, id: Id, i: usize) -> Self {
        let half = 1 << (self.level - 1);
        Self {
            id,
            level: self.level - 1,
            top: self.top + half * (i / 2) as i128,
            left: self.left + half * (i % 2) as i128,
        }
    }

    /// The square of half the side with the same centre.
    pub fn inner(self, id: Id) -> Self {
        let quarter = 1 << (self.level - 2);
        Self { id, level: self.level - 1, top: self.top + quarter, left: self.left + quarter }
    }
}

/// Adds nodes outside a jump.
pub(super) struct Builder<'s, 'a> {
    pub store: &'s Store<'a>,
    pub cursor: &'s mut Cursor,
}

impl Builder<'_, '_> {
    pub fn join(&mut self, quarters: [Id; 4], level: u8) -> Result<Id, Full> {
        self.store.intern(self.cursor, branch(quarters), level)
    }

    /// A square made of one leaf all over: [`EMPTY`] or [`OUTSIDE`].
    fn uniform(&mut self, leaf: Id, level: u8) -> Result<Id, Full> {
        if leaf == EMPTY {
            return Ok(EMPTY);
        }
        (LEAF_LEVEL + 1..=level).try_fold(leaf, |id, level| self.join([id; 4], level))
    }

    /// The root in the middle of a square of twice the side, with `background` leaves around it.
    pub fn padded(&mut self, root: Root, background: Id) -> Result<Root, Full> {
        let background = self.uniform(background, root.level - 1)?;
        let mut quarters = self.store.children(root.id);
        for (i, quarter) in quarters.iter_mut().enumerate() {
            let mut around = [background; 4];
            around[3 - i] = *quarter;
            *quarter = self.join(around, root.level)?;
        }
        let half = 1 << (root.level - 1);
        Ok(Root {
            id: self.join(quarters, root.level + 1)?,
            level: root.level + 1,
            top: root.top - half,
            left: root.left - half,
        })
    }

    /// Undoes [`Self::padded`] as often as possible.
    pub fn trimmed(&mut self, mut root: Root, background: Id) -> Result<Root, Full> {
        while root.level > MIN_ROOT_LEVEL {
            let background = self.uniform(background, root.level - 2)?;
            let quarters = self.store.children(root.id).map(|id| self.store.children(id));
            if (0..16).any(|i| i % 4 != 3 - i / 4 && quarters[i / 4][i % 4] != background) {
                break;
            }
            root = root.inner(self.store.intern(
                self.cursor,
                self.store.centre(self.store.key(root.id)),
                root.level - 1,
            )?);
        }
        Ok(root)
    }

    /// A tree of at least [`MIN_ROOT_LEVEL`]. On a torus, its north-west corner is repeated down
    /// above level `period.0`, and across above level `period.1`.
    pub fn import(&mut self, tree: &Tree, period: (u8, u8)) -> Result<Root, Full> {
        let (level, corner) = (tree.level() as u8, tree.rect());
        let id =
            self.import_node(tree, tree.root(), level, period, &mut vec![UNKNOWN; tree.nodes().len()])?;
        Ok(Root { id, level, top: corner.top, left: corner.left })
    }

    fn import_node(
        &mut self,
        tree: &Tree,
        node: NodeId,
        level: u8,
        period: (u8, u8),
        done: &mut [Id],
    ) -> Result<Id, Full> {
        if node == Tree::EMPTY {
            return Ok(EMPTY);
        }
        if done[node as usize] == UNKNOWN {
            let quarters = tree.children(node);
            done[node as usize] = if level == LEAF_LEVEL {
                self.store.intern(self.cursor, from_squares(quarters.map(|id| tree.bits(id))), level)?
            } else {
                let mut ids = [EMPTY; 4];
                for (i, id) in ids.iter_mut().enumerate() {
                    let source = i & (usize::from(level <= period.0) << 1 | usize::from(level <= period.1));
                    *id = self.import_node(tree, quarters[source], level - 1, period, done)?;
                }
                self.join(ids, level)?
            };
        }
        Ok(done[node as usize])
    }

    /// The same cells, with all beyond `walls` made outside, and under B0 with no [`EMPTY`] node.
    pub fn walled(
        &mut self,
        at: Root,
        walls: Rect,
        done: &mut HashMap<(Id, u8, Rect), Id>,
    ) -> Result<Id, Full> {
        if walls.contains(at.rect()) && !self.store.has_b0 {
            return Ok(at.id);
        }
        if !walls.overlaps(at.rect()) {
            return self.uniform(OUTSIDE, at.level);
        }
        if at.level == LEAF_LEVEL {
            return self.store.walled(self.cursor, at.id, inside_of(walls, at.top, at.left, 16));
        }
        let key = (at.id, at.level, walls.within_square(at.top, at.left, 1 << at.level));
        if let Some(&id) = done.get(&key) {
            return Ok(id);
        }
        let mut quarters = self.store.children(at.id);
        for (i, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.walled(at.child(*quarter, i), walls, done)?;
        }
        let id = self.join(quarters, at.level)?;
        done.insert(key, id);
        Ok(id)
    }
}

/// The live cells under `root`, in its first `size` rows and columns. Those must be powers of two.
pub(super) fn export(store: &Store<'_>, root: Root, size: (i128, i128)) -> Result<Tree> {
    let claim = store.memory.claim(WHAT, 0)?;
    let mut export = Export { store, size, nodes: vec![Node::Leaf(0)], done: HashMap::new(), claim };
    let id = export.node(root.id, root.level)?;
    Ok(Tree::from_nodes(export.nodes, id, root.level.into(), root.top, root.left))
}

struct Export<'s, 'a> {
    store: &'s Store<'a>,
    size: (i128, i128),
    nodes: Vec<Node>,
    done: HashMap<Id, NodeId>,
    claim: Claim<'a>,
}

impl Export<'_, '_> {
    fn node(&mut self, id: Id, level: u8) -> Result<NodeId> {
        if id == EMPTY || id == OUTSIDE {
            return Ok(Tree::EMPTY);
        }
        if let Some(&node) = self.done.get(&id) {
            return Ok(node);
        }
        let (kept, half) = (Rect::at(0, 0, self.size.0, self.size.1), 1 << (level - 1));
        let mut quarters = [Tree::EMPTY; 4];
        let squares = (level == LEAF_LEVEL).then(|| to_squares(self.store.key(self.store.unwalled(id).0)));
        for (i, quarter) in quarters.iter_mut().enumerate() {
            let (top, left) = (half * (i / 2) as i128, half * (i % 2) as i128);
            *quarter = match squares {
                _ if top >= kept.bottom || left >= kept.right => Tree::EMPTY,
                Some(squares) => self.push(Node::Leaf(squares[i] & Block::mask(top, left, kept)))?,
                None => self.node(self.store.children(id)[i], level - 1)?,
            };
        }
        let node = self.push(Node::Branch(quarters))?;
        self.claim.reserve_in(&mut self.done, size_of_val(&self.nodes[..]))?;
        self.done.insert(id, node);
        Ok(node)
    }

    fn push(&mut self, node: Node) -> Result<NodeId> {
        if node.is_empty() {
            return Ok(Tree::EMPTY);
        }
        if self.nodes.len().is_multiple_of(256) {
            self.claim.resize((size_of_val(&self.nodes[..]) + self.done.allocation_size()) as u128)?;
        }
        self.nodes.push(node);
        NodeId::try_from(self.nodes.len() - 1)
            .map_err(|_| self.store.memory.exceeded(WHAT, (size_of::<Node>() as u128) << 32))
    }
}
