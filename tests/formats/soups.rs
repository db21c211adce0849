use lifewarp::{Grid, Universe};

/// The table in the manual comes from an implementation that shares no code with ours.
#[test]
fn the_generator_gives_the_documented_vectors() {
    let rows = include_str!("../../docs/soups.md").lines().filter(|line| line.ends_with("` |"));
    assert_eq!(rows.clone().count(), 8);
    for line in rows {
        let fields: Vec<_> = line.split(['|', ' ', '`']).filter(|field| !field.is_empty()).collect();
        let [seed, row, first] = [0, 2, 3].map(|i| fields[i].parse::<u64>().unwrap());
        let soup =
            Universe::soup(Grid::INFINITE, (row + 1, first + 64), fields[1].parse().unwrap(), seed).unwrap();
        let in_word = soup.cells().filter(|cell| cell.0 == row as i64 && cell.1 >= first as i64);
        assert_eq!(
            format!("{:016x}", in_word.map(|cell| 1u64 << (cell.1 % 64)).sum::<u64>()),
            fields[4],
            "{line}"
        );
    }
}

#[test]
fn a_cell_depends_only_on_seed_density_and_position() {
    let soup = |size, density| Universe::soup(Grid::INFINITE, size, density, 3).unwrap();
    let corner = |&(row, col): &(i64, i64)| row < 9 && col < 70;
    assert!(soup((50, 200), 0.3).cells().filter(corner).eq(soup((9, 70), 0.3).cells()));
    assert_eq!([0.0, 1.0].map(|density| soup((9, 70), density).population()), [0, 630]);
}

/// Such rows are read in parts.
#[test]
fn a_soup_with_very_long_rows_is_the_same_in_every_form() {
    let (rows, cols) = (3, (1 << 19) + 70);
    let soup = Universe::soup(Grid::walled(rows, cols).unwrap(), (rows, cols), 0.001, 5).unwrap();
    let listed = Universe::new(soup.grid(), soup.cells()).unwrap();
    assert_eq!((soup.population(), soup.bounding_box()), (listed.population(), listed.bounding_box()));
    assert_eq!(soup, listed);
    assert_eq!(crate::read(crate::written(&soup, lifewarp::Format::Checkpoint)), listed);
    let (folder, options) = (tempfile::tempdir().unwrap(), lifewarp::Options::new());
    let checkpoint = |start| lifewarp::Checkpoint::new(folder.path().join("c"), start, &options).unwrap();
    checkpoint(&soup).save(&soup).unwrap();
    assert_eq!(checkpoint(&listed).load().unwrap(), Some(listed.clone()));
}
