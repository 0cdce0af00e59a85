//! Puts one kind of element in every nesting mode, as attributes and as blocks.

use provider_sdk_testing::Observed;

/// The fields of an [`everywhere`] resource that hold elements. `deep` is a set of blocks that
/// each hold a set, and those named single or lone hold only the last element.
pub const PLACES: [&str; 10] = [
    "list",
    "set",
    "map",
    "single",
    "list_block",
    "set_block",
    "map_block",
    "single_block",
    "lone_block",
    "deep",
];

/// Defines the resource `fake_all`. The closure builds an element from its input.
macro_rules! everywhere {
    ($element:ty, $build:expr) => {
        #[derive(Object)]
        struct Group {
            #[tf(key)]
            label: String,
            items: Set<$element>,
        }

        #[derive(Resource)]
        struct All {
            #[tf(identity)]
            name: String,
            note: Option<String>,
            list: Vec<$element>,
            set: Set<$element>,
            map: std::collections::BTreeMap<String, $element>,
            single: $element,
            #[tf(block)]
            list_block: Vec<$element>,
            #[tf(block)]
            set_block: Set<$element>,
            #[tf(block)]
            map_block: std::collections::BTreeMap<String, $element>,
            #[tf(block)]
            single_block: Option<$element>,
            #[tf(block, max_items = 1)]
            lone_block: $element,
            #[tf(block)]
            deep: Set<Group>,
        }

        stored!(All, |api, req| {
            let build: fn(&Api, <$element as provider_sdk::Model>::Input) -> $element = $build;
            let (input, one) = (req.input, |element| build(api, element));
            let group = |group: GroupInput| Group {
                label: group.label,
                items: group.items.into_iter().map(one).collect(),
            };
            All {
                name: input.name,
                note: input.note,
                list: input.list.into_iter().map(one).collect(),
                set: input.set.into_iter().map(one).collect(),
                map: input.map.into_iter().map(|(key, element)| (key, one(element))).collect(),
                single: one(input.single),
                list_block: input.list_block.into_iter().map(one).collect(),
                set_block: input.set_block.into_iter().map(one).collect(),
                map_block: input.map_block.into_iter().map(|(key, e)| (key, one(e))).collect(),
                single_block: input.single_block.map(one),
                lone_block: one(input.lone_block),
                deep: input.deep.into_iter().map(group).collect(),
            }
        });

        fn workspace(api: &Api) -> Workspace {
            Workspace::new(api.server().resource::<All>())
        }
    };
}
pub(super) use everywhere;

/// An element's name, and its other lines.
pub type Element<'a> = (&'a str, &'a str);

/// `fake_all.NAME`, with the same elements in every place.
pub fn all(name: &str, extra: &str, elements: &[Element]) -> String {
    all_with(name, extra, |_| elements)
}

/// The same, with elements that depend on the place.
pub fn all_with<'a>(
    name: &str,
    extra: &str,
    elements: impl Fn(&str) -> &'a [Element<'a>],
) -> String {
    let places = PLACES.map(|place| {
        let objects = elements(place).iter();
        let objects: Vec<_> = objects
            .map(|(name, lines)| (name, format!("{{;name = \"{name}\";{lines};}}")))
            .collect();
        let each = |write: &dyn Fn(&str, &str) -> String| {
            objects.iter().map(|(name, object)| write(name, object)).collect::<String>()
        };
        let (list, last) = (each(&|_, object| format!("{object},")), &objects.last().unwrap().1);
        match place {
            "list" | "set" => format!("{place} = [{list}]"),
            "map" => format!("map = {{{}}}", each(&|name, object| format!("{name} = {object},"))),
            "single" => format!("single = {last}"),
            "list_block" | "set_block" => each(&|_, object| format!("{place} {object};")),
            "map_block" => each(&|name, object| format!("map_block {name} {object};")),
            "deep" => format!("deep {{;label = \"g\";items = [{list}];}}"),
            _ => format!("{place} {last}"),
        }
    });
    super::api::block("all", name, &format!("{extra};{}", places.join(";")))
}

/// The element called `name`, in each place that holds it.
#[track_caller]
pub fn find(resource: &Observed, name: &str) -> Vec<(&'static str, Observed)> {
    let in_place = |place: &'static str| {
        let candidates = match place {
            "single" | "single_block" => vec![resource.get(place)],
            "map" | "map_block" => vec![resource.get(&format!("{place}[\"{name}\"]"))],
            "deep" => resource.get(place).elements()[0].get("items").elements(),
            _ => resource.get(place).elements(),
        };
        candidates.into_iter().find(|element| element.get("name") == name).map(|e| (place, e))
    };
    let found: Vec<_> = PLACES.into_iter().filter_map(in_place).collect();
    assert!(matches!(found.len(), 7 | 10), "`{name}` is missing somewhere in {resource}");
    found
}
