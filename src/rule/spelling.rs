//! The ways a rule is written, and the names of the families that are refused.

use std::fmt;

use super::Family;
use crate::text::quoted;
use crate::{Error, Result, Rule};

static NAMED: [(&str, Rule); 9] = [
    ("life", Rule::LIFE),
    ("conway", Rule::LIFE),
    ("conwayslife", Rule::LIFE),
    ("highlife", Rule::HIGHLIFE),
    ("daynight", Rule::DAY_AND_NIGHT),
    ("dayandnight", Rule::DAY_AND_NIGHT),
    ("seeds", Rule::life_like(0b100, 0)),
    ("lifewithoutdeath", Rule::life_like(0b1000, 0b1_1111_1111)),
    ("replicator", Rule::life_like(0b1010_1010, 0b1010_1010)),
];

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Family::LifeLike(counts) = self.family();
        let digits = |alive| -> String {
            ('0'..='8').zip(0..).filter(|count| counts.next(alive, count.1)).map(|count| count.0).collect()
        };
        f.pad(&format!("B{}/S{}", digits(false), digits(true)))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The part before any grid suffix, in lower case and without spaces.
fn name(text: &str) -> String {
    let name = text.split(':').next().unwrap_or(text);
    name.chars().filter(|c| !c.is_whitespace()).collect::<String>().to_ascii_lowercase()
}

/// A rule's variant whose further states mark cells. Odd states are alive.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Marking {
    #[default]
    None,
    History,
    Super,
}

/// The name without its variant, and that.
fn unmarked(name: &str) -> (&str, Marking) {
    let without = |(ending, marking)| Some((name.strip_suffix(ending)?, marking));
    let found = [("history", Marking::History), ("super", Marking::Super)].into_iter().find_map(without);
    found.unwrap_or((name, Marking::None))
}

pub(crate) fn marking(text: &str) -> Marking {
    unmarked(&name(text)).1
}

/// The rule in `text`, whatever its grid suffix.
pub(crate) fn parse(text: &str) -> Result<Rule> {
    let name = name(text);
    let name = unmarked(&name).0;
    if let Some(named) = NAMED.iter().find(|named| named.0 == name.replace(['\'', '&'], "")) {
        return Ok(named.1);
    }
    let shown = quoted(text.trim());
    let refused = |family| {
        let message = format!("the rule {shown} is unsupported: {family} are not supported");
        Error::unsupported(message)
    };
    match halves(name).filter(|halves| halves.iter().all(|half| is_digits(half))) {
        Some([birth, _]) if birth.contains('0') => Err(refused("B0 rules")),
        Some(halves) => {
            let [birth, survival] = halves.map(|half| half.bytes().map(|digit| digit - b'0'));
            Rule::new(birth, survival).map_err(|error| error.at(format_args!("the rule {shown}")))
        }
        None => Err(family(name)
            .map_or_else(|| Error::input(format!("expected a rule such as B3/S23, found {shown}")), refused)),
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The birth and survival halves, without their letters. With no letter, survival comes first.
fn halves(name: &str) -> Option<[&str; 2]> {
    let (first, second) = name.split_once(['/', '_']).or_else(|| {
        let other = name.chars().next().and_then(|letter| match letter {
            'b' => Some('s'),
            's' => Some('b'),
            _ => None,
        })?;
        (name.len() > 1).then(|| name.split_at(name.find(other).unwrap_or(name.len())))
    })?;
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    Some([birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)])
}

/// What users call the kind of rule, if it looks like one.
fn family(name: &str) -> Option<&'static str> {
    let made_of = |name: &str, letters: &str| {
        let fits = |half: &&str| {
            !half.starts_with(|c: char| !c.is_ascii_digit())
                && half.chars().all(|c| c.is_ascii_digit() || letters.contains(c))
        };
        halves(name).is_some_and(|halves| halves.iter().all(fits))
    };
    let numbered =
        |letter| name.strip_prefix(letter).is_some_and(|rest: &str| rest.starts_with(char::is_numeric));
    let ends_with = |letter| name.strip_suffix(letter).is_some_and(|rest| made_of(rest, "-omp"));
    Some(match () {
        () if (numbered('r') && name.contains(',')) || name.matches(',').count() == 4 => {
            "Larger than Life rules"
        }
        () if name.matches('/').count() == 2 || (numbered('g') && name.contains('b')) => "Generations rules",
        () if ends_with('h') => "hexagonal neighbourhoods",
        () if ends_with('v') => "von Neumann neighbourhoods",
        () if made_of(name, "-cekainyqjrtwz") => "non-totalistic (Hensel) rules",
        () if name.starts_with("map") && name.len() > 8 => "MAP rules",
        () if numbered('w') && is_digits(&name[1..]) => "Wolfram's one-dimensional rules",
        () if name.starts_with(char::is_alphabetic) && !name.contains('/') => {
            "rule tables and other named rules"
        }
        () => return None,
    })
}
