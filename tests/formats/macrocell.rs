use std::fmt::Write;

use lifewarp::{Format, Grid};

use crate::{assert_refused, cells, glider_at, read, read_warned, written};

/// A square of side 2^`level` with a block in each 8×8 cells.
pub fn field_of_blocks(level: u32) -> String {
    (4..=level).fold("[M2]\n$.**$.**$\n".into(), |mut text, level| {
        writeln!(text, "{level} {0} {0} {0} {0}", level - 3).unwrap();
        text
    })
}

/// A glider in the corner of the south-east quarter of a root of this level, by the given `children`.
fn deep_glider(level: u32, children: fn(u32) -> String) -> String {
    let chain: String = (4..level).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    format!("[M2]\n.*$..*$***$\n{chain}{level} {}\n", children(level - 3))
}

#[test]
fn a_vast_pattern_stays_a_tree() {
    for level in [23, 63] {
        let text = field_of_blocks(level);
        let universe = read(&text);
        assert_eq!(universe.population(), 4 << (2 * (level - 3)));
        let corner = universe.bounding_box().unwrap();
        assert_eq!((corner.min_row, corner.min_col), (2 - (1 << (level - 1)), 1 - (1 << (level - 1))));
        assert_eq!(
            written(&universe, Format::Macrocell),
            text.replace("[M2]", "[M2] (lifewarp)\n#R B3/S23").as_bytes()
        );
    }
}

#[test]
fn a_root_may_be_far_larger_than_its_cells() {
    for level in [4, 66, 67, 121, 1000] {
        assert_eq!(cells(&read(deep_glider(level, |node| format!("0 0 0 {node}")))), glider_at(1, 0));
    }
    assert_refused(&[
        (&deep_glider(1001, |node| format!("0 0 0 {node}")), "at most 1000 levels"),
        (&deep_glider(65, |node| format!("{node} 0 0 0")), "beyond the 64-bit coordinates"),
        (&deep_glider(200, |node| format!("{node} 0 0 0")), "beyond the 64-bit coordinates"),
    ]);
}

#[test]
fn rule_grid_and_generation_are_read() {
    let universe =
        read("[M2]\n#Rabbits?\n#R B36/S23:T20,11\n#G 12345678901234567890\n.*$..*$***$\n4 0 0 0 1\n");
    assert_eq!(
        (universe.grid(), universe.rule().to_string()),
        (Grid::torus(11, 20).unwrap(), "B36/S23".into())
    );
    assert_eq!((cells(&universe), universe.generation()), (glider_at(6, 10).into(), 12345678901234567890));
}

#[test]
fn a_file_that_is_cut_short_does_not_pass_for_whole() {
    read_warned("[M2]\n*$\n**$\n4 0 0 0 2\n", "line 4: the last node leaves 1 others unused");
    assert_refused(&[("[M2]\n*$\n4 1 0 0 0\n**$\n", "line 4: the last node is not the largest")]);
}

#[test]
fn faults_are_refused() {
    assert_refused(&[
        ("[M2]\n*$\n4 0 0 0 2\n", "line 3: child 2 is not defined"),
        ("[M2]\n*$\n4 0 0 1\n", "line 3: expected a leaf"),
        ("[M2]\n*$\n4 0 0 0 -1\n", "line 3: expected a leaf"),
        ("[M2]\n0 0 0 0 0\n", "line 2: expected a leaf"),
        ("[M2]\n........*$\n", "line 2: expected a leaf of '.', '*' and '$' within 8 rows"),
        ("[M2]\n$$$$$$$$*$\n", "line 2: expected a leaf of '.', '*' and '$' within 8 rows"),
        ("[M2]\n1 0 2 0 0\n", "line 2: expected a cell state from 0 to 1"),
        ("[M2]\n#R WireWorld\n1 0 2 0 0\n", "line 2: the rule \"WireWorld\" is unsupported"),
        ("[M2]\n#FRAMES 2 0 2^1\n*$\n", "line 2: Golly's timelines are not read"),
    ]);
}
