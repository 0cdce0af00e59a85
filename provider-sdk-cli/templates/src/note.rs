//! The `@NAME@_note` resource.

use provider_sdk::prelude::*;

use crate::Client;

/// A short text with a name.
#[derive(Resource)]
pub struct Note {
    /// The note's name: letters, digits and hyphens.
    #[tf(identity, validate(plain_name))]
    name: String,
    /// What the note says.
    text: String,
    /// The number of words in `text`.
    #[tf(computed, depends_on(text))]
    words: usize,
}

impl Note {
    fn new(name: String, text: String) -> Self {
        let words = text.split_whitespace().count();
        Self { name, text, words }
    }
}

impl Lifecycle for Note {
    type Client = Client;

    async fn create(client: &Client, req: Create<Self>) -> Result<Self> {
        let NoteInput { name, text } = req.input;
        client.create(&name, &text).await?;
        Ok(Self::new(name, text))
    }

    async fn read(client: &Client, req: Read<Self>) -> Result<Option<Self>> {
        let name = req.identity.name;
        Ok(client.get(&name).await?.map(|text| Self::new(name, text)))
    }

    async fn update(client: &Client, req: Update<Self>) -> Result<Self> {
        let NoteInput { name, text } = req.input;
        client.set(&name, &text).await?;
        Ok(Self::new(name, text))
    }

    async fn delete(client: &Client, req: Delete<Self>) -> Result<()> {
        Ok(client.delete(&req.prior.name).await?)
    }
}

fn plain_name(name: &str) -> Result<()> {
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return Err(Error::new("must be letters, digits and hyphens"));
    }
    Ok(())
}
