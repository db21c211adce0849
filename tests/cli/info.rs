use crate::{EXAMPLE, GLIDER, run};

#[test]
fn info_takes_no_steps_unless_asked() {
    let expected = "format: job\nrule: B3/S23\ntopology: walled\nrows: 4\ncols: 4\ngeneration: 0\n\
                    population: 3\nbounding_box: [0, 1, 2, 2]\n";
    assert_eq!(run("info", EXAMPLE).result(), expected);
    let later = run("info -n 2", EXAMPLE).result();
    assert!(later.ends_with("generation: 2\npopulation: 0\nbounding_box: none\n"), "{later}");
}

#[test]
fn json_integers_are_exact() {
    let text = format!("#CXRLE Pos=9007199254740993,-1 Gen=2^128-1\n{GLIDER}");
    let expected = format!(
        "{{\"format\":\"rle\",\"rule\":\"B3/S23\",\"topology\":\"infinite\",\"rows\":null,\"cols\":null,\
         \"generation\":{},\"population\":5,\"bounding_box\":[-1,9007199254740993,1,9007199254740995]}}\n",
        u128::MAX
    );
    assert_eq!(run("info --json", &text).result(), expected);
}

#[test]
fn a_soup_is_described() {
    let expected = "{\"format\":\"soup\",\"rule\":\"B36/S23\",\"topology\":\"torus\",\"rows\":10,\"cols\":20,\
                    \"generation\":0,\"population\":0,\"bounding_box\":null}\n";
    assert_eq!(run("info --json --soup 0 --rule 23/36:T20,10", "").result(), expected);
}
