#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifewarp_fuzz::check(Some(lifewarp::Format::Board), bytes));
