//! Values and types to and from msgpack, JSON and flatmap.

mod budget;
mod cursor;
mod encode;
mod flatmap;
mod json_read;
mod json_text;
mod json_write;
mod msgpack_read;
mod msgpack_token;
mod msgpack_write;
mod plain;
mod type_json;

pub(crate) use budget::Budget;

/// The msgpack extension that holds an unknown value's refinements, and the keys inside it.
mod refinement {
    pub const EXTENSION: i8 = 12;
    pub const NULL: u8 = 1;
    pub const PREFIX: u8 = 2;
    pub const LOWER_BOUND: u8 = 3;
    pub const UPPER_BOUND: u8 = 4;
    pub const MIN_LENGTH: u8 = 5;
    pub const MAX_LENGTH: u8 = 6;
    /// Terraform refuses a longer payload.
    pub const MAX_BYTES: usize = 1024;
}
