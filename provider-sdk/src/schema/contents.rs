//! A summary of what a shape holds, so that checks and walks need not look inside it.

/// What occurs somewhere in a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contents(u32);

impl Contents {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const DYNAMIC: Self = Self(1);
    pub(crate) const WRITE_ONLY: Self = Self(1 << 1);
    pub(crate) const COMPUTED: Self = Self(1 << 2);
    pub(crate) const OPTIONAL_COMPUTED: Self = Self(1 << 3);
    pub(crate) const DEFAULT: Self = Self(1 << 4);
    pub(crate) const ENV: Self = Self(1 << 5);
    pub(crate) const REPLACE: Self = Self(1 << 6);
    pub(crate) const REPLACE_IF: Self = Self(1 << 7);
    pub(crate) const HOOK: Self = Self(1 << 8);
    pub(crate) const SENSITIVE: Self = Self(1 << 9);
    /// Values that differ and yet mean the same.
    pub(crate) const SPELLINGS: Self = Self(1 << 10);
    /// Such values with no canonical form to hash.
    pub(crate) const LOOSE_EQUALITY: Self = Self(1 << 11);
    pub(crate) const SET: Self = Self(1 << 12);
    pub(crate) const OBJECT: Self = Self(1 << 13);
    pub(crate) const UNRETURNED: Self = Self(1 << 14);
    pub(crate) const CREATE_ONLY: Self = Self(1 << 15);
    pub(crate) const EXTENDABLE: Self = Self(1 << 16);
    /// A `default_from`.
    pub(crate) const CLIENT_DEFAULT: Self = Self(1 << 17);
    /// A setting that may be unknown while the provider is configured.
    pub(crate) const MAYBE_UNKNOWN: Self = Self(1 << 18);

    // Faults of a field's type. They stop at the field, so that each is reported once.
    pub(super) const DYNAMIC_IN_COLLECTION: Self = Self(1 << 24);
    pub(super) const WRITE_ONLY_ELEMENT: Self = Self(1 << 25);
    pub(super) const WRITE_ONLY_IN_SET: Self = Self(1 << 26);
    pub(super) const REPLACE_IF_WITHOUT_KEY: Self = Self(1 << 27);
    pub(super) const NESTED_OPTION: Self = Self(1 << 28);
    pub(super) const KEPT_WITHOUT_KEY: Self = Self(1 << 29);

    pub(crate) const SECRET: Self = Self::SENSITIVE.union(Self::WRITE_ONLY);
    pub(crate) const MAY_REPLACE: Self = Self::REPLACE.union(Self::REPLACE_IF);
    /// Values in which state differs from the API's answer on purpose.
    pub(crate) const KEPT: Self = Self::UNRETURNED.union(Self::CREATE_ONLY).union(Self::EXTENDABLE);

    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn union_if(self, condition: bool, other: Self) -> Self {
        if condition { Self(self.0 | other.0) } else { self }
    }

    /// Whether any of `other` occurs.
    pub(crate) const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether the user sets all of it, and all of it reaches state.
    pub(super) const fn is_own_input(self) -> bool {
        !self.has(Self::COMPUTED.union(Self::WRITE_ONLY))
    }

    pub(super) const fn without_faults(self) -> Self {
        Self(self.0 & 0x00ff_ffff)
    }
}
