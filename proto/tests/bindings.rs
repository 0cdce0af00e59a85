//! The checked-in bindings are what the .proto files generate.

use std::path::Path;
use std::{env, fs};

const PACKAGES: [&str; 3] = ["plugin", "tfplugin5", "tfplugin6"];

#[test]
fn bindings_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let sources = PACKAGES.map(|package| format!("{package}.proto"));
    let descriptors = protox::compile(sources, [root.join("protos")]).unwrap();
    let out = tempfile::tempdir().unwrap();
    prost_build::Config::new()
        .out_dir(out.path())
        .bytes(["."])
        // Sorted, so that a schema always encodes to the same bytes.
        .btree_map([
            ".tfplugin5",
            ".tfplugin6.GetFunctions",
            ".tfplugin6.GetProviderSchema",
            ".tfplugin6.GetResourceIdentitySchemas",
        ])
        .compile_fds(descriptors)
        .unwrap();

    for file in PACKAGES.map(|package| format!("{package}.rs")) {
        let fresh = fs::read_to_string(out.path().join(&file)).unwrap();
        let path = root.join("src/generated").join(&file);
        if env::var_os("UPDATE_BINDINGS").is_some() {
            fs::write(&path, &fresh).unwrap();
        }
        assert!(
            fs::read_to_string(&path).unwrap().lines().eq(fresh.lines()),
            "{file} is stale: run `UPDATE_BINDINGS=1 cargo test -p provider-sdk-proto`"
        );
    }
}
