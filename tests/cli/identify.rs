//! `lifewarp identify`.

use super::{GLIDER, run};

const GUN: &str = include_str!("../../examples/gun.rle");

#[test]
fn json_has_every_field() {
    assert_eq!(
        run("identify --json", GLIDER).result(),
        r#"{"kind":"spaceship","from":0,"period":4,"displacement":[1,1],"speed":"c/4 diagonal","apgcode":"xq4_153","name":"glider","population":[5,5],"heat":4.0,"volatility":1.0,"emits":null,"census":{"xq4_153":1},"bound":null}"#.to_owned() + "\n"
    );
}

#[test]
fn text_has_the_fields_that_apply() {
    assert_eq!(
        run("identify", GUN).result(),
        "kind: gun\nfrom: generation 0\nperiod: 30\nemits:\n  1 xq4_153 (glider)\n"
    );
    assert_eq!(
        run("identify -n 9", "b2o$2o$bo!").result(),
        "kind: unknown\nbound: generation 9; a larger -n looks further\n"
    );
    assert!(run("identify --rule B2/S", GUN).result().ends_with("it had grown too large to follow\n"));
}
