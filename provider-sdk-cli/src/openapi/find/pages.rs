//! Where a list has its items, and how it is paged.

use crate::openapi::naming::snake;
use crate::openapi::read::{Kind, Operation, Parameter, Schema};

const NUMBER: &str = "page page_number page_num page_no page_index";
const OFFSET: &str = "offset skip start start_index start_at page_offset";
const CURSOR: &str = "cursor after page_token next_token next_page_token continuation_token \
    continuation continue marker starting_after start_after since_id after_id next next_cursor \
    page_cursor page_after start_cursor token";
const SIZE: &str = "limit per_page page_size size count max_results max_items top page_limit";

/// Where a page has the cursor of the next, the URL of the next, and the number of all items.
const NEXT_CURSOR: &str = "next_cursor next_page_token next_token continuation_token next_marker \
    end_cursor continuation continue next_page cursor after marker next";
const NEXT_URL: &str = "next next_url next_link next_page_url next_page odata_next_link";
const TOTAL: &str = "total total_count total_entries total_items total_results";

const ABOUT_ANSWER: &str = "meta metadata links pagination paging page_info response_metadata \
    success ok errors error messages message warnings request_id object has_more first_id last_id \
    prev previous prev_cursor total_pages pages result_info";

/// The most items to ask for.
const LARGEST_PAGE: i64 = 100;

pub struct Page {
    /// The keys that lead to the array. There are none if the answer is the array.
    pub place: Vec<String>,
    pub item: Schema,
    /// Whether an empty page may lack the array.
    pub may_omit: bool,
}

fn is_among(names: &str, name: &str) -> bool {
    let name = snake(name);
    names.split(' ').any(|known| known == name)
}

/// Whether a key of an answer is about the answer itself, and not about any object.
pub fn is_about_answer(key: &str) -> bool {
    let lists = [
        ABOUT_ANSWER,
        NEXT_CURSOR,
        NEXT_URL,
        TOTAL,
        NUMBER,
        "offset limit per_page page_size count",
    ];
    let key = snake(key);
    lists.iter().any(|names| names.contains(&key) && is_among(names, &key))
}

/// The page that `operation` answers, if it is a list.
pub fn page(operation: &Operation) -> Option<Page> {
    let mut schema = operation.answer.clone()?;
    let is_paged = operation.parameters_in("query").any(names_page);
    let mut page = Page { place: Vec::new(), item: Schema::default(), may_omit: false };
    while page.place.len() < 3 {
        if let Kind::Array(item) = &schema.kind {
            return Some(Page { item: item.read(), ..page });
        }
        let object = schema.object().filter(|object| !object.has("id"))?;
        let is_array = |key: &&String| {
            object.property(key).is_some_and(|it| matches!(it.kind, Kind::Array(_)))
        };
        let mut content: Vec<_> =
            object.properties.keys().filter(|key| !is_about_answer(key)).collect();
        if content.is_empty() {
            content = object.properties.keys().filter(|key| *key == "messages").collect();
        }
        let is_usual = |key: &&String| is_among("items data results", key) && is_array(key);
        if content.iter().any(is_usual) && !object.has("name") {
            content.retain(is_usual);
        } else if is_paged && content.len() > 1 {
            content.retain(is_array);
        }
        let [key] = content[..] else { return None };
        page.may_omit |= !object.required.contains(key);
        page.place.push(key.clone());
        schema = object.property(key)?;
    }
    None
}

fn names_page(parameter: &Parameter) -> bool {
    [NUMBER, OFFSET, CURSOR].iter().any(|names| is_among(names, &parameter.name))
}

