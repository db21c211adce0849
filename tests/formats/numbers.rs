use lifewarp::parse_count;

use crate::assert_has;

#[test]
fn counts_are_exact() {
    for (text, value) in [
        ("0", 0),
        ("+007", 7),
        (" 1_000_000 ", 1_000_000),
        ("1e12", 10u128.pow(12)),
        ("1E+38", 10u128.pow(38)),
        ("9.007199254740993e15", (1 << 53) + 1),
        ("2.50e1", 25),
        ("1.05e2", 105),
        ("3.0", 3),
        ("10^12", 10u128.pow(12)),
        ("10^15+1", 10u128.pow(15) + 1),
        ("2^127", 1 << 127),
        ("2^128-1", u128::MAX),
        ("340282366920938463463374607431768211455", u128::MAX),
    ] {
        assert_eq!(parse_count(text).unwrap(), value, "{text}");
    }
}

#[test]
fn other_texts_are_refused_with_their_flaw() {
    for (texts, flaw) in [
        (
            &["", "x", "1e", "e5", "_1", "1_", "1__0", "2^", "^2", "2^3^4", "0x10", "1,000", "1 0", "1."][..],
            "expected a number,",
        ),
        (&["-1", "\u{2212}1", "-2^4", "2^1-3"], "negative"),
        (&["1.5", "1.000", "1.25e1", "1e-1"], "fraction"),
        (
            &["2^128", "2^128-0", "1e39", "4e38", "1e99999999999", "340282366920938463463374607431768211456"],
            "too large",
        ),
    ] {
        texts.iter().for_each(|text| assert_has(parse_count(text).expect_err(text), flaw));
    }
}
