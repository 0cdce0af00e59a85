//! What the author is told about the port.

use std::collections::BTreeMap;

use super::model::{Concept, Item, Provider};

/// Such as "2 resources, 1 data source".
pub fn census(provider: &Provider) -> String {
    let mut counts: BTreeMap<Concept, usize> = BTreeMap::new();
    provider.items.iter().for_each(|item| *counts.entry(item.concept).or_default() += 1);
    let phrase = |(concept, count): (Concept, usize)| {
        format!("{count} {}{}", concept.noun(), if count == 1 { "" } else { "s" })
    };
    match counts.is_empty() {
        true => "only its configuration".into(),
        false => counts.into_iter().map(phrase).collect::<Vec<_>>().join(", "),
    }
}

/// PORTING.md. The only text from the schema in it is type names, which have no markup.
pub fn page(provider: &Provider) -> String {
    let row = |item: &Item| {
        let identity = item.identity.as_ref().map_or(0, |identity| identity.version);
        (item.concept == Concept::Resource && item.version + identity > 0)
            .then(|| format!("| `{}` | {} | {identity} |\n", item.name, item.version))
    };
    let rows: String = provider.items.iter().filter_map(row).collect();
    let mut page = include_str!("templates/PORTING.md").to_owned();
    if !rows.is_empty() {
        page += "\n## Upgrades\n\nWhat an older version of these resources stored is refused until \
                 `upgrades` and\n`identity_upgrades` have a step from that version.\n\n\
                 | Resource | Version | Identity version |\n|---|---|---|\n";
        page += &rows;
    }
    page
}
