//! The 3×3 neighbourhood, and sets of its 512 states.

use crate::geometry::{Point, Symmetry};

/// The live cells on and around a place. Bit `n` is the cell at `OFFSETS[n]`.
pub(crate) type Neighbourhood = u16;

/// In reading order.
pub(crate) const OFFSETS: [Point; 9] =
    [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 0], [0, 1], [1, -1], [1, 0], [1, 1]];
pub(crate) const CENTRE: Neighbourhood = 1 << 4;

/// `is_alive` is asked about each offset from the centre.
pub(crate) fn neighbourhood(mut is_alive: impl FnMut(Point) -> bool) -> Neighbourhood {
    OFFSETS.into_iter().enumerate().map(|(bit, offset)| Neighbourhood::from(is_alive(offset)) << bit).sum()
}

/// A set of neighbourhoods, a bit each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub const EMPTY: Self = Self([0; 8]);
    pub const LEN: Neighbourhood = 512;

    pub fn of(mut is_member: impl FnMut(Neighbourhood) -> bool) -> Self {
        let mut table = Self::EMPTY;
        (0..Self::LEN).for_each(|cells| table.insert_if(cells, is_member(cells)));
        table
    }

    /// Neighbourhood `n` is bit `n % 64` of word `n / 64`.
    pub fn words(self) -> [u64; 8] {
        self.0
    }

    #[inline]
    pub const fn contains(&self, cells: Neighbourhood) -> bool {
        self.0[cells as usize / 64 % 8] >> (cells % 64) & 1 == 1
    }

    pub const fn insert_if(&mut self, cells: Neighbourhood, is_member: bool) {
        self.0[cells as usize / 64] |= (is_member as u64) << (cells % 64);
    }

    /// With every neighbourhood that has the live cells of a member, and more.
    pub fn with_supersets(mut self) -> Self {
        for bit in 0..6 {
            let lacking = u64::MAX / ((1 << (1 << bit)) + 1);
            self.0 = self.0.map(|word| word | (word & lacking) << (1 << bit));
        }
        for (word, bit) in (0..3).flat_map(|bit| (0..8).map(move |word| (word, bit))) {
            self.0[word | 1 << bit] |= self.0[word];
        }
        self
    }

    pub fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        let turned = turning(symmetry);
        (0..Self::LEN).all(|cells| self.contains(cells) == self.contains(turned(cells)))
    }
}

/// What a symmetry makes of each neighbourhood.
pub(super) fn turning(symmetry: Symmetry) -> impl Fn(Neighbourhood) -> Neighbourhood {
    let places = OFFSETS.map(|offset| symmetry.of_point(offset)).map(|[row, col]| (3 * row + col + 4) as u8);
    move |cells| (0..).zip(places).map(|(bit, place)| (cells >> bit & 1) << place).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn supersets_have_all_the_cells_of_a_member() {
        let members = [0b1_0000_0110, 0b0_0110_1001, 0b0_1001_0000];
        let expected = Table::of(|cells| members.iter().any(|member| cells & member == *member));
        assert!(Table::of(|cells| members.contains(&cells)).with_supersets() == expected);
    }

    #[test]
    fn a_table_has_only_its_own_symmetries() {
        let count = |offsets: &[Point]| {
            let mut table = Table::EMPTY;
            table.insert_if(neighbourhood(|offset| offsets.contains(&offset)), true);
            Symmetry::all().filter(|&symmetry| table.has_symmetry(symmetry)).count()
        };
        assert_eq!(
            [&[[0, 0]][..], &[[-1, 0], [1, 0]], &[[1, 1]], &[[1, 1], [0, 1]]].map(count),
            [8, 4, 2, 1]
        );
    }
}