/// The words of `routes!` for a list, and the query parameters that they take care of.
pub fn words(operation: &Operation, page: &Page) -> (Vec<String>, Vec<String>) {
    let query = |names: &str, is_number: Option<bool>| {
        operation.parameters_in("query").find(|parameter| {
            let has_kind = |is_number| {
                is_number == matches!(parameter.schema.kind, Kind::Integer | Kind::Number)
            };
            is_among(names, &parameter.name) && is_number.is_none_or(has_kind)
        })
    };
    let in_answer = |names: &str| find(operation.answer.as_ref()?, names, 3);
    let cursor = query(CURSOR, None).or(query("page", Some(false)));
    let next_cursor = in_answer(NEXT_CURSOR).filter(|(_, schema)| !schema.format.starts_with("ur"));
    let next_url = in_answer(NEXT_URL).filter(|(_, schema)| matches!(schema.kind, Kind::String));
    let after_last = query("starting_after start_after since_id after_id marker", None);
    let number = query(NUMBER, Some(true));
    let offset = query(OFFSET, Some(true));

    let mut paging = if operation.headers.iter().any(|name| name == "link") {
        String::new()
    } else if let Some((cursor, (place, _))) = cursor.zip(next_cursor) {
        format!("cursor({:?}, {place:?})", cursor.name)
    } else if let Some(number) = number {
        let default = number.schema.default.and_then(|it| Kind::Integer.convert(it)?.as_i64());
        let first = default.or(number.schema.rules.whole_range().0).filter(|first| *first == 0);
        format!("number({:?}, {})", number.name, first.unwrap_or(1))
    } else if let Some(offset) = offset {
        format!("offset({:?})", offset.name)
    } else if let Some((place, _)) = next_url {
        format!("next_url({place:?})")
    } else if let Some(after) = after_last.filter(|_| page.item.property("id").is_some()) {
        format!("after_last({:?}, \"id\")", after.name)
    } else {
        String::new()
    };
    let is_counted = paging.starts_with("number") || paging.starts_with("offset");
    let is_paged = !paging.is_empty() || operation.headers.iter().any(|name| name == "link");
    if paging.is_empty() {
        paging = "link()".into();
    }
    let size = query(SIZE, Some(true)).filter(|_| is_paged);
    if let Some(size) = size {
        // Without a stated limit, any size might be refused.
        let largest = size.schema.rules.whole_range().1.or(size.is_required.then_some(20));
        if let Some(largest) = largest {
            paging += &format!(".size({:?}, {})", size.name, largest.clamp(1, LARGEST_PAGE));
        }
    }
    if let Some((place, _)) = in_answer(TOTAL).filter(|_| is_counted) {
        paging += &format!(".total({place:?})");
    }
    if page.may_omit {
        paging += ".omits_empty()";
    }

    let mut words =
        Vec::from_iter((paging != "link()").then(|| format!("paging = Paging::{paging}")));
    if !page.place.is_empty() {
        let keys: Vec<_> = page.place.iter().map(|key| place(key)).collect();
        words.push(format!("items = {:?}", keys.join(".")));
    }
    let used = [cursor, number, offset, size].into_iter().flatten().filter(|_| is_paged);
    (words, used.map(|parameter| parameter.name.clone()).collect())
}

/// A key as a place of the SDK's, in which a bare dot would start another key.
pub fn place(key: &str) -> String {
    key.replace('.', "\\.")
}

/// The place and the schema of a string or a number with the first of these names, outside any array.
fn find(schema: &Schema, names: &str, depth: usize) -> Option<(String, Schema)> {
    let object = schema.object().filter(|_| depth > 0)?;
    let keys: Vec<_> = object.properties.keys().map(|key| (snake(key), key)).collect();
    let here = names.split(' ').find_map(|name| {
        let (_, key) = keys.iter().find(|(own, _)| own == name)?;
        let found = object.property(key)?;
        matches!(found.kind, Kind::String | Kind::Integer).then(|| (place(key), found))
    });
    here.or_else(|| {
        object.properties.iter().find_map(|(key, source)| {
            let (below, found) = find(&source.read(), names, depth - 1)?;
            Some((format!("{}.{below}", place(key)), found))
        })
    })
}
