//! The tutorial's page shows only code that is compiled here.

const PAGE: &str = include_str!("../../../../docs/tutorial.md");
const SOURCES: [&str; 3] = [
    include_str!("../../src/lib.rs"),
    include_str!("../../src/firewall.rs"),
    include_str!("main.rs"),
];

#[test]
fn each_rust_example_is_a_verbatim_excerpt() {
    let fences = PAGE.split("```").skip(1).step_by(2);
    let examples: Vec<_> = fences.filter_map(|fence| fence.strip_prefix("rust")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let is_excerpt = SOURCES.iter().any(|source| source.contains(example));
        assert!(is_excerpt, "docs/tutorial.md shows code that the crate lacks:{example}");
    }
}
