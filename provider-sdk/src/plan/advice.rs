//! Says how an answer differs from the plan, and which word would allow that.

use super::compare::{Scope, equivalent_field, is_zero};
use super::counterparts::shared_elements;
use super::result::{Difference, Owner, Values, is_reordered};
use crate::schema::tables::Words;
use crate::schema::{Contents, Kind, Shape, listing};
use crate::value::Value;

/// The longest value that a message quotes. None is cut short, since half a secret would slip past
/// the masking of diagnostics.
const LONGEST_QUOTE: usize = 500;

/// How many added or missing elements a message quotes.
const MOST_ELEMENTS: usize = 5;

pub(super) fn explain(difference: &Difference<'_>) -> String {
    format!(
        "In the provider's answer, `{}` {}. This is a bug in the provider.\n\n{}",
        difference.owner.field.name,
        advice(difference),
        evidence(difference).join("\n"),
    )
}

fn advice(difference: &Difference<'_>) -> String {
    let Difference { owner, values, .. } = *difference;
    let field = owner.field;
    if values.planned.is_unknown() {
        return "is null, though its type says that it never is. Make the field an `Option`".into();
    }
    let was_kept = field.is_computed() && owner.own().planned == owner.own().prior;
    if !field.is_computed_only() {
        let advice = about_argument(difference);
        return match about_kept_value(owner).filter(|_| was_kept) {
            Some(other) => format!("{advice}. If the user did not set it: it {other}"),
            None => advice.into(),
        };
    }
    if was_kept && seems_withheld(owner.own()) {
        return "has lost its value. If only creation returns it, mark the field `unreturned`"
            .into();
    }
    about_kept_value(owner).filter(|_| was_kept).unwrap_or_else(|| {
        "differs from what a plan hook set. Have the hook leave it unknown".into()
    })
}

impl<'a> Owner<'a> {
    fn own(&self) -> Values<'a> {
        self.object.attr(self.field.name)
    }

    /// The arguments beside the field that the update changes.
    fn changed_siblings(&self) -> Vec<&'static str> {
        let siblings = self.schema.fields.iter().filter(|sibling| {
            let Values { planned, prior, .. } = self.object.attr(sibling.name);
            sibling.name != self.field.name
                && !planned.is_unknown()
                && !equivalent_field(sibling, &planned.without_unknowns(), prior, Scope::Configured)
        });
        siblings.map(|sibling| sibling.name).collect()
    }
}

/// The advice for a computed value, if its words made the plan keep it.
fn about_kept_value(owner: Owner<'_>) -> Option<String> {
    let field = owner.field;
    let changed = owner.changed_siblings();
    if !field.extras.depends_on.is_empty() {
        let advice =
            "changed, though nothing in its `depends_on` did. Add what changed it to `depends_on`";
        return Some(if changed.is_empty() {
            advice.into()
        } else {
            format!("{advice}: this update changed {}", listing(&changed, "and"))
        });
    }
    if !field.is(Words::STABLE) {
        return None;
    }
    if field.is(Words::IDENTITY) {
        return Some("changed, though it is part of the identity. If it may, add `mutable_identity` to the struct".into());
    }
    let causes = if changed.is_empty() { "..".into() } else { changed.join(", ") };
    Some(format!(
        "changed, though it is `stable`. If it follows other fields, write `depends_on({causes})` \
         instead; if any update may change it, remove `stable`"
    ))
}

