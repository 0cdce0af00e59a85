//! Walks through the pages of a list.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::{fmt, vec};

use futures_util::Stream;
use http::header::LINK;
use provider_sdk::api::Document;
use provider_sdk::{Context, Result};

use super::paging::Style;
use super::template::text_of;
use super::{ApiError, Request, Response, link};

/// A list that goes on past this is taken for endless.
const MOST_PAGES: u64 = 100_000;

/// The same for pages in a row that have a successor, but no items.
const MOST_EMPTY_PAGES: u32 = 1000;

/// The items of a list. Each page is fetched when its first item is asked for.
#[must_use = "nothing is fetched until an item is asked for"]
pub struct Items {
    first: Request,
    upcoming: Option<Request>,
    unread: vec::IntoIter<Document>,
    page_count: u64,
    item_count: u64,
    empty_pages_in_a_row: u32,
    /// Hashes of the pages so far, and of their URLs.
    seen: HashSet<u64>,
    hasher: RandomState,
    is_cut_short: bool,
}

impl Items {
    pub(super) fn new(mut first: Request) -> Self {
        if let Some((parameter, size)) = first.paging.size {
            first = first.query(parameter, size);
        }
        let upcoming = match first.paging.style {
            Style::Number { parameter, first: number } => first.clone().query(parameter, number),
            _ => first.clone(),
        };
        Self {
            first,
            upcoming: Some(upcoming),
            unread: vec::IntoIter::default(),
            page_count: 0,
            item_count: 0,
            empty_pages_in_a_row: 0,
            seen: HashSet::new(),
            hasher: RandomState::new(),
            is_cut_short: false,
        }
    }

    /// The next item, or `None` at the end.
    ///
    /// # Errors
    /// If a page cannot be fetched, or is no list.
    pub async fn next(&mut self) -> Result<Option<Document>> {
        loop {
            if let Some(item) = self.unread.next() {
                return Ok(Some(item));
            }
            let Some(page) = self.next_page().await? else { return Ok(None) };
            self.unread = page.into_iter();
        }
    }

    /// All the remaining items.
    ///
    /// # Errors
    /// As for [`next`](Self::next).
    pub async fn all(mut self) -> Result<Vec<Document>> {
        let mut all = Vec::new();
        while let Some(item) = self.next().await? {
            all.push(item);
        }
        Ok(all)
    }

    /// The items as a `Stream`, which ends after an error.
    pub fn into_stream(self) -> impl Stream<Item = Result<Document>> + Send {
        futures_util::stream::try_unfold(self, |mut items| async move {
            Ok(items.next().await?.map(|item| (item, items)))
        })
    }

    pub(crate) fn page_count(&self) -> u64 {
        self.page_count
    }

