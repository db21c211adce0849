use super::*;
use crate::Rule;

#[test]
fn show() {
    let mut rng = Rng::with_seed(1);
    let mut rules: Vec<Table> = [
        "B3/S23",
        "B2-a/S12",
        "B37/S2-i34q",
        "B2ce3aiy4ekw5-cn/S1c2-k3-ay4ar6n",
        "B2/S34H",
        "B13/S012V",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAQ",
        "B3/S2-i34q",
        "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
        "B2cek3i_S12cei",
        "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai",
        "B3-ej6e/S234i",
    ]
    .map(|r| r.parse::<Rule>().unwrap().table())
    .into();
    rules.extend((0..3).map(|_| Table::of(|_| rng.bool())));
    for table in rules {
        let t = std::time::Instant::now();
        let mut c = build::candidates(&Network::new([true; 8]), Truth(table.words()), &mut rng);
        print!("{:?} {:?} ", t.elapsed(), c.iter().map(|n| n.order.len()).collect::<Vec<_>>());
        for m in [2, 12, 100, 1000] {
            c.iter_mut().for_each(|n| shorten::walk(n, m, &mut rng));
            print!("{:?} ", c.iter().map(|n| n.order.len()).collect::<Vec<_>>());
        }
        let t = std::time::Instant::now();
        let f = Formula::of(table);
        println!("=> {} {:?}", f.gates.len(), t.elapsed());
    }
}
