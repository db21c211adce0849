//! Random rules and grids of every kind, spelt as for Golly.

use fastrand::Rng;

pub const HENSEL_LETTERS: [&str; 9] =
    ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];
/// Life-like, isotropic, hexagonal, von Neumann, a `MAP` for each of the three neighbourhoods, and Wolfram's.
pub const FAMILIES: u64 = 8;
pub const SURFACES: u64 = 12;

/// Without B0.
pub fn rule(rng: &mut Rng, family: u64) -> String {
    let mut list = |first: usize, last: usize, has_letters: bool| -> String {
        let count = |count: usize| {
            let letters: String =
                HENSEL_LETTERS[count].chars().filter(|_| has_letters && rng.bool()).collect();
            if rng.bool() { format!("{count}{letters}") } else { String::new() }
        };
        (first..=last).map(count).collect()
    };
    match family % FAMILIES {
        family @ (0 | 1) => format!("B{}/S{}", list(1, 8, family == 1), list(0, 8, family == 1)),
        2 => format!("B{}/S{}H", list(1, 6, false), list(0, 6, false)),
        3 => format!("B{}/S{}V", list(1, 4, false), list(0, 4, false)),
        7 => format!("W{}", 2 * rng.u8(..128)),
        family => {
            let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
            let length = [86, 22, 6][family as usize - 4];
            // The first bit is B0, and the last four are spare.
            let digit = |place| {
                rng.usize(..64)
                    & if place == 0 {
                        31
                    } else if place == length - 1 {
                        48
                    } else {
                        63
                    }
            };
            "MAP".chars().chain((0..length).map(digit).map(|digit| char::from(digits[digit]))).collect()
        }
    }
}

/// With B0, from any family but Wolfram's.
pub fn rule_with_b0(rng: &mut Rng, family: u64) -> String {
    let rule = rule(rng, family % (FAMILIES - 1));
    rule.strip_prefix('B')
        .map_or_else(|| format!("MAP{}{}", rng.char('g'..='z'), &rule[4..]), |rest| format!("B0{rest}"))
}

/// The suffix of a grid that is neither walled nor a torus. The last four have an infinite side.
pub fn surface(rng: &mut Rng, kind: u64, (rows, cols): (u64, u64)) -> String {
    let mut shift =
        |side: u64| format!("{:+}", rng.i64(1..side.max(2) as i64) * rng.choice([1, -1]).unwrap());
    match kind % SURFACES {
        0 => format!(":K{cols}*,{rows}"),
        1 => format!(":K{cols},{rows}*"),
        2 => format!(":K{}*+1,{rows}", (cols & !1).max(2)),
        3 => format!(":K{cols},{}*+1", (rows & !1).max(2)),
        4 => format!(":C{cols},{rows}"),
        5 => format!(":S{rows}"),
        6 => format!(":T{cols}{},{rows}", shift(cols)),
        7 => format!(":T{cols},{rows}{}", shift(rows)),
        8 => format!(":T0,{rows}"),
        9 => format!(":T{cols},0"),
        10 => format!(":P0,{rows}"),
        _ => format!(":P{cols},0"),
    }
}
