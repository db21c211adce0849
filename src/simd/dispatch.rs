//! Runs generic code with the vector type and circuit that are chosen at run time.

use super::circuit::{Choice, DayAndNight, HighLife, Life};
use super::lookup::Prices;
use super::{Circuit, Kernel, Simd, Vector};
use crate::{Error, Result, Rule};

/// The vector that needs no test of the processor. A module with `simd128` runs only where that is, and would be a
/// tenth larger with a second set of kernels.
#[cfg(target_feature = "simd128")]
type Plain = super::simd128::Simd128;
#[cfg(not(target_feature = "simd128"))]
type Plain = super::scalar::Scalar;

#[derive(Clone, Copy, Debug)]
enum BackEnd {
    Plain,
    #[cfg(test)]
    WideScalar,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// From the plainest to the best.
const BACK_ENDS: &[(Simd, BackEnd)] = &[
    (Simd::Scalar, BackEnd::Plain),
    #[cfg(target_arch = "x86_64")]
    (Simd::Avx2, BackEnd::Avx2),
    #[cfg(target_arch = "x86_64")]
    (Simd::Avx512, BackEnd::Avx512),
    #[cfg(target_arch = "aarch64")]
    (Simd::Neon, BackEnd::Neon),
    #[cfg(target_feature = "simd128")]
    (Simd::Simd128, BackEnd::Plain),
];

fn available() -> impl DoubleEndedIterator<Item = (Simd, BackEnd)> {
    BACK_ENDS.iter().copied().filter(|entry| entry.0.is_available())
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Platform(BackEnd);

/// A rule's circuit, made once for many runs of a kernel.
#[derive(Clone)]
pub(crate) struct Logic {
    platform: Platform,
    rule: Rule,
    circuit: Choice,
    costs: [f64; 2],
}

impl Platform {
    pub fn best() -> Self {
        Self(available().next_back().map_or(BackEnd::Plain, |entry| entry.1))
    }

    pub fn new(simd: Simd) -> Result<Self> {
        let found = available().rfind(|entry| simd == Simd::Auto || simd == entry.0);
        found.map(|entry| Self(entry.1)).ok_or_else(|| {
            let names: Vec<_> = available().map(|entry| entry.0.to_string()).collect();
            Error::unsupported(format!("this processor lacks {simd}; it has {}", names.join(", ")))
        })
    }

    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        available().map(|entry| entry.1).chain([BackEnd::WideScalar]).map(Self).collect()
    }

    /// The words in a vector.
    pub fn words(self) -> usize {
        struct Words;

        impl Kernel for Words {
            type Output = usize;

            #[inline(always)]
            fn run<V: Vector, C: Circuit>(self, _: &C) -> usize {
                V::WORDS
            }
        }
        self.run_without_rule(Words)
    }

    pub fn with_rule(self, rule: Rule) -> Logic {
        struct LookupPrices;
        impl Kernel for LookupPrices {
            type Output = Prices;

            #[inline(always)]
            fn run<V: Vector, C: Circuit>(self, _: &C) -> Prices {
                V::lookup_prices()
            }
        }
        let circuit = Choice::of(&rule);
        Logic { platform: self, rule, costs: circuit.costs(self.run_without_rule(LookupPrices)), circuit }
    }

    /// For a kernel that ignores its circuit, and so need be compiled for only one.
    #[inline]
    pub fn run_without_rule<K: Kernel>(self, kernel: K) -> K::Output {
        self.run(kernel, &Life)
    }

    #[inline]
    fn run<K: Kernel, C: Circuit>(self, kernel: K, circuit: &C) -> K::Output {
        match self.0 {
            BackEnd::Plain => run_built_in::<Plain, K, C>(kernel, circuit),
            #[cfg(test)]
            BackEnd::WideScalar => run_built_in::<super::scalar::Wide, K, C>(kernel, circuit),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Platform` holds this back end only if the processor has its features.
            BackEnd::Avx2 => unsafe { super::avx2::run(kernel, circuit) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            BackEnd::Avx512 => unsafe { super::avx512::run(kernel, circuit) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            BackEnd::Neon => unsafe { super::neon::run(kernel, circuit) },
        }
    }
}

/// For vectors whose instructions the whole program is built with.
#[inline(never)]
fn run_built_in<V: Vector, K: Kernel, C: Circuit>(kernel: K, circuit: &C) -> K::Output {
    kernel.run::<V, C>(circuit)
}

impl Logic {
    pub fn platform(&self) -> Platform {
        self.platform
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// About how many times as long as Life's the rule's circuit takes.
    pub fn cost(&self) -> f64 {
        self.costs[0]
    }

    /// The same for a visit of a tile, about half of which is the circuit under Life.
    pub fn tile_cost(&self) -> f64 {
        self.costs[1].midpoint(1.0)
    }

    #[inline]
    pub fn run<K: Kernel>(&self, kernel: K) -> K::Output {
        match &self.circuit {
            Choice::Life => self.platform.run(kernel, &Life),
            Choice::HighLife => self.platform.run(kernel, &HighLife),
            Choice::DayAndNight => self.platform.run(kernel, &DayAndNight),
            Choice::AnyRule(circuit) => self.platform.run(kernel, circuit),
            Choice::Program(program) => self.platform.run(kernel, &**program),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every operation on fixed, irregular words; one row of results for each quad.
    struct EveryOperation;

    impl Kernel for EveryOperation {
        type Output = Vec<Vec<[u64; 2]>>;

        #[inline(always)]
        fn run<V: Vector, C: Circuit>(self, _: &C) -> Self::Output {
            let words: Vec<u64> = (1..=24u64).map(|i| i.wrapping_mul(0x9E37_79B9_7F4A_7C15)).collect();
            let (quads, _) = words.as_chunks::<2>();
            let (a, b) = (V::load(&words), V::from_quads([&quads[4], &quads[5], &quads[6], &quads[7]]));
            let mut stored = [0; 8];
            b.store(&mut stored);
            for lane in 0..4 * V::QUADS {
                let mut one_bit = [0; 8];
                one_bit[lane / 2] = 1 << (lane % 2 * 32 + 31 - 2 * lane);
                assert_eq!(V::load(&one_bit).nonzero_lanes(), 1 << lane);
            }
            let rows = [a, b, a.xor(b), a.and(b)];
            for (i, column) in V::transposed(rows).into_iter().enumerate().take(V::QUADS) {
                (0..V::QUADS).for_each(|j| assert_eq!(column.quad(j), rows[j].quad(i)));
            }
            let mut results = vec![a.and(b), a.or(b), a.xor(b), a.and_not(b), V::splat(7), V::load(&stored)];
            results.extend([
                a.low_words(b),
                a.high_words(b),
                a.sign32(),
                V::ternary::<0x6d>(a, b, V::load(&words[16..])),
            ]);
            for count in 1..4 {
                results.extend([
                    a.lanes_up(count),
                    a.lanes_down(count),
                    a.shl32(9 * count),
                    a.shr32(9 * count),
                ]);
                results.extend([a.shl64(21 * count), a.shr64(21 * count)]);
            }
            (0..V::QUADS).map(|index| results.iter().map(|result| result.quad(index)).collect()).collect()
        }
    }

    #[test]
    fn every_back_end_agrees_with_plain_integers() {
        let expected = Platform(BackEnd::WideScalar).run_without_rule(EveryOperation);
        for platform in Platform::all() {
            let found = platform.run_without_rule(EveryOperation);
            assert_eq!(found, expected[..platform.words() / 2], "{platform:?}");
        }
    }
}
