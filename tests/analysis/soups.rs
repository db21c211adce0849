//! `Search`, against lifelib's soups and against plain stepping.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use lifewarp::{Engine, ErrorKind, Grid, Haul, Kind, Options, Search, Simd, Universe};

/// A symmetry, a seed, and the population and checksum of the soup that lifelib 2.5.6 makes of them.
const SOUPS: [(&str, &str, u128, u32); 21] = [
    ("C1", "benchseed0", 133, 0xc198482e),
    ("C2_1", "benchseed0", 265, 0xb9d1684f),
    ("C2_2", "benchseed0", 266, 0x54c95c09),
    ("C2_2", "l_abc7", 240, 0xe07e5dd8),
    ("C2_4", "benchseed0", 266, 0xa54fd1d9),
    ("C4_1", "benchseed0", 517, 0x77bf92bf),
    ("C4_4", "benchseed0", 532, 0xc4b4cf2e),
    ("D2_+1", "benchseed0", 259, 0xcccea134),
    ("D2_+2", "benchseed0", 266, 0x1a1ebc52),
    ("D2_x", "benchseed0", 131, 0xb71e8271),
    ("D4_+1", "benchseed0", 499, 0x3bd10a3b),
    ("D4_+2", "benchseed0", 518, 0xa0493745),
    ("D4_+4", "benchseed0", 532, 0x99f899a2),
    ("D4_x1", "benchseed0", 517, 0xf81d84ef),
    ("D4_x4", "benchseed0", 532, 0x4eb4e7be),
    ("D8_1", "benchseed0", 497, 0xd7af16df),
    ("D8_4", "benchseed0", 524, 0x25f7ef5e),
    ("8x32", "benchseed0", 133, 0x8105fb0e),
    ("4x64", "benchseed0", 133, 0x4d80654e),
    ("2x128", "benchseed0", 133, 0xa562494e),
    ("1x256", "benchseed0", 133, 0x12b8f34e),
];

#[test]
fn soups_are_those_of_catagolue() {
    for (symmetry, seed, population, checksum) in SOUPS {
        let soup = Universe::catagolue_soup(seed, symmetry.parse().unwrap());
        let bounds = soup.bounding_box().unwrap();
        let place = |(row, col): (i64, i64)| ((row - bounds.min_row) * 256 + col - bounds.min_col) as u32;
        let found =
            soup.cells().fold(0u32, |sum, cell| sum.wrapping_mul(1_000_003).wrapping_add(place(cell)));
        assert_eq!((soup.population(), found), (population, checksum), "{symmetry}");
    }
}

fn search(root: &str, symmetry: &str, rule: &str) -> Search {
    Search::new(root).symmetry(symmetry.parse().unwrap()).rule(rule.parse().unwrap())
}

/// The census, the samples, the longest soups and those that are unsettled.
type Sum = (BTreeMap<String, u64>, BTreeMap<String, Vec<u64>>, Vec<(u64, u128)>, Vec<u64>);

fn sum_of(haul: Haul) -> Sum {
    assert_eq!(haul.unsettled_count, haul.unsettled.len() as u64);
    let longest = haul.longest.iter().map(|own| (own.soup, own.lifespan)).collect();
    (haul.census, haul.samples, longest, haul.unsettled.iter().map(|own| own.soup).collect())
}

/// Each soup is stepped alone to the bound, and only then taken apart.
fn by_plain_stepping(search: &Search, soups: u64, bound: u128) -> Sum {
    let (options, mut sum) = (Options::new().engine(Engine::Tiles).threads(1), Sum::default());
    for number in 0..soups {
        let (soup, mut end) = (search.soup(number), search.soup(number));
        end.advance_with(bound, &options).unwrap();
        let Some(ash) = (end.population() < 20_000).then(|| end.settle_with(0, &options).unwrap()).flatten()
        else {
            sum.3.push(number);
            continue;
        };
        for (code, count) in ash.census {
            *sum.0.entry(code.clone()).or_default() += count;
            let samples = sum.1.entry(code).or_default();
            samples.extend((samples.len() < 10).then_some(number));
        }
        sum.2.push((number, soup.settle_with(bound, &options).unwrap().unwrap().lifespan));
    }
    sum.2.sort_by_key(|&(number, lifespan)| (Reverse(lifespan), number));
    sum.2.truncate(10);
    sum
}

#[test]
fn every_symmetry_gives_what_plain_stepping_does() {
    for (symmetry, seed, ..) in SOUPS {
        let search = search(seed, symmetry, "B3/S23").max_steps(30_000);
        assert_eq!(sum_of(search.run(40).unwrap()), by_plain_stepping(&search, 40, 30_000), "{symmetry}");
    }
}

#[test]
fn every_instruction_set_and_kind_of_rule_gives_what_plain_stepping_does() {
    // Life with births that depend on the direction.
    let lopsided =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
            .replacen("ARYX", "ARYH", 1);
    let rules = [
        "B3/S23",
        "B36/S125",
        "B3678/S34678",
        "B368/S245",
        "B2-a/S12",
        "B3/S2-i34q",
        "B2/S34H",
        "B3/S",
        &lopsided,
    ];
    for (rule, symmetry) in rules.into_iter().zip(["C1", "D4_+2", "C2_1"].into_iter().cycle()) {
        let search = search("rules", symmetry, rule).max_steps(1500);
        let expected = by_plain_stepping(&search, 50, 1500);
        for (simd, threads) in
            [Simd::Auto, Simd::Scalar, Simd::Avx2, Simd::Neon].into_iter().zip([3, 1, 2, 2])
        {
            if simd.is_available() {
                let haul = search.run_with(50, &Options::new().simd(simd).threads(threads)).unwrap();
                assert_eq!(sum_of(haul), expected, "{rule} with {simd}");
            }
        }
    }
}

