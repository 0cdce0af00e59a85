//! The API's side: request bodies, patches and answers as JSON, from the schema tables.

mod document;
mod place;

pub use document::Document;
