//! Golly's three notations for a table: lists for birth and survival, `MAP`, and Wolfram's numbers.

use std::collections::BTreeMap;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD_INDIFFERENT};

use super::hensel;
use super::table::{CENTRE, Neighbourhood, Table};

/// A `MAP` has spare bits at its end, which Golly ignores.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD_INDIFFERENT.with_decode_allow_trailing_bits(true));

/// How a rule is written back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Notation {
    Lists(Shape),
    Map(Shape),
    Wolfram(u8),
}

/// Which of the eight neighbours count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Moore,
    /// All but the north-east and the south-west.
    Hexagonal,
    VonNeumann,
}

/// A table and its notation, or what is wrong with the text, to follow the words `the rule "…"`.
pub(super) type Parsed = Result<(Table, Notation), String>;

impl Shape {
    const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    pub fn neighbours(self) -> Neighbourhood {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    fn letter(self) -> &'static str {
        ["", "H", "V"][self as usize]
    }

    fn map_bits(self) -> usize {
        2 << self.neighbours().count_ones()
    }

    /// The characters of its `MAP`, without padding.
    pub fn map_lengths() -> [usize; 3] {
        Self::ALL.map(|shape| shape.map_bits().div_ceil(6))
    }

    /// The place of some cells in a `MAP`: those that count, as a number whose highest bit is the first.
    /// Golly takes the rows of a hexagonal one from the bottom up.
    fn map_index(self, cells: Neighbourhood) -> usize {
        let order =
            if self == Self::Hexagonal { [6, 7, 8, 3, 4, 5, 0, 1, 2] } else { [0, 1, 2, 3, 4, 5, 6, 7, 8] };
        let bits = order.into_iter().filter(|bit| (self.neighbours() | CENTRE) >> bit & 1 == 1);
        bits.fold(0, |index, bit| 2 * index + usize::from(cells >> bit & 1))
    }
}

impl Notation {
    /// As Golly writes it.
    pub fn spell(self, table: &Table) -> String {
        match self {
            Self::Lists(shape) => {
                format!("B{}/S{}{}", list(table, shape, 0), list(table, shape, CENTRE), shape.letter())
            }
            Self::Map(shape) => {
                let mut bytes = vec![0_u8; shape.map_bits() / 8];
                for index in
                    (0..Table::LEN).filter(|&cells| table.contains(cells)).map(|cells| shape.map_index(cells))
                {
                    bytes[index / 8] |= 0x80 >> (index % 8);
                }
                format!("MAP{}", BASE64.encode(bytes))
            }
            Self::Wolfram(number) => format!("W{number}"),
        }
    }
}

/// The counts for one state of the centre, each with the shorter of its two lists of letters.
fn list(table: &Table, shape: Shape, centre: Neighbourhood) -> String {
    let (mut text, mut cells) = (String::new(), centre);
    for count in 0..=shape.neighbours().count_ones() {
        let letters = |wanted: bool| -> String {
            let letters = hensel::letters(count).filter(|_| shape == Shape::Moore);
            letters
                .filter(|letter| table.contains(centre | letter.1) == wanted)
                .map(|letter| letter.0)
                .collect()
        };
        let (present, absent) = (letters(true), letters(false));
        if present.is_empty() || absent.is_empty() {
            text.extend(char::from_digit(count, 10).filter(|_| table.contains(cells)));
        } else if present.len() <= absent.len() + 1 {
            text += &format!("{count}{present}");
        } else {
            text += &format!("{count}-{absent}");
        }
        let rest = shape.neighbours() & !cells;
        cells |= rest & rest.wrapping_neg();
    }
    text
}

/// From the lists for birth and for survival, in lower case.
pub(super) fn from_lists(lists: [&str; 2], shape: Shape) -> Parsed {
    let [birth, survival] = [read_list(lists[0], 'B', shape)?, read_list(lists[1], 'S', shape)?];
    let next =
        |cells| if cells & CENTRE == 0 { birth } else { survival }.contains(cells & shape.neighbours());
    Ok((Table::of(next), Notation::Lists(shape)))
}

