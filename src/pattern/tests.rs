use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;

type CellSet = BTreeSet<(i64, i64)>;

fn collect(cells: &CellSet) -> Pattern {
    let memory = Memory::default();
    let mut collector = Collector::new(&memory).unwrap();
    cells.iter().rev().for_each(|&(row, col)| collector.add_cell(row, col).unwrap());
    collector.finish(&Workers::exactly(1)).unwrap()
}

fn assert_holds(pattern: &Pattern, cells: &CellSet) {
    assert!(pattern.cells().eq(cells.iter().copied()));
    assert_eq!(pattern.population(), cells.len() as u128);
    let bounds = cells.iter().map(|&(row, col)| Rect::at(row.into(), col.into(), 1, 1)).reduce(Rect::union);
    assert_eq!(pattern.bounds(), bounds);
}

fn forms(cells: &CellSet) -> [Pattern; 3] {
    let (memory, workers, pattern) = (Memory::default(), Workers::exactly(1), collect(cells));
    let blocks = pattern.to_blocks(&memory, &workers).unwrap().into_owned();
    let tree = pattern.to_tree(&memory, &workers).unwrap().into_owned();
    let mut bitmap = Bitmap::empty(blocks.as_rows().rect(), &memory).unwrap();
    let stride = bitmap.words_per_row().max(1);
    bitmap
        .words_mut()
        .chunks_mut(stride)
        .enumerate()
        .for_each(|(row, words)| blocks.as_rows().read_row(row, words));
    [Pattern::Bitmap(bitmap), Pattern::Blocks(blocks), Pattern::Tree(tree)]
}

/// A filled square of side 2^`level`.
fn filled(level: u32, top: i128, left: i128) -> Pattern {
    let branches = (1..=level - 3).map(|child| Node::Branch([child; 4]));
    let nodes = [Node::Leaf(0), Node::Leaf(u64::MAX)].into_iter().chain(branches).collect();
    Pattern::Tree(Tree::from_nodes(nodes, level - 2, level, top, left))
}

#[test]
fn vast_trees_join_without_unfolding() {
    let (memory, workers) = (Memory::new(Some(16 << 20)), Workers::exactly(1));
    let pieces =
        || vec![filled(30, 5, -3), collect(&[(0, 0), (-9, 77)].into()), filled(20, 5 + (1 << 30), 1)];
    let sum = pieces().iter().map(|piece| piece.fingerprint(&workers)).reduce(|a, b| a + b);
    let union = Pattern::union(pieces(), &memory, &workers).unwrap();
    assert_eq!(union.population(), (1 << 60) + 2 + (1 << 40));
    assert_eq!(Some(union.fingerprint(&workers)), sum);
}

/// The values come from the definition, in Python's integers.
#[test]
fn fingerprints_never_change() {
    let cells = [(i64::MIN, -1), (0, 0), (3, 700), (i64::MAX, 1 << 40)].into();
    assert_eq!(
        collect(&cells).fingerprint(&Workers::exactly(1)),
        Fingerprint([337030022914564113, 2837645931327101673])
    );
}

fn scatter() -> impl Strategy<Value = CellSet> {
    let corner = || prop_oneof![-100..100i64, Just(i64::MIN + 40), Just(i64::MAX - 340)];
    (corner(), corner(), 1..300i64).prop_flat_map(|(top, left, side)| {
        prop::collection::vec((top..top + side, left..left + side), 0..200).prop_map(CellSet::from_iter)
    })
}

/// Every form, aligned to another lattice than that of [`forms`].
fn shifted_forms(cells: &CellSet, (down, right): (i64, i64)) -> [Pattern; 3] {
    let away = cells.iter().map(|&(row, col)| (row - down, col - right)).collect();
    let (memory, workers) = (Memory::default(), Workers::exactly(1));
    forms(&away).map(|form| form.moved(down.into(), right.into(), &memory, &workers).unwrap())
}

