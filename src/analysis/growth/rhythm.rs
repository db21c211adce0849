//! The period of a population that may also rise evenly. It is only a hint.

/// Fewer counts fit a period by chance.
const MIN_CHECKED: usize = 32;
/// The counts that fit must be at least one part in so many of them all.
const MAX_PARTS: usize = 3;

/// The fewest samples in which the latest counts gain what they did in as many before. The gain itself may depend on the
/// phase, as where pulsars are left behind.
pub(in crate::analysis) fn rhythm(counts: &[u64]) -> Option<usize> {
    let mut suspect = 0;
    (1..=counts.len().saturating_sub(MIN_CHECKED) / 2).find(|&period| {
        let checked = MIN_CHECKED.max(period / 2).max((counts.len() / MAX_PARTS).saturating_sub(2 * period));
        let mut ends = (counts.len() - checked).max(2 * period)..counts.len();
        let is_off = |&end: &usize| counts[end] + counts[end - 2 * period] != 2 * counts[end - period];
        // What has spoilt one period is likely to spoil the next.
        let misfit =
            Some(suspect).filter(|end| ends.contains(end) && is_off(end)).or_else(|| ends.find(is_off));
        suspect = misfit.unwrap_or(0);
        misfit.is_none()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_is_found_after_any_start() {
        let after_noise =
            |counts: Vec<u64>| rhythm(&[Vec::from_iter((0..100).map(|time| time * time)), counts].concat());
        assert_eq!(after_noise(vec![7; 60]), Some(1));
        assert_eq!(
            after_noise((0..200).map(|time| time / 50 * 5 + u64::from(time % 50 == 3)).collect()),
            Some(50)
        );
        assert_eq!(
            after_noise((0..200).map(|time| time / 6 * [48, 56, 72][time as usize % 3]).collect()),
            Some(6)
        );
        assert_eq!(after_noise(vec![7; 20]), None);
    }
}