/// The neighbourhoods, with a dead centre, that a list names. It starts with a digit, unless it is empty.
fn read_list(mut text: &str, half: char, shape: Shape) -> Result<Table, String> {
    let mut counts: BTreeMap<u32, String> = BTreeMap::new();
    while let Some(count) = text.chars().next().and_then(|digit| digit.to_digit(10)) {
        let most = shape.neighbours().count_ones();
        if count > most {
            return Err(format!("has the count {count}, but a cell has at most {most} neighbours"));
        }
        let letters;
        (letters, text) =
            text[1..].split_at(text[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(text.len() - 1));
        let allowed = hensel::letters(count).filter(|_| shape == Shape::Moore).map(|letter| letter.0);
        let listed = letters.strip_prefix('-').filter(|_| allowed.clone().count() > 0).unwrap_or(letters);
        if let Some((at, wrong)) =
            listed.char_indices().find(|c| !allowed.clone().any(|letter| letter == c.1))
        {
            let before = &letters[..letters.len() - listed.len() + at];
            let allowed = match &allowed.map(String::from).collect::<Vec<_>>()[..] {
                [] => "no letter is allowed".into(),
                [others @ .., last] => format!("the letters allowed are {} and {last}", others.join(", ")),
            };
            return Err(format!("has {wrong:?} after {half}{count}{before}, where {allowed}"));
        }
        let is_plain = |letters: &str| letters.starts_with(char::is_alphabetic);
        let known = counts.entry(count).or_insert_with(|| letters.into());
        if is_plain(known) && is_plain(letters) {
            *known += letters;
        } else if known != letters {
            return Err(format!("has both {half}{count}{known} and {half}{count}{letters}"));
        }
    }
    let mut table = Table::of(|cells| counts.get(&cells.count_ones()).is_some_and(String::is_empty));
    for (&count, letters) in &counts {
        let is_named = |&(letter, _): &(char, _)| letters.contains(letter) != letters.starts_with('-');
        for (_, example) in hensel::letters(count).filter(is_named) {
            hensel::alike(example).for_each(|cells| table.insert_if(cells, true));
        }
    }
    Ok(table)
}

/// From what follows `MAP`.
pub(super) fn from_map(text: &str) -> Parsed {
    let text = text.strip_suffix("==").unwrap_or(text);
    if let Some((at, wrong)) = (1..).zip(text.chars()).find(|c| !STANDARD.as_str().contains(c.1)) {
        return Err(format!(
            "has {wrong:?} at place {at} after MAP, where letters, digits, + and / are allowed"
        ));
    }
    let shape = Shape::ALL.into_iter().zip(Shape::map_lengths()).find(|shape| shape.1 == text.len());
    let Some(((shape, _), bytes)) = shape.zip(BASE64.decode(text).ok()) else {
        let [moore, hexagonal, von_neumann] = Shape::map_lengths();
        return Err(format!(
            "has {} characters after MAP, and needs {moore}, or {hexagonal} if hexagonal, or {von_neumann} if von Neumann",
            text.len()
        ));
    };
    let bit = |index: usize| bytes[index / 8] << (index % 8) & 0x80 != 0;
    Ok((Table::of(|cells| bit(shape.map_index(cells))), Notation::Map(shape)))
}

/// From what follows `W`. Each row is the next generation of the row above, and live cells stay.
pub(super) fn from_wolfram(text: &str) -> Parsed {
    let number = text.parse::<u8>().ok().filter(|number| number.is_multiple_of(2));
    let number = number.ok_or("needs an even number from 0 to 254 after W")?;
    let next = |cells| cells & CENTRE != 0 || number >> (Shape::Moore.map_index(cells) >> 6) & 1 == 1;
    Ok((Table::of(next), Notation::Wolfram(number)))
}