fn assert_window(pattern: &Pattern, cells: &CellSet, rect: Rect) {
    let stride = (rect.cols() as usize).div_ceil(64);
    let mut expected = vec![0; rect.rows() as usize * stride];
    for cell in cells.iter().map(|&(row, col)| Rect::at(row.into(), col.into(), 1, 1)) {
        if rect.contains(cell) {
            let (row, col) = ((cell.top - rect.top) as usize, (cell.left - rect.left) as usize);
            expected[row * stride + col / 64] |= 1 << (col % 64);
        }
    }
    let mut words = vec![u64::MAX; expected.len()];
    pattern.read_window(rect, &mut words);
    assert_eq!(words, expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_form_holds_the_same_cells_when_moved(cells in scatter(), down in -40..40i64, right in -40..40i64) {
        let (memory, workers) = (Memory::default(), Workers::exactly(1));
        let moved = cells.iter().map(|&(row, col)| (row + down, col + right)).collect();
        for form in forms(&cells).into_iter().chain([collect(&cells)]) {
            assert_holds(&form, &cells);
            let form = form.moved(down.into(), right.into(), &memory, &workers).unwrap();
            assert_holds(&form, &moved);
            assert_holds(&Pattern::Blocks(form.to_blocks(&memory, &workers).unwrap().into_owned()), &moved);
        }
    }

    #[test]
    fn a_window_holds_the_cells_under_it(
        cells in scatter(), down in -300..100i128, right in -300..100i128, level in 3..11u32,
    ) {
        let (memory, workers) = (Memory::default(), Workers::exactly(1));
        let pattern = collect(&cells);
        let tree = pattern.to_tree(&memory, &workers).unwrap();
        let window = tree.window(tree.rect().top + down, tree.rect().left + right, level, &memory).unwrap();
        let rect = window.rect();
        let under = cells.into_iter().filter(|c| rect.contains(Rect::at(c.0.into(), c.1.into(), 1, 1))).collect();
        assert_holds(&Pattern::Tree(window), &under);
        assert_holds(&Pattern::Blocks(pattern.to_blocks(&memory, &workers).unwrap().cropped(rect)), &under);
    }

    #[test]
    fn pieces_of_any_forms_join_and_their_fingerprints_add_up(cells in scatter(), choice in 0..9usize) {
        let (memory, workers) = (Memory::default(), Workers::exactly(1));
        let (some, others) = cells.iter().partition(|cell| (cell.0 ^ cell.1) % 3 == 0);
        let pieces: Vec<Pattern> = [(some, choice / 3), (others, choice % 3)]
            .into_iter()
            .filter_map(|(cells, form)| forms(&cells).into_iter().nth(form))
            .collect();
        let sum = pieces[0].fingerprint(&workers) + pieces[1].fingerprint(&workers);
        assert_holds(&Pattern::union(pieces, &memory, &workers).unwrap(), &cells);
        assert_eq!(forms(&cells).map(|form| form.fingerprint(&workers)), [sum; 3]);
    }

    #[test]
    fn every_form_is_read_through_any_rectangle(
        cells in scatter(), shift in (-9..9i64, -9..9i64), corner in (-150..150i128, -150..150i128),
        (rows, cols) in (0..200i128, 0..200i128), density in prop_oneof![Just(0.3), Just(1.0)],
    ) {
        let rect = Rect::at(corner.0, corner.1, rows, cols);
        let (top, left) = cells.first().copied().unwrap_or_default();
        for form in shifted_forms(&cells, shift) {
            assert_window(&form, &cells, rect.moved(top.into(), left.into()));
        }
        let soup = Pattern::Soup(Soup::new(20, (128 + shift.1) as u64, density, 1).unwrap());
        assert_window(&soup, &soup.cells().collect(), rect);
    }

    #[test]
    fn forms_are_equal_just_when_their_cells_are(
        cells in scatter(), shift in (-9..9i64, -9..9i64), nudge in (-2..3i64, -20..20i64), keep: bool,
    ) {
        let mut others = cells.clone();
        if let Some((row, col)) = others.pop_last() {
            others.insert((row + nudge.0, col + nudge.1));
            others.extend(keep.then_some((row, col)));
        }
        for a in forms(&cells) {
            for other in [&cells, &others] {
                for b in shifted_forms(other, shift) {
                    assert_eq!([a.has_same_cells(&b), b.has_same_cells(&a)], [cells == *other; 2]);
                }
            }
        }
    }

    #[test]
    fn a_run_is_its_cells(first in -200..200i64, length in 1..200i64) {
        let memory = Memory::default();
        let mut collector = Collector::new(&memory).unwrap();
        collector.add_run(5, first, first + length - 1).unwrap();
        let cells = (first..first + length).map(|col| (5, col)).collect();
        assert_holds(&collector.finish(&Workers::exactly(1)).unwrap(), &cells);
    }
}
