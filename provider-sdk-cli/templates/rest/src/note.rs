//! The `@NAME@_note` resource.

use provider_sdk_rest::prelude::*;

/// A short text with a name.
#[derive(Resource)]
pub struct Note {
    /// The ID that the server assigned.
    #[tf(identity, computed)]
    id: u64,
    /// The note's name.
    name: String,
    /// What the note says.
    text: String,
    /// The number of words in `text`.
    #[tf(computed, depends_on(text), api = "wordCount")]
    words: usize,
}

impl Rest for Note {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "notes",
        item = "notes/{id}",
    };
}