fn about_argument(difference: &Difference<'_>) -> &'static str {
    let Difference { owner, shape, values, .. } = *difference;
    let Values { planned, actual, .. } = values;
    let field = owner.field;
    // Words stand on a field, so none helps with one element of it.
    let is_field = std::ptr::eq(shape, field.shape) && !field.is(Words::IDENTITY | Words::KEY);
    let is_collection = shape.element().is_some() && !shape.single && shape.meaning.is_none();
    let is_empty = |value: &Value| value.is_null() || is_zero(value);
    let own = owner.own();

    if is_field && shape.has_zero() && is_empty(planned) && is_empty(actual) {
        if field.is_computed() || field.extras.default.is_some() {
            "mixes up null and an empty value. If they mean the same, drop the `Option`"
        } else {
            "mixes up null and an empty value. If they mean the same, drop the `Option` and mark the field `optional`"
        }
    } else if is_field && seems_withheld(values) {
        "lacks the planned value. If the API never returns it, mark the field `unreturned`; to keep it out of state too, make it `WriteOnly`"
    } else if !owner.object.prior.is_null() && own.actual == own.prior {
        "still has its prior value. Have `update` change it; if the API reads it only at creation, mark the field `replace`, or `create_only` to store edits without a call"
    } else if planned.is_null() && is_field && is_collection {
        "has elements, though the user set none. If the API adds its own, mark the field `extendable`; if it only fills an omitted value, `optional, computed`"
    } else if planned.is_null() {
        "has a value, though the user set none. If the server picks one, mark the field `optional, computed`; if the provider does, give it a `default`, or a `default_from` its configuration"
    } else if is_reordered(shape, values) {
        if is_field && is_collection {
            "has its elements in another order than planned. If their order has no meaning, mark the field `unordered`, or make it a `Set`"
        } else {
            "has elements in another order than planned. If their order has no meaning, use a `Set`"
        }
    } else if is_field && is_collection && is_extended(shape, values) {
        "has more elements than planned. If the API adds its own, mark the field `extendable`"
    } else if is_collection {
        "has other elements than planned. Return those of the input"
    } else {
        about_spelling(values)
    }
}

fn about_spelling(values: Values<'_>) -> &'static str {
    match values.planned.as_str().zip(values.actual.as_str()) {
        Some((planned, actual)) if planned.trim() == actual.trim() => {
            "differs from the plan in the white space around it. If that has no meaning, use a `CustomType` whose `PartialEq` ignores it"
        }
        Some((planned, actual)) if planned.to_lowercase() == actual.to_lowercase() => {
            "differs from the plan in case. If that has no meaning, use a `CustomType` whose `PartialEq` ignores it"
        }
        _ => {
            "differs from the plan. Return the input's value; if the API only respells it, use a `CustomType` whose `PartialEq` accepts both"
        }
    }
}

/// Whether the answer is null, empty or asterisks where the plan has something.
fn seems_withheld(values: Values<'_>) -> bool {
    let is_starred = |text: &str| text.chars().all(|c| c == '*');
    let is_empty =
        |value: &Value| value.is_null() || is_zero(value) || value.as_str().is_some_and(is_starred);
    // An update that leaves `false` or `0` as it was has more likely ignored the change.
    let was_zero = !values.prior.is_null() && values.prior == values.actual;
    is_empty(values.actual) && !is_empty(values.planned) && !was_zero
}

fn is_extended(shape: &Shape, values: Values<'_>) -> bool {
    let shared = shared_elements(shape, values.actual, values.planned);
    let count = shared.iter().filter(|is_planned| **is_planned).count();
    count == values.planned.children().count() && count < shared.len()
}

/// Lines that show the difference. They are indented, which keeps Terraform from wrapping them.
fn evidence(difference: &Difference<'_>) -> Vec<String> {
    let Difference { owner, shape, values, .. } = *difference;
    let Values { planned, actual, .. } = values;
    let show = |value: &Value| match value {
        Value::Null | Value::Unknown(_) => value.to_string(),
        _ if owner.is_secret => "(sensitive value)".into(),
        _ => quote(shape, value),
    };
    let mut lines =
        vec![format!("  planned:  {}", show(planned)), format!("  returned: {}", show(actual))];
    if owner.is_secret {
        return lines;
    }
    if let Some((planned, actual)) = planned.as_str().zip(actual.as_str())
        && planned.len().max(actual.len()) > LONGEST_QUOTE / 10
    {
        let same = planned.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
        let at = |text: &str| text.chars().nth(same).map_or("the end".into(), |c| format!("{c:?}"));
        lines.push(format!("  at character {}: {} for {}", same + 1, at(actual), at(planned)));
    }
    if let Some(element) = shape.element().filter(|_| !planned.is_null() && !actual.is_null()) {
        let planned = planned.without_unknowns();
        for (label, own, other) in
            [("added:  ", actual, &*planned), ("missing:", &*planned, actual)]
        {
            let shared = shared_elements(shape, own, other);
            let unshared = own.children().enumerate().filter(|(position, _)| !shared[*position]);
            for (position, item) in unshared.take(MOST_ELEMENTS) {
                let key = own.as_map().map(|_| format!("{:?} = ", own.step(position).as_key()));
                lines.push(format!(
                    "  {label}  {}{}",
                    key.unwrap_or_default(),
                    quote(element, item)
                ));
            }
        }
    }
    lines
}

fn quote(shape: &Shape, value: &Value) -> String {
    let mut masked = value.clone();
    mask(shape, &mut masked);
    let text = masked.to_string();
    if text.len() <= LONGEST_QUOTE {
        text
    } else {
        format!("({}, too long to show)", value.kind_name())
    }
}

fn mask(shape: &Shape, value: &mut Value) {
    match shape.kind {
        _ if !shape.has(Contents::SECRET) || value.is_null() => {}
        _ if shape.sensitive => *value = "(sensitive value)".into(),
        Kind::Object(schema) => {
            for field in schema.fields {
                match value.attr_mut(field.name) {
                    Some(Value::Null) | None => {}
                    Some(value) if field.is_secret() => *value = "(sensitive value)".into(),
                    Some(value) => mask(field.shape, value),
                }
            }
        }
        _ => (shape.element_shapes().zip(value.children_mut()))
            .for_each(|(shape, item)| mask(shape, item)),
    }
}
