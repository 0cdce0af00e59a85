//! The ways in which APIs page their lists.

/// How a list is paged. Places, such as `meta.next`, are those of a
/// [`Document`](provider_sdk::api::Document).
///
/// A short page never ends a list, since a server may cap the size that was asked for.
///
/// ```
/// # use provider_sdk_rest::Paging;
/// const PAGING: Paging = Paging::cursor("after", "meta.next").size("limit", 100).items("data");
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Paging {
    pub(super) style: Style,
    pub(super) size: Option<(&'static str, u32)>,
    pub(super) items: Option<&'static str>,
    pub(super) total: Option<&'static str>,
    pub(super) omits_empty: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Style {
    Link,
    NextUrl { place: &'static str },
    Number { parameter: &'static str, first: u64 },
    Offset { parameter: &'static str },
    Cursor { parameter: &'static str, place: &'static str },
    AfterLast { parameter: &'static str, place: &'static str },
}

impl Paging {
    const fn new(style: Style) -> Self {
        Self { style, size: None, items: None, total: None, omits_empty: false }
    }

    /// The `Link` header has the next page's URL. This also serves a list without pages.
    pub const fn link() -> Self {
        Self::new(Style::Link)
    }

    /// Each page has the next one's URL at `place`.
    pub const fn next_url(place: &'static str) -> Self {
        Self::new(Style::NextUrl { place })
    }

    /// `parameter` numbers the pages, starting at `first`.
    pub const fn number(parameter: &'static str, first: u64) -> Self {
        Self::new(Style::Number { parameter, first })
    }

    /// `parameter` says how many items to skip.
    pub const fn offset(parameter: &'static str) -> Self {
        Self::new(Style::Offset { parameter })
    }

    /// `parameter` takes what the page before has at `place`.
    pub const fn cursor(parameter: &'static str, place: &'static str) -> Self {
        Self::new(Style::Cursor { parameter, place })
    }

    /// `parameter` takes what the last item so far has at `place`, such as its `id`.
    pub const fn after_last(parameter: &'static str, place: &'static str) -> Self {
        Self::new(Style::AfterLast { parameter, place })
    }

    /// Asks for `size` items a page, through `parameter`.
    pub const fn size(mut self, parameter: &'static str, size: u32) -> Self {
        self.size = Some((parameter, size));
        self
    }

    /// Where a page has its items. Without this, it is an array, or an object with just one.
    pub const fn items(mut self, place: &'static str) -> Self {
        self.items = Some(place);
        self
    }

    /// Where a page has the number of all items, in place of the header `X-Total-Count`. It saves
    /// the request for an empty last page.
    pub const fn total(mut self, place: &'static str) -> Self {
        self.total = Some(place);
        self
    }

    /// Says that the API leaves the array out of a page without items. Otherwise such a page is an
    /// error, unless it is `{}`.
    pub const fn omits_empty(mut self) -> Self {
        self.omits_empty = true;
        self
    }
}
