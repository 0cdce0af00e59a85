//! The part of PORTING.md that lists what probing could not see, or could not write as a word.

use super::probed;
use crate::probe::{Allowed, Facts, Findings, InUpdate, Omitted, Resource, abridge};
use crate::status;

/// Such as "9 defaults, 4 replacing arguments, 1 stable value, 2 lists of allowed values".
pub fn census(findings: &Findings) -> String {
    let all = || findings.values().flatten().flat_map(Resource::values);
    let count = |is_it: fn(&Facts) -> bool| all().filter(|facts| is_it(facts)).count();
    format!(
        "{}, {}, {} and {} of allowed values",
        status::count(count(|facts| probed::default_expression(facts).is_some()), "default"),
        status::count(
            count(|facts| !facts.is_nested && facts.always_replaces()),
            "replacing argument"
        ),
        status::count(count(probed::is_stable), "stable value"),
        status::count(count(|facts| probed::validator(facts).is_some()), "list"),
    )
}

pub fn section(findings: &Findings) -> String {
    let mut page = include_str!("templates/probed.md").replace("CENSUS", &census(findings));
    for (name, resource) in findings {
        let body = match resource {
            Ok(resource) => table(resource),
            Err(reason) => format!("Nothing is known of any attribute: {}\n", code(reason)),
        };
        page += &format!("\n### `{name}`\n\n{body}");
    }
    page
}

fn table(resource: &Resource) -> String {
    let mut rows = String::new();
    for (path, facts) in resource {
        let mut remarks = by_hand(facts);
        remarks.extend(replacement(resource, path, facts));
        // Questions that are open for one reason share a row.
        for gaps in facts.gaps().chunk_by(|a, b| a.1 == b.1) {
            let mut questions: Vec<_> = gaps.iter().map(|(question, _)| *question).collect();
            if facts.is_nested && probed::inside(resource, path).next().is_none() {
                questions.push("anything inside");
            }
            remarks.push(format!("Not known: {}. {}", questions.join(", "), code(gaps[0].1)));
        }
        for remark in remarks {
            rows += &format!("| {} | {remark} |\n", code(&path.join(".")));
        }
    }
    if rows.is_empty() {
        return "Every attribute was probed, and nothing is left open.\n".into();
    }
    format!("| Attribute | Left open |\n|---|---|\n{rows}")
}

/// What was seen of the field's values, but takes code or a decision.
fn by_hand(facts: &Facts) -> Vec<String> {
    let mut remarks = Vec::new();
    match &facts.omitted {
        Some(Ok(Omitted::Default(value))) if probed::default_expression(facts).is_none() => {
            remarks.push(format!("Write its default: {}.", code(&value.to_string())));
        }
        Some(Ok(Omitted::Derived { usually, causes })) => {
            let causes = causes.iter().map(|cause| code(&cause.join("."))).collect::<Vec<_>>();
            let causes = if causes.is_empty() { "something else".into() } else { causes.join(", ") };
            remarks.push(format!(
                "Not known: default. It was {} at first, and varies with {causes}: see `default_with`.",
                code(&usually.to_string())
            ));
        }
        Some(Ok(Omitted::Unknown)) if facts.is_block => remarks.push(
            "The original fills in this block when it is omitted, which takes an `optional, computed` \
             attribute."
                .into(),
        ),
        _ => {}
    }
    if let Some(Ok(InUpdate::DependsOn(causes))) = &facts.in_update {
        let causes = causes.iter().map(|cause| code(&cause.join("."))).collect::<Vec<_>>();
        remarks
            .push(format!("It is kept unless {} changes: see `depends_on`.", causes.join(" or ")));
    }
    if let Some(Ok(Allowed::Only { values, .. })) = &facts.allowed
        && probed::validator(facts).is_none()
    {
        let values = values.iter().map(|value| code(&value.to_string())).collect::<Vec<_>>();
        remarks
            .push(format!("Users may write only {}, but its default differs.", values.join(", ")));
    }
    remarks
}

/// Where the words that were written replace in other cases than the original does.
fn replacement(resource: &Resource, path: &[String], facts: &Facts) -> Option<String> {
    let edits = facts.edits.as_ref()?.as_ref().ok()?;
    let follows_words = if probed::replaces(resource, path) || has_replacing_part(resource, path) {
        edits.all_replace()
    } else {
        edits.none_replaces()
    };
    let remedy = if facts.is_nested { "a plan hook" } else { "`replace_if`" };
    let seen = edits.describe(code);
    (!follows_words)
        .then(|| format!("Not known: the rule of replacement. It {seen}: see {remedy}."))
}

/// Whether each new element sets a `replace` field, so that adding or removing one replaces.
fn has_replacing_part(resource: &Resource, path: &[String]) -> bool {
    let children =
        probed::inside(resource, path).filter(|(inner, _)| inner.len() == path.len() + 1);
    let mut always_set =
        children.filter(|(_, facts)| facts.is_required || facts.default_value().is_some());
    always_set
        .any(|(inner, _)| probed::replaces(resource, inner) || has_replacing_part(resource, inner))
}

/// Any text, as a code span that stays in its table cell.
fn code(text: &str) -> String {
    format!("`{}`", abridge(text, 400).replace('`', "'").replace('|', "\\|"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_providers_text_cannot_leave_its_cell() {
        assert_eq!(super::code("a | `b`\n\n# <c>"), r"`a \| 'b' # <c>`");
    }
}
