use super::{Contents, Field, Root, Schema, Shape, problems};
use crate::value::Value;

fn holding(field: Field) -> Shape {
    Shape::object(Schema::new([field]))
}

#[test]
fn a_shape_knows_the_words_at_any_depth_inside_it() {
    let inner = holding(Field::new("password", Shape::STRING).unreturned());
    let outer = Shape::map(holding(Field::new("logins", Shape::list(inner))));
    assert!(outer.has(Contents::UNRETURNED));
    assert!(!outer.has(Contents::CREATE_ONLY.union(Contents::SPELLINGS)));
}

#[test]
fn a_fault_is_reported_once_at_the_field_that_has_it() {
    let login = holding(Field::new("password", Shape::STRING).unreturned());
    let outer = Field::new("outer", holding(Field::new("logins", Shape::set(login))));
    let found = problems(&Schema::new([outer]), Root::Resource);
    assert_eq!(found.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["outer.logins"]);
}

#[test]
fn a_resource_needs_no_update_if_each_edit_replaces_or_is_only_stored() {
    let name = Field::new("name", Shape::STRING).replace();
    let seed = Field::new("seed", Shape::STRING);
    assert!(!Schema::new([name, seed.create_only()]).changes_in_place);
    assert!(Schema::new([name, seed.unreturned()]).changes_in_place);
}

#[test]
fn only_an_unknown_value_outside_a_maybe_keeps_a_provider_from_connecting() {
    let settings = Shape::object(Schema::new([
        Field::new("tags", Shape::map(Shape::STRING).or_unknown()),
        Field::new("token", Shape::STRING),
    ]));
    let with_unknown =
        |name: &'static str| Value::Object([(name, Value::UNKNOWN)].into_iter().collect());
    assert!(!settings.needs_unknown_part(&with_unknown("tags")));
    assert!(settings.needs_unknown_part(&with_unknown("token")));
    assert!(settings.needs_unknown_part(&Value::UNKNOWN));
}

#[test]
fn a_description_says_what_the_api_does_with_the_field() {
    let describe = |field: Field| {
        field.description("Text.").full_description(&Schema::new([field]), super::Usage::RESOURCE)
    };
    let list = Field::new("zones", Shape::list(Shape::STRING));
    assert_eq!(
        describe(list.unordered().extendable().replace()),
        "Text. The order of its elements has no meaning. Elements that are added outside Terraform \
         are ignored. A change replaces the resource."
    );
    assert_eq!(
        describe(Field::new("size", Shape::NUMBER).optional().create_only()),
        "Text. Omitting it is the same as `0`. It is used only at creation: a later change has no effect."
    );
}