    /// Whether the list ended on a repeated page, though the API said that it had more.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub(super) fn is_finished(&self) -> bool {
        self.upcoming.is_none()
    }

    /// If this future is dropped, the next one asks for the same page.
    pub(super) async fn next_page(&mut self) -> Result<Option<Vec<Document>>> {
        let Some(request) = &self.upcoming else { return Ok(None) };
        let url_hash = self.hasher.hash_one(request.url()?);
        let response = match request.send().await {
            Err(error) if self.is_past_the_end(&error) => {
                self.upcoming = None;
                return Ok(None);
            }
            // Only the first page can say that the parent is gone; a cursor may just have expired.
            Err(error)
                if self.page_count > 0 && ApiError::of(&error).is_some_and(ApiError::is_gone) =>
            {
                return Err(provider_sdk::Error::new(error.message()));
            }
            outcome => outcome?,
        };
        let items = self.items_in(&response)?;
        self.seen.insert(url_hash);
        if !items.is_empty() && !self.seen.insert(self.hasher.hash_one(items)) {
            self.end_on_repeat(&response);
            return Ok(None);
        }

        self.page_count += 1;
        self.item_count += items.len() as u64;
        self.empty_pages_in_a_row =
            if items.is_empty() { self.empty_pages_in_a_row + 1 } else { 0 };
        if self.page_count > MOST_PAGES || self.empty_pages_in_a_row > MOST_EMPTY_PAGES {
            let fault = format!("the list has not ended after {} pages", self.page_count - 1);
            return Err(response.unusable(fault));
        }
        self.upcoming = self.request_after(&response, items)?;
        if let Some(upcoming) = &self.upcoming
            && self.seen.contains(&self.hasher.hash_one(upcoming.url()?))
        {
            // Some APIs mark the last page, which is empty, by handing its cursor back.
            if items.is_empty() {
                self.upcoming = None;
            } else {
                self.end_on_repeat(&response);
            }
        }
        Ok(Some(items.to_vec()))
    }

    /// Some APIs answer 404 for the page after the last.
    fn is_past_the_end(&self, error: &provider_sdk::Error) -> bool {
        let is_numbered = matches!(self.first.paging.style, Style::Number { .. });
        is_numbered && self.page_count > 0 && ApiError::of(error).is_some_and(ApiError::is_gone)
    }

    fn end_on_repeat(&mut self, response: &Response) {
        self.upcoming = None;
        let api_named_the_page = matches!(
            self.first.paging.style,
            Style::Link | Style::NextUrl { .. } | Style::Cursor { .. }
        );
        let total = self.total_in(response);
        self.is_cut_short = total.map_or(api_named_the_page, |total| self.item_count < total);
        if let Some(context) = Context::current().filter(|_| self.is_cut_short) {
            let detail =
                response.unusable("it leads to a page that came before, so the list ends here.");
            context.warn("A list may be incomplete", detail.message());
        }
    }

    fn items_in<'a>(&self, response: &'a Response) -> Result<&'a [Document]> {
        let paging = self.first.paging;
        let page = response.document()?;
        let list = match (paging.items, page) {
            (Some(place), _) => page.get(place),
            (None, Document::Object(members)) => {
                let mut arrays = members.values().filter(|it| matches!(it, Document::Array(_)));
                let array = arrays.next();
                if arrays.next().is_some() {
                    return Err(response.unusable(
                        "the page has several arrays; the provider has to say which has the items",
                    ));
                }
                let has = |key| page.get(key).is_some_and(|value| !value.is_null());
                // Go writes an empty list as null.
                let null = members.values().find(|it| it.is_null() && !has("message"));
                array.or(null).filter(|_| !has("error") && !has("errors"))
            }
            (None, _) => Some(page),
        };
        let is_blank = page.is_null() || matches!(page, Document::Object(it) if it.is_empty());
        match list {
            Some(list @ (Document::Array(_) | Document::Null)) => Ok(list.items()),
            None if is_blank || paging.omits_empty => Ok(&[]),
            _ => Err(response.unusable(match paging.items {
                Some(place) => format!("the page has no array at `{place}`"),
                None => "the answer is no list".to_owned(),
            })),
        }
    }

    fn total_in(&self, response: &Response) -> Option<u64> {
        match self.first.paging.total {
            Some(place) => text_of(response.document().ok()?.get(place)?)?.parse().ok(),
            None => response.header("x-total-count")?.parse().ok(),
        }
    }

    fn request_after(&self, response: &Response, items: &[Document]) -> Result<Option<Request>> {
        let text_at = |document: &Document, place| {
            let found = document.get(place).filter(|it| it.as_bool().is_none());
            found.and_then(text_of).filter(|text| !text.is_empty())
        };
        let with = |parameter: &str, value: String| self.first.clone().query(parameter, value);
        // A total below the count so far is no total, but perhaps the size of a page.
        let is_complete = items.is_empty() || self.total_in(response) == Some(self.item_count);
        Ok(match self.first.paging.style {
            Style::Link => {
                let headers = response.headers().get_all(LINK).iter();
                let next = headers.filter_map(|value| value.to_str().ok()).find_map(link::next);
                next.map(|next| self.linked(response, next)).transpose()?
            }
            Style::NextUrl { place } => {
                let next = text_at(response.document()?, place);
                next.map(|next| self.linked(response, &next)).transpose()?
            }
            Style::Cursor { parameter, place } => {
                text_at(response.document()?, place).map(|cursor| with(parameter, cursor))
            }
            _ if is_complete => None,
            Style::Number { parameter, first } => {
                Some(with(parameter, (first + self.page_count).to_string()))
            }
            Style::Offset { parameter } => Some(with(parameter, self.item_count.to_string())),
            Style::AfterLast { parameter, place } => {
                let last = items.last().and_then(|item| text_at(item, place));
                let missing = || response.unusable(format!("the last item has no `{place}`"));
                Some(with(parameter, last.ok_or_else(missing)?))
            }
        })
    }

    fn linked(&self, response: &Response, link: &str) -> Result<Request> {
        let mut url =
            response.url.join(link).map_err(|_| response.unusable("its next link is no URL"))?;
        // Behind a proxy, an API often links to itself under another name. The query is enough.
        if url.origin() != response.url.origin() && url.path() == response.url.path() {
            let query = url.query().map(str::to_owned);
            url = response.url.clone();
            url.set_query(query.as_deref());
        }
        self.first.redirected(url)
    }
}

impl fmt::Debug for Items {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Items").field("page_count", &self.page_count).finish_non_exhaustive()
    }
}
