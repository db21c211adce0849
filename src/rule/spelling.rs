//! Tells which notation a rule is written in, and the names of the families that are refused.

use std::fmt;

use super::notation::{self, Notation, Parsed, Shape};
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
        f.pad(&self.notation.spell(&self.table))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The part before any grid suffix, without spaces.
fn name(text: &str) -> String {
    text.split(':').next().unwrap_or(text).replace(char::is_whitespace, "")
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
    let without = |(ending, marking): (&str, _)| {
        let (rest, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some((rest, marking))
    };
    // Any letters may end a `MAP`.
    let is_whole = map_of(name).is_some_and(|map| Shape::map_lengths().contains(&map.len()));
    let found = [("history", Marking::History), ("super", Marking::Super)].into_iter().find_map(without);
    found.filter(|_| !is_whole).unwrap_or((name, Marking::None))
}

fn map_of(name: &str) -> Option<&str> {
    name.split_at_checked(3).filter(|parts| parts.0.eq_ignore_ascii_case("map")).map(|parts| parts.1)
}

pub(crate) fn marking(text: &str) -> Marking {
    unmarked(&name(text)).1
}

/// The rule in `text`, whatever its grid suffix.
pub(crate) fn parse(text: &str) -> Result<Rule> {
    let name = name(text);
    let (spelt, shown) = (unmarked(&name).0, quoted(text.trim()));
    let name = spelt.to_ascii_lowercase();
    if let Some(named) = NAMED.iter().find(|named| named.0 == name.replace(['\'', '&'], "")) {
        return Ok(named.1);
    }
    let refused =
        |family| Error::unsupported(format!("the rule {shown} is unsupported: {family} are not supported"));
    if let Some(family) = other_family(&name) {
        return Err(refused(family));
    }
    match read(spelt, &name) {
        // A word after a rule may well be made of Hensel's letters.
        Some(Ok((_, Notation::Lists(_)))) if has_loose_letters(text) => Err(Error::input(format!(
            "the rule {shown} has a space before letters, which may or may not be part of it"
        ))),
        Some(Ok((table, notation))) => Ok(Rule { table, notation }),
        Some(Err(fault)) => Err(Error::input(format!("the rule {shown} {fault}"))),
        None if name.starts_with(char::is_alphabetic) && !name.contains('/') => {
            Err(refused("rule tables and other named rules"))
        }
        None => Err(Error::input(format!("expected a rule such as B3/S23, found {shown}"))),
    }
}

fn has_loose_letters(text: &str) -> bool {
    let mut later_words = text.split(':').next().unwrap_or(text).split_whitespace().skip(1);
    later_words
        .any(|word| word.starts_with(|c: char| c.is_alphabetic() && !"bshv".contains(c.to_ascii_lowercase())))
}

/// `None` unless it looks like one of the notations. `name` is `spelt` in lower case.
fn read(spelt: &str, name: &str) -> Option<Parsed> {
    if let Some(map) = map_of(spelt).filter(|map| map.len() > 5) {
        return Some(notation::from_map(map));
    } else if let Some(number) = name.strip_prefix('w').filter(|rest| !rest.is_empty() && is_digits(rest)) {
        return Some(notation::from_wolfram(number));
    }
    let shaped = |(letter, shape)| Some((name.strip_suffix(letter)?, shape));
    let shaped = [('h', Shape::Hexagonal), ('v', Shape::VonNeumann)].into_iter().find_map(shaped);
    let (lists, shape) = shaped.unwrap_or((name, Shape::Moore));
    let lists = halves(lists)
        .filter(|lists| lists.iter().all(|list| list.chars().take(1).all(|c| c.is_ascii_digit())))?;
    Some(notation::from_lists(lists, shape))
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

/// What users call the kind of rule, if it looks like one that is refused.
fn other_family(name: &str) -> Option<&'static str> {
    let numbered =
        |letter| name.strip_prefix(letter).is_some_and(|rest: &str| rest.starts_with(char::is_numeric));
    let has_states = match map_of(name) {
        Some(map) => {
            let is_table = |table: &str| Shape::map_lengths().contains(&table.trim_end_matches('=').len());
            !is_table(map)
                && map.rsplit_once('/').is_some_and(|(table, states)| is_table(table) && is_digits(states))
        }
        None => name.matches('/').count() == 2 || (numbered('g') && name.contains('b')),
    };
    let has_hexagonal_letters = name.strip_suffix('h').and_then(halves).is_some_and(|lists| {
        let text = lists.concat();
        text.contains(['o', 'm', 'p']) && is_digits(&text.replace(['o', 'm', 'p', '-'], ""))
    });
    Some(match () {
        () if (numbered('r') && name.contains(',')) || name.matches(',').count() == 4 => {
            "Larger than Life rules"
        }
        () if has_states => "Generations rules",
        () if has_hexagonal_letters => "non-totalistic hexagonal rules, unless given as a MAP,",
        () => return None,
    })
}
