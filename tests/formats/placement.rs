//! Where a pattern file's cells land on a finite grid.

use lifewarp::{Grid, Reader, Topology};

use crate::{assert_has, assert_refused, cells, glider_at, read, read_with};

#[test]
fn rle_is_placed_as_golly_places_it() {
    for (header, top, left) in [
        ("x = 3, y = 3, rule = B3/S23:P7,4", 1, 2),
        ("x = 4, y = 6, rule = B3/S23:T9,8", 1, 2),
        ("x = 0, y = 0, rule = B3/S23:T9,8", 0, 0),
        ("x = 3, y = 9, rule = B3/S23:T9,8", 0, 0),
        ("#CXRLE Pos=-4,1\nx = 3, y = 3, rule = B3/S23:T9,8", 5, 0),
    ] {
        assert_eq!(cells(&read(format!("{header}\nbo$2bo$3o!"))), glider_at(top, left), "{header}");
    }
}

#[test]
fn a_size_centres_every_pattern_format() {
    let reader = Reader::new().size(10, 21);
    for text in [
        "x = 3, y = 3\nbo$2bo$3o!",
        "x = 3, y = 3, rule = Life:P4,4\nbo$2bo$3o!",
        ".O\n..O\nOOO",
        "xq4_456",
        "P1 3 3 010001111",
        "#Life 1.05\n#P -1 -1\n.*\n..*\n***",
        "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1",
    ] {
        let universe = read_with(&reader, text).universe;
        assert_eq!(
            (universe.grid(), cells(&universe)),
            (Grid::walled(10, 21).unwrap(), glider_at(4, 9).into()),
            "{text}"
        );
    }
}

#[test]
fn a_topology_moves_no_cell() {
    let text = "x = 3, y = 3, rule = B3/S23:P7,4\nbo$2bo$3o!";
    for (topology, grid) in
        [(Topology::Torus, Grid::torus(4, 7).unwrap()), (Topology::Infinite, Grid::INFINITE)]
    {
        let universe = read_with(&Reader::new().topology(topology), text).universe;
        assert_eq!((universe.grid(), cells(&universe)), (grid, glider_at(1, 2).into()));
    }
    assert_has(Reader::new().topology(Topology::Torus).read(&b"3o!"[..]).unwrap_err(), "needs a size");
}

#[test]
fn a_pattern_that_does_not_fit_is_an_error() {
    assert_refused(&[
        (
            "x = 3, y = 1, rule = B3/S23:P2,5\n3o!",
            "the 1x3 pattern at row 0, column 0 does not fit the 5x2 grid",
        ),
        ("#CXRLE Pos=-3,0\nx = 1, y = 1, rule = B3/S23:T5,5\no!", "at row 2, column -1 does not fit"),
    ]);
}
