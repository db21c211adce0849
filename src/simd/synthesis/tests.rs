use super::*;
use crate::Rule;
use crate::simd::program::Program;

fn table(rule: &str) -> Table {
    rule.parse::<Rule>().unwrap().table()
}

/// Deriving a circuit checks it on every neighbourhood.
#[test]
fn every_kind_of_table_gets_a_circuit() {
    let rng = &mut Rng::with_seed(0);
    let mut tables = vec![Table::EMPTY, Table::of(|_| true), Table::of(|cells| cells.count_ones() % 2 == 1)];
    for cell in 0..9 {
        tables.extend([0, 1].map(|state| Table::of(|cells| cells >> cell & 1 == state)));
    }
    for _ in 0..150 {
        let (share, looked_at) = (rng.u8(1..), rng.u16(..) | rng.u16(..) | rng.u16(..));
        let random = Table::of(|_| rng.u8(..) < share);
        tables.push(Table::of(|cells| random.contains(cells & looked_at)));
    }
    for table in tables {
        assert!((1..100).contains(&Program::of(table).formula().gates.len()));
    }
}

#[test]
fn rules_that_nearly_count_get_few_gates() {
    for (rule, most) in [("B2/S34H", 3), ("B13/S012V", 3), ("W110", 3), ("B2-a/S12", 11), ("B3/S2-i34q", 13)]
    {
        let gates = Formula::of(table(rule)).gates.len();
        assert!(gates <= most, "{rule} has {gates} gates");
    }
}
