//! `cargo provider docs`.

use std::fs;

use provider_sdk_testing::Workspace;

use crate::shop;
use crate::support::{Outcome, Scratch, tool, utf16};

fn project() -> Scratch {
    let project = Scratch::with_package();
    project.now(shop::full());
    project
}

#[test]
fn every_concept_gets_its_page() {
    let project = project();
    for (path, text) in [
        ("provider/provider.tf", "provider \"shop\" {}"),
        ("resources/shop_item/resource.tf", "# first"),
        ("resources/shop_item/resource-more.tf", "# ``` {{ name }}"),
        ("data-sources/shop_stock/data-source.tf", "# stock"),
        ("ephemeral-resources/shop_key/ephemeral-resource.tf", "# key"),
        ("list-resources/shop_item/list-resource.tfquery.hcl", "# list"),
        ("actions/shop_restock/action.tf", "# restock"),
        ("functions/total/function.tf", "# total"),
    ] {
        project.write(&format!("examples/{path}"), utf16(text));
    }
    let outcome = project.run(&["docs"]).exits(0).says("7 pages");
    let written = outcome.lines("       Wrote docs/").into_iter();
    let pages: String = written
        .map(|page| format!("==> {page}\n{}", project.read(&format!("docs/{page}"))))
        .collect();
    assert!(pages == include_str!("shop_pages.txt"), "the pages are now:\n{pages}");
}

#[test]
fn a_doc_comment_reaches_its_page_as_it_was_written() {
    use provider_sdk::prelude::*;

    #[derive(Object)]
    struct Limit {
        /// The most requests.
        #[tf(validate(range(1..)))]
        count: u32,
    }

    /**
     * A queue, like [`Limit`] or [a list](std::vec::Vec).
     *
     * Its second
     * paragraph.
     */
    #[derive(Resource)]
    struct A {
        #[tf(object_type)]
        limit: Limit,
        grid: Vec<Vec<Limit>>,
        #[doc = "     route = <name>"]
        #[doc = ""]
        #[doc = " Not <code>."]
        route: String,
    }
    shop::never_managed!(A,);

    #[function]
    fn double(limit: Limit) -> Limit {
        Limit { count: limit.count * 2 }
    }

    let project = Scratch::with_package();
    project.now(shop::empty().resource::<A>().function::<double>());
    project.run(&["docs"]).exits(0);
    let argument = "- `count` (Number) The most requests. Must be at least 1.\n";
    let page = project.read("docs/resources/a.md");
    assert_eq!(page.matches(argument).count(), 2, "{page}");
    for text in [
        "\n\nA queue, like `Limit` or a list.\n\nIts second paragraph.\n\n",
        "- `route` (String)\n\n      route = <name>\n\n  Not \\<code>.\n",
    ] {
        assert!(page.contains(text), "{text} is not in:\n{page}");
    }
    assert!(!page.contains("[`Limit`]"), "{page}");
    let page = project.read("docs/functions/double.md");
    assert!(page.contains(argument), "{page}");
    assert!(page.contains("- `count` (Number) The most requests.\n"), "{page}");
}

#[test]
fn a_resources_rules_stay_off_the_pages_of_data_sources() {
    use provider_sdk::prelude::*;

    /// Where it is.
    #[derive(Object)]
    struct Place {
        /// The zone.
        #[tf(replace, default = "north", validate(length(1..)))]
        zone: String,
    }

    #[derive(Resource)]
    struct A {
        /// The name.
        #[tf(identity)]
        name: String,
        /// The seed.
        #[tf(optional, create_only)]
        seed: String,
        place: Place,
        #[tf(block)]
        spare: Vec<Place>,
    }
    shop::never_managed!(A,);

    #[derive(DataSource)]
    struct Many {
        #[tf(computed)]
        all: Vec<A>,
        #[tf(computed, object_type)]
        plain: Vec<A>,
    }

    #[derive(DataSource)]
    struct Flat {
        #[tf(flatten, computed)]
        one: A,
    }

    #[derive(DataSource)]
    struct Near {
        place: Place,
    }

    struct Unread;
    impl<D: DataSource> provider_sdk::DataSourceHandler<D> for Unread {
        type Client = ();

        async fn read(&self, _: &(), _: Fetch<D>) -> Result<D> {
            unreachable!()
        }
    }

    let project = Scratch::with_package();
    let server = shop::empty().resource::<A>().data_source_of::<A>();
    let server = server.data_source_with::<Many>(Unread).data_source_with::<Flat>(Unread);
    project.now(server.data_source_with::<Near>(Unread));
    project.run(&["docs"]).exits(0);

    let argument = "The zone. Must have at least 1 character. Defaults to `\"north\"`.";
    let page = project.read("docs/resources/a.md");
    assert_eq!(page.matches(&format!("{argument} A change replaces")).count(), 2, "{page}");
    let page = project.read("docs/data-sources/near.md");
    assert!(page.contains(&format!("{argument}\n")), "{page}");
    for name in ["a", "many", "flat"] {
        let page = project.read(&format!("docs/data-sources/{name}.md"));
        for text in ["The name.\n", "The seed.\n", "The zone.\n", "Where it is.\n"] {
            assert!(page.contains(text), "{text} is not in:\n{page}");
        }
        for text in ["replaces", "Defaults", "Must", "Omitting", "creation"] {
            assert!(!page.contains(text), "{text} is in:\n{page}");
        }
    }
}

