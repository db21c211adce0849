//! The period of a population that may also rise evenly. It is only a hint.

/// Shorter tails repeat by chance.
const MIN_TAIL: usize = 32;
/// The tail that repeats must be at least one part in so many of the series.
const MAX_PARTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::analysis) struct Rhythm {
    pub samples: usize,
    /// What is gained in so many samples.
    pub gain: i128,
}

/// That of the longest tail of these differences that holds two periods.
pub(in crate::analysis) fn rhythm(differences: &[i64]) -> Option<Rhythm> {
    let (len, back) = (differences.len(), |index: usize| differences[differences.len() - 1 - index]);
    // Knuth, Morris and Pratt's borders, of the series read backwards. A tail less its border is its least period.
    let (mut borders, mut best) = (vec![0; len + 1], None);
    for tail in 2..=len {
        let mut border = borders[tail - 1];
        while border > 0 && back(border) != back(tail - 1) {
            border = borders[border];
        }
        borders[tail] = border + usize::from(back(border) == back(tail - 1));
        if 2 * borders[tail] >= tail && tail >= MIN_TAIL.max(len / MAX_PARTS) {
            best = Some(tail - borders[tail]);
        }
    }
    best.map(|samples| Rhythm { samples, gain: (0..samples).map(|index| i128::from(back(index))).sum() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_tail_decides() {
        let found = |series: Vec<i64>| rhythm(&series).map(|rhythm| (rhythm.samples, rhythm.gain));
        let lull = [vec![7, -2], vec![0; 48]].concat();
        assert_eq!(found([(0..100).collect(), lull.repeat(2)].concat()), Some((50, 5)));
        assert_eq!(found(lull), Some((1, 0)));
        assert_eq!(found([(0..100).collect(), [1, -1].repeat(20)].concat()), None);
    }
}
