//! Types of std and of well-known crates, as strings.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use super::custom::{custom_meaning, display_text, parse_text, respelled_meaning};
use super::custom_text::custom_text;
use super::traits::{own_input, text, unrepresentable};
use super::{MacAddress, Model};
use crate::schema::Shape;
use crate::schema::tables::with_meaning;
use crate::value::{Result, ResultExt, Value};

macro_rules! parsed {
    ($($ty:ty: $expected:literal,)+) => {$(
        own_input!($ty);
        custom_text!($ty);

        #[diagnostic::do_not_recommend]
        impl Model for $ty {
            own_input!();
            const SHAPE: &'static Shape = &with_meaning(&Shape::STRING, &respelled_meaning::<Self>());

            fn from_value(value: &Value) -> Result<Self> {
                parse_text(value).context(concat!("must be ", $expected))
            }

            fn to_tree(&self) -> Value {
                display_text(self)
            }
        }
    )+};
}

parsed! {
    IpAddr: "an IP address, such as 192.0.2.1 or 2001:db8::1",
    Ipv4Addr: "an IPv4 address, such as 192.0.2.1",
    Ipv6Addr: "an IPv6 address, such as 2001:db8::1",
    SocketAddr: "an IP address with a port, such as 192.0.2.1:443",
    MacAddress: "a MAC address, such as 00:00:5e:00:53:01",
}

#[cfg(feature = "ipnet")]
parsed! {
    ipnet::IpNet: "a network in CIDR notation, such as 192.0.2.0/24",
    ipnet::Ipv4Net: "an IPv4 network in CIDR notation, such as 192.0.2.0/24",
    ipnet::Ipv6Net: "an IPv6 network in CIDR notation, such as 2001:db8::/32",
}

#[cfg(feature = "jiff")]
parsed! {
    jiff::Timestamp: "an RFC 3339 time, such as 2030-01-02T15:04:05Z",
    jiff::civil::Date: "a date, such as 2030-01-02",
}

#[cfg(feature = "url")]
parsed! {
    url::Url: "an absolute URL, such as https://example.com/",
}

#[cfg(feature = "uuid")]
parsed! {
    uuid::Uuid: "a UUID",
}

/// Unlike jiff's timestamp, it reaches 9999-12-31T23:59:59Z, which APIs use for "never".
#[cfg(feature = "time")]
mod offset_date_time {
    use time::OffsetDateTime;
    use time::format_description::well_known::Rfc3339;

    use super::*;
    use crate::model::custom::checked_meaning;
    use crate::schema::tables::Meaning;

    own_input!(OffsetDateTime);

    /// Not the time in UTC, which may be past the year 9999.
    fn instant(value: &Value) -> Option<Value> {
        Some(OffsetDateTime::from_value(value).ok()?.unix_timestamp_nanos().into())
    }

    #[diagnostic::do_not_recommend]
    impl Model for OffsetDateTime {
        own_input!();
        const SHAPE: &'static Shape = &with_meaning(
            &Shape::STRING,
            &Meaning { canonical: Some(instant), ..checked_meaning::<Self>() },
        );

        fn from_value(value: &Value) -> Result<Self> {
            Self::parse(text(value)?, &Rfc3339)
                .context("must be an RFC 3339 time, such as 2030-01-02T15:04:05Z")
        }

        fn to_tree(&self) -> Value {
            let fault = |error| unrepresentable(format!("no RFC 3339 form: {error}"));
            self.format(&Rfc3339).map_or_else(fault, Value::from)
        }
    }
}

own_input!(PathBuf);
custom_text!(PathBuf);

#[diagnostic::do_not_recommend]
impl Model for PathBuf {
    own_input!();
    const SHAPE: &'static Shape = &with_meaning(&Shape::STRING, &custom_meaning::<Self>());

    fn from_value(value: &Value) -> Result<Self> {
        text(value).map(Self::from)
    }

    fn to_tree(&self) -> Value {
        self.to_str().map_or_else(|| unrepresentable("the path is not UTF-8"), Value::from)
    }
}