#[test]
fn the_bound_is_exact() {
    let longest = Search::new("bound").run(60).unwrap().longest[4].lifespan;
    for bound in [0, 150, longest - 1, longest] {
        let search = Search::new("bound").max_steps(bound);
        assert_eq!(sum_of(search.run(60).unwrap()), by_plain_stepping(&search, 60, bound), "{bound}");
    }
}

#[test]
fn soups_that_explode_are_given_up() {
    for (rule, soups, bound) in
        [("B2/S", 4, 1200), ("B34/S34", 12, 2000), ("B3/S238", 60, 30_000), ("B1357/S1357", 3, 1023)]
    {
        let search = search("boom", "C1", rule);
        let found = sum_of(search.run(soups).unwrap());
        assert_eq!(found, by_plain_stepping(&search, soups, bound), "{rule}");
        assert_eq!(found.3.is_empty(), rule == "B3/S238");
    }
}

#[test]
fn a_soup_that_grows_for_ever_is_recognised() {
    // Its soup 8 is soup 194768 of `benchseed`.
    let haul = Search::new("benchseed19476").run(10).unwrap();
    assert_eq!(Vec::from_iter(haul.unsettled.iter().map(|own| (own.soup, own.kind))), [(8, Kind::Puffer)]);
    let longest = Search::new("benchseed6684").run(10).unwrap().longest[0];
    assert_eq!((longest.soup, longest.lifespan), (6, 17_617));
}

#[test]
fn ships_whose_sparks_touch_are_counted_as_one() {
    let search = search("x1242", "D2_+1", "B3/S23");
    let settled = search.soup(8).settle(1000).expect("no limit is passed").expect("it settles");
    assert_eq!(
        settled.census.iter().filter(|own| own.0.starts_with("xq4_")).map(|own| own.1).sum::<u64>(),
        1
    );
    assert_eq!(sum_of(search.run(9).unwrap()), by_plain_stepping(&search, 9, 30_000));
}

#[test]
fn a_replicator_is_given_up() {
    let haul = search("x9", "C1", "B36/S23").run(9).unwrap();
    assert_eq!(Vec::from_iter(haul.unsettled.iter().map(|own| (own.soup, own.kind))), [(8, Kind::Unknown)]);
}

#[test]
fn a_search_may_stop_and_go_on_with_any_options() {
    let (search, mut haul) = (search("pause", "C2_4", "B3/S23"), Haul::default());
    let options = [
        Options::new().threads(1),
        Options::new().threads(4),
        Options::new().engine(Engine::Tiles),
        Options::new().memory(1 << 20),
    ];
    for options in options.iter().cycle() {
        let start = haul.soups;
        let stop = |haul: &Haul| {
            if haul.soups > start + 20 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = search.extend(&mut haul, 400, options, stop).unwrap();
        assert_eq!(haul, search.run(haul.soups).unwrap());
        if outcome.is_continue() {
            break;
        }
    }
    assert_eq!(haul.soups, 400);
}

#[test]
fn a_watcher_may_use_the_threads_of_the_options() {
    let (options, mut soup) =
        (Options::new().threads(2), Universe::soup(Grid::INFINITE, (2000, 2000), 0.5, 0).unwrap());
    let watch = |_: &Haul| ControlFlow::Break(soup.advance_with(100, &options).is_ok());
    assert_eq!(
        Search::new("a").extend(&mut Haul::default(), u64::MAX, &options, watch).unwrap(),
        ControlFlow::Break(true)
    );
}

#[test]
fn a_checkpoint_is_of_one_search_and_shows_any_damage() {
    let folder = tempfile::tempdir().unwrap();
    let (path, search) = (folder.path().join("c"), Search::new("k_é \"\n").max_steps(500));
    assert_eq!(search.load(&path).unwrap(), Haul::default());
    let haul = search.run(30).unwrap();
    search.save(&haul, &path).unwrap();
    assert!(search.load(&path).unwrap() == haul && haul.unsettled_count > 0);
    for (other, difference) in [
        (Search::new("k"), "the root"),
        (search.clone().symmetry("D8_1".parse().unwrap()), "the symmetry C1"),
        (search.clone().rule("B36/S23".parse().unwrap()), "the rule B3/S23"),
        (search.clone().max_steps(501), "a bound of 500 steps"),
    ] {
        assert!(other.load(&path).unwrap_err().to_string().contains(difference));
    }
    let bytes = std::fs::read(&path).unwrap();
    for place in (0..bytes.len() - 1).step_by(7) {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1;
        for damaged in [&flipped[..], &bytes[..place]] {
            std::fs::write(&path, damaged).unwrap();
            assert!(search.load(&path).is_err(), "at {place}");
        }
    }
}

#[test]
fn a_checkpoint_of_version_1_is_resumed() {
    let (folder, search) = (tempfile::tempdir().unwrap(), search("k_abc", "D2_x", "B36/S23").max_steps(300));
    let path = folder.path().join("c");
    std::fs::write(&path, include_bytes!("../written/search-version-1.checkpoint")).unwrap();
    assert_eq!(search.load(&path).unwrap(), search.run(20).unwrap());
}

#[test]
fn b0_is_refused() {
    assert_eq!(search("a", "C1", "B03/S23").run(1).unwrap_err().kind(), ErrorKind::Unsupported);
}
