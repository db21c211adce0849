//! The scale and the ticks of one axis. Values are whole numbers, and stay exact however large.

/// On a logarithmic axis, zero is drawn this many decades below one.
const ZERO_DECADES: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Axis {
    low: u128,
    high: u128,
    is_logarithmic: bool,
}

impl Axis {
    /// Is linear all the same if it spans less than a decade.
    pub fn new(low: u128, high: u128, is_logarithmic: bool) -> Self {
        let high = high.max(low.saturating_add(1));
        Self { low: low.min(high - 1), high, is_logarithmic: is_logarithmic && high / 10 >= low.max(1) }
    }

    /// Reaches from zero or a power of ten to a round number, and holds these values.
    pub fn around(least: u128, most: u128, is_logarithmic: bool, most_ticks: u128) -> Self {
        if !is_logarithmic {
            let step = Self::new(0, most, false).step(most_ticks);
            return Self::new(0, most.checked_next_multiple_of(step).unwrap_or(most), false);
        }
        let decade = |value: u128| value.checked_ilog10().map_or(0, |power| 10u128.pow(power));
        Self::new(decade(least), decade(most).max(1).saturating_mul(10), true)
    }

    pub fn is_logarithmic(self) -> bool {
        self.is_logarithmic
    }

    /// From 0 to 1.
    pub fn place(self, value: u128) -> f64 {
        if !self.is_logarithmic {
            return (value - self.low) as f64 / (self.high - self.low) as f64;
        }
        // The system's logarithm would make every run of the command load one more library.
        let [low, value, high] =
            [self.low, value, self.high].map(|value| libm::log10(value as f64).max(-ZERO_DECADES));
        (value - low) / (high - low)
    }

    /// The least of 1, 2, 5, 10, 20… that gives at most so many intervals.
    fn step(self, most: u128) -> u128 {
        round_up((self.high - self.low).div_ceil(most))
    }

    /// Round values, with at most `most` intervals between them.
    pub fn ticks(self, most: u128) -> Vec<u128> {
        let is_shown = |value: &u128| (self.low..=self.high).contains(value);
        if !self.is_logarithmic {
            let step = self.step(most);
            let first = self.low.checked_next_multiple_of(step);
            return std::iter::successors(first, |tick| tick.checked_add(step))
                .take_while(is_shown)
                .collect();
        }
        let decades = u128::from(self.high.ilog10() - self.low.max(1).ilog10());
        let stride = round_up(decades.div_ceil(most)) as usize;
        let powers = (0..=self.high.ilog10()).step_by(stride).map(|power| 10u128.pow(power));
        // Where decades are narrow, there is no room for zero beside one.
        (decades <= most / 2).then_some(0).into_iter().chain(powers).filter(is_shown).collect()
    }
}

fn round_up(least: u128) -> u128 {
    let decade = 10u128.pow(least.max(1).ilog10());
    [1, 2, 5, 10]
        .map(|digit| decade.saturating_mul(digit))
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(least)
}

/// `25000`, `2.5×10⁷` or `10¹²`, without rounding. Only values above `plain` are written with a power.
pub fn label(value: u128, plain: u128) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    if value <= plain || digits.len() + 3 > text.len() {
        return text;
    }
    let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
    let power: String = (text.len() - 1).to_string().bytes().filter_map(raised).collect();
    match digits.split_at(1) {
        ("1", "") => format!("10{power}"),
        (first, "") => format!("{first}×10{power}"),
        (first, rest) => format!("{first}.{rest}×10{power}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks(8).iter().map(|&tick| label(tick, 99_999)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_exact() {
        assert_eq!(labels(Axis::new(0, 1103, false)), "0 200 400 600 800 1000");
        assert_eq!(labels(Axis::new(0, 0, false)), "0 1");
        assert_eq!(labels(Axis::new(0, 15_000_000, false)).split(' ').nth(6), Some("1.2×10⁷"));
        assert_eq!(
            labels(Axis::new(1 << 60, (1 << 60) + 1, true)),
            "1152921504606846976 1152921504606846977"
        );
        assert_eq!(labels(Axis::new(0, 1024, true)), "0 1 10 100 1000");
        assert_eq!(labels(Axis::new(0, u128::MAX, true)), "1 10⁵ 10¹⁰ 10¹⁵ 10²⁰ 10²⁵ 10³⁰ 10³⁵");
        assert_eq!(labels(Axis::around(5, 319, false, 8)), "0 50 100 150 200 250 300 350");
        assert_eq!(labels(Axis::around(36, 2500, true, 8)), "10 100 1000 10000");
        assert_eq!(Axis::new(u128::MAX, u128::MAX, false).place(u128::MAX), 1.0);
    }
}
