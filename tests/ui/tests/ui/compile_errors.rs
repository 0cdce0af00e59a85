//! Each file in `cases/` must fail `cargo check` with the text beside it. After a change of
//! wording, run this with `TRYBUILD=overwrite` and review the difference.

use std::fs;

#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}

/// A case marks each guilty line with `//~`. This keeps an overwrite from accepting a second error
/// for one mistake, an error in the wrong place, or text that differs between machines.
#[test]
fn each_mistake_has_one_error_at_its_own_line() {
    for entry in fs::read_dir("cases").unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension != "rs") {
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let expected = fs::read_to_string(path.with_extension("stderr")).unwrap();
        let marked = (1..).zip(source.lines()).flat_map(|(n, l)| l.matches("//~").map(move |_| n));
        let mut reported: Vec<usize> = format!("\n{expected}")
            .split("\nerror")
            .skip(1)
            .map(|error| error.split_once(".rs:").unwrap().1.split(':').next().unwrap())
            .map(|line| line.parse().unwrap())
            .collect();
        reported.sort_unstable();
        assert_eq!(reported, marked.collect::<Vec<_>>(), "{}", path.display());
        assert!(!expected.contains("$RUST"), "{} quotes std's source", path.display());
    }
}