#[test]
fn a_page_says_what_the_api_does_with_a_field_at_any_depth() {
    use provider_sdk::prelude::*;

    #[derive(Object)]
    struct Login {
        #[tf(key)]
        user: String,
        #[tf(unreturned)]
        password: String,
    }

    #[derive(Resource)]
    struct A {
        #[tf(identity, default_from = |(): &()| String::new())]
        region: String,
        #[tf(object_type, unordered)]
        logins: Vec<Login>,
    }
    shop::never_managed!(A,);

    let project = Scratch::with_package();
    project.now(shop::empty().resource::<A>());
    project.run(&["docs"]).exits(0);
    let page = project.read("docs/resources/a.md");
    for text in [
        "`region` (String) Its default follows the provider's configuration.",
        "`region` (String) Optional. Its default follows the provider's configuration.",
        "The order of its elements has no meaning.",
        "`password` (String) The API does not return it",
    ] {
        assert!(page.contains(text), "{text} is not in:\n{page}");
    }
}

#[test]
fn terraform_reads_the_generated_import_blocks() {
    let project = project();
    project.run(&["docs"]).exits(0);
    let page = project.read("docs/resources/item.md");
    let blocks = page.split("```terraform\n").skip(1).flat_map(|rest| rest.split("```").next());
    let blocks: Vec<_> = blocks.collect();
    assert_eq!(blocks.len(), 2);
    let mut tf = Workspace::new(shop::full());
    for block in blocks {
        tf.config(format!("{block}resource shop_item example {{\n code = 1\n part {{}}\n}}"));
        tf.validate();
    }
}

#[test]
fn check_finds_missing_stale_and_leftover_pages_and_writes_nothing() {
    let project = project();
    project.run(&["docs", "--check"]).exits(1).says("docs/index.md is missing");
    assert!(!project.path("docs").exists());
    project.run(&["docs"]).exits(0);

    // As git checks it out on Windows.
    project.write("docs/index.md", project.read("docs/index.md").replace('\n', "\r\n"));
    project.run(&["docs", "--check"]).exits(0);

    project.write("examples/provider/provider.tf", "# new");
    project.now(shop::empty());
    let outcome = project.run(&["docs", "--check"]).exits(1).says("docs/index.md is stale");
    outcome.says("docs/resources/item.md describes what the provider no longer has");

    project.run(&["docs"]).exits(0);
    assert!(!project.path("docs/resources/item.md").exists());
    project.run(&["docs", "--check"]).exits(0);
}

#[test]
fn hand_written_pages_and_templates_survive() {
    let project = project();
    let by_hand = ["docs/guides/start.md", "docs/actions/restock.md", "docs/resources/old.md"];
    by_hand.iter().for_each(|page| project.write(page, "mine"));
    project.write("examples/resources/shop_item/import.sh", "terraform import shop_item.a 7");
    project.write("examples/a.tf", "# a");
    project.write("templates/resources/item.md", "---\nsubcategory: Goods\n---\n{{import}}");
    project.write("templates/data-sources.md", r"{{ name }} \{{ name }} ${{ secrets.A }}");
    project.write("templates/guides/more.md", "# More\n\n{{ file \"examples/a.tf\" }}\n");

    project.run(&["docs"]).exits(0).says("docs/actions/restock.md is written by hand");
    by_hand.iter().for_each(|page| assert_eq!(project.read(page), "mine"));
    let item = project.read("docs/resources/item.md");
    assert!(item.contains("\nsubcategory: Goods\n---\n\n## Import\n"), "{item}");
    assert!(item.ends_with("```shell\nterraform import shop_item.a 7\n```\n"), "{item}");
    let stock = project.read("docs/data-sources/stock.md");
    assert!(stock.ends_with("\nshop_stock {{ name }} ${{ secrets.A }}\n"), "{stock}");
    let guide = project.read("docs/guides/more.md");
    assert!(guide.ends_with("page_title: \"More\"\n---\n\n# More\n\n```terraform\n# a\n```\n"));
    project.run(&["docs", "--check"]).exits(0);
}

#[test]
fn a_mistake_is_named_and_nothing_is_written() {
    let project = project();
    for (template, problem) in
        [("{{ shema }}", "`{{ shema }}` is none of"), ("{{ file \"../a\" }}", "not a path below")]
    {
        project.write("templates/index.md", template);
        project.run(&["docs"]).exits(101).says("templates/index.md").says(problem);
    }
    fs::remove_dir_all(project.path("templates")).unwrap();
    project.write("now.json", project.read("now.json").replace("shop_key", "shop_../../key"));
    project.run(&["docs"]).exits(101).says("cannot name a page");
    assert!(!project.path("docs").exists());
}

#[test]
fn in_a_workspace_the_provider_is_named_or_the_one_here() {
    let workspace = Scratch::new();
    workspace.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"a\", \"b\", \"c\"]");
    workspace.add_package("a", "terraform-provider-a");
    workspace.add_package("b", "terraform-provider-b");
    workspace.add_package("c", "helper");
    workspace.now(shop::empty());

    workspace.run(&["docs"]).exits(101).says("`-p`: terraform-provider-a, terraform-provider-b\n");
    workspace.run(&["docs", "-p", "a"]).exits(0);
    assert!(workspace.path("a/docs/index.md").exists() && !workspace.path("b/docs").exists());
    let args = ["docs", "--quiet", "--prebuilt", "../../now.json"];
    assert_eq!(Outcome::of(&mut tool(&workspace.path("b/src"), &args)).exits(0).text, "");
    assert!(workspace.path("b/docs/index.md").exists());
}

#[test]
fn line_ends_of_windows_make_no_page_stale() {
    let project = project();
    project.run(&["docs"]).exits(0);
    let page = "docs/resources/item.md";
    project.write(page, project.read(page).replace('\n', "\r\n"));
    project.write("now.json", project.read("now.json").replace("\\n", "\\r\\n"));
    project.run(&["docs", "--check"]).exits(0);
}
