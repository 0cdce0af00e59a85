use futures_util::{StreamExt, TryStreamExt};
use provider_sdk::Result;
use provider_sdk_rest::Paging;
use serde_json::{Value, json};

use super::{client, fails};
use crate::server::{Answer, Mock, empty, json};

/// The servers here give no more than this, whatever is asked for.
const CAP: usize = 3;

async fn ids(mock: &Mock, paging: Paging) -> Result<Vec<usize>> {
    let items = client(mock).get("a?kind=x").paging(paging.size("limit", 50)).items().all().await?;
    items.iter().map(|item| item.get("id").unwrap().to_serde()).collect()
}

fn page(ids: impl IntoIterator<Item = usize>) -> Value {
    ids.into_iter().map(|id| json!({ "id": id })).collect()
}

/// Speaks every style at once.
fn capped(total: usize) -> Mock {
    Mock::new(move |request| {
        assert_eq!(
            (request.parameter("kind").unwrap(), request.number("limit")),
            ("x".into(), Some(50))
        );
        let start = None
            .or(request.number("page").map(|page| (page - 1) * CAP))
            .or(request.number("page0").map(|page| page * CAP))
            .or(request.number("after").map(|id| id + 1))
            .or(request.number("from"))
            .unwrap_or(0);
        let end = total.min(start + CAP);
        let next = (end < total).then_some(end);
        let url = next.map(|next| format!("/a?kind=x&limit=50&from={next}"));
        let meta = json!({ "next": next, "url": url, "total": total });
        let answer = json(200, json!({ "items": page(start..end), "meta": meta }));
        let answer = answer.header("Link", "</a>; rel=\"first\"");
        url.iter()
            .fold(answer, |answer, url| answer.header("Link", format!("<{url}>; rel=\"next\"")))
    })
}

#[tokio::test]
async fn each_style_gives_every_item_though_pages_are_capped() {
    for (paging, requests_for_seven) in [
        (Paging::link(), 3),
        (Paging::next_url("meta.url"), 3),
        (Paging::cursor("from", "meta.next").items("items"), 3),
        (Paging::number("page", 1), 4),
        (Paging::number("page0", 0).total("meta.total"), 3),
        (Paging::offset("from"), 4),
        (Paging::after_last("after", "id"), 4),
    ] {
        for total in [0, 1, 3, 6, 7] {
            let mock = capped(total);
            assert_eq!(ids(&mock, paging).await.unwrap(), Vec::from_iter(0..total), "{paging:?}");
            assert!(total != 7 || mock.received().len() == requests_for_seven, "{paging:?}");
        }
    }
}

#[tokio::test]
async fn pages_are_fetched_only_as_the_stream_is_read() {
    let mock = capped(1000);
    let stream = client(&mock).get("a?kind=x&limit=50").items().into_stream();
    assert_eq!(stream.take(4).try_collect::<Vec<_>>().await.unwrap().len(), 4);
    assert_eq!(mock.received().len(), 2);
}

#[tokio::test]
async fn a_list_ends_when_a_page_is_repeated() {
    let styles =
        [Paging::link(), Paging::number("p", 1), Paging::offset("o"), Paging::cursor("c", "next")];
    for paging in styles {
        for cycle in [1, 2] {
            let mock = Mock::new(move |request| {
                let id = request.index % cycle;
                json(200, json!({ "items": page([id]), "next": request.index }))
                    .header("Link", format!("<?n={}>; rel=next", request.index))
            });
            assert_eq!(ids(&mock, paging).await.unwrap(), Vec::from_iter(0..cycle));
        }
    }
    // The items differ each time, as they do if they carry the time.
    let mock =
        Mock::new(|request| json(200, json!({ "items": page([request.index]), "next": "c" })));
    assert_eq!(ids(&mock, Paging::cursor("c", "next")).await.unwrap(), [0, 1]);
}

#[tokio::test]
async fn an_empty_page_with_a_cursor_goes_on_but_not_for_ever() {
    let mock = Mock::new(|request| {
        let items = page((request.index == 2).then_some(7));
        json(200, json!({ "items": items, "next": (request.index < 2).then_some(request.index) }))
    });
    assert_eq!(ids(&mock, Paging::cursor("c", "next")).await.unwrap(), [7]);

    let mock = Mock::new(|request| json(200, json!({ "items": [], "next": request.index })));
    fails(ids(&mock, Paging::cursor("c", "next")).await, "has not ended after 1000 pages");
}

#[tokio::test]
async fn a_failed_page_is_an_error_but_a_404_after_the_last_number_is_the_end() {
    let then = |answer: Answer| {
        Mock::script([json(200, page([0])).header("Link", "<?n=2>; rel=next"), answer])
    };
    assert_eq!(ids(&then(empty(404)), Paging::number("page", 1)).await.unwrap(), [0]);
    fails(ids(&then(empty(404)), Paging::link()).await, "404");
    fails(ids(&then(empty(500)), Paging::number("page", 1)).await, "500");
}

#[tokio::test]
async fn what_is_no_list_is_not_taken_for_an_empty_one() {
    let link = Paging::link();
    for (body, paging) in [
        (json!(null), link),
        (json!({}), link.items("a")),
        (json!({ "a": null }), link),
        (json!({ "kind": "list" }), link.items("a").omits_empty()),
    ] {
        assert_eq!(ids(&Mock::script([json(200, body)]), paging).await.unwrap(), [0; 0]);
    }
    for (body, paging, expected) in [
        (json!({ "error": "no", "data": null }), link, "is no list"),
        (json!({ "errors": [{ "id": 1 }] }), link, "is no list"),
        (json!({ "message": "no" }), link, "is no list"),
        (json!({ "b": [] }), link.items("a"), "no array at `a`"),
        (json!({ "a": [], "b": [] }), link, "several arrays"),
    ] {
        fails(ids(&Mock::script([json(200, body)]), paging).await, expected);
    }
}
