//! Requests that the provider must refuse, at any size up to that of the largest request.

use prost::Message;
use prost::encoding::{WireType, encode_key, encode_varint};
use provider_sdk_proto::tfplugin6::{self as pb, diagnostic::Severity};
use provider_sdk_tests::wire::Client;

const MIB: usize = 1 << 20;

/// An RPC's name and its encoded request.
pub type Request = (&'static str, Vec<u8>);

pub struct Case {
    pub name: &'static str,
    /// Part of the error, with `|` between alternatives.
    pub says: &'static str,
    /// Takes about how many bytes to send, which matters to some cases only.
    pub request: fn(usize) -> Request,
}

const fn case(name: &'static str, says: &'static str, request: fn(usize) -> Request) -> Case {
    Case { name, says, request }
}

pub const PROTOBUF: &[Case] = &[
    case("a request past the limit", "over the limit of 256 MiB", |_| {
        ("ValidateResourceConfig", vec![0; 256 * MIB + 1])
    }),
    case("cut short", "cannot read Terraform's request", |size| {
        let (method, mut request) = validate("name", &text(size));
        request.pop();
        (method, request)
    }),
    case("a length of 4 GiB", "cannot read Terraform's request", |_| {
        ("ValidateResourceConfig", b"\x12\xff\xff\xff\xff\x0f".to_vec())
    }),
    case("open groups", "cannot read Terraform's request", |size| {
        ("ValidateResourceConfig", vec![0x7b; size])
    }),
    case("empty fields", "no resource named", |size| {
        ("ValidateResourceConfig", field(2, &b"\x0a\x00".repeat(size / 2)))
    }),
    case("an unknown resource", r#"no resource named "heavy_x""#, |_| {
        ("ValidateResourceConfig", field(1, b"heavy_x"))
    }),
    case("a long name", "at most 1 MiB", |size| {
        ("MoveResourceState", field(2, &vec![b'a'; size.max(MIB + 1)]))
    }),
    case("empty arguments", "at most 100000 arguments", |size| {
        ("CallFunction", [field(1, b"count"), b"\x12\x00".repeat(size / 2)].concat())
    }),
    case("flatmap entries", "at most 100000 entries", |size| {
        upgrade(&b"\x12\x00".repeat(size / 2))
    }),
];

pub const MSGPACK: &[Case] = &[
    case("cut short", "it is cut short", |size| validate("name", &text(size)[..size])),
    case("the wrong type", "name: Terraform sent a value", |_| validate("name", b"\xc3")),
    case("not UTF-8", "not UTF-8", |_| validate("name", b"\xa1\xff")),
    case("NaN", "found NaN", |_| validate("port", b"\xca\x7f\xc0\0\0")),
    case("an unknown attribute", "no such attribute", |size| validate(&"a".repeat(size), b"\xc0")),
    case("a string of 4 GiB", "it is cut short", |_| validate("name", b"\xdb\xff\xff\xff\xffa")),
    case("a list of 4 billion", "it is cut short", |_| {
        validate("numbers", b"\xdd\xff\xff\xff\xff")
    }),
    case("open arrays", "expected a number", |size| validate("numbers", &vec![0x91; size])),
    case("an exponent of a billion", "4096 characters", |_| validate("port", b"\xac1e1000000000")),
    case("a long number", "4096 characters", |size| validate("port", &string(&vec![b'1'; size]))),
    case("too many values", "at most 4000000 values", |size| {
        validate("numbers", &array(size.max(4_000_001), b"\x01"))
    }),
    case("exponents that expand", "384 MiB", |size| {
        padded(size, validate("numbers", &exponents(100_000)))
    }),
    case("values that are too much together", "384 MiB", |size| {
        let value = record("numbers", &exponents(60_000));
        let request = [field(1, b"heavy_record"), field(2, &value), field(4, &value)].concat();
        padded(size, ("PlanResourceChange", request))
    }),
    case("arguments that are too much together", "384 MiB", |size| {
        let arguments = field(2, &field(1, &exponents(1000))).repeat(1000);
        padded(size, ("CallFunction", [field(1, b"count"), arguments].concat()))
    }),
    case("an error below a long key", "expected a bool", |size| {
        validate("labels", &[b"\x81", &text(size)[..], b"\x91\x01"].concat())
    }),
    case("invalid elements below a long key", "first 100 errors", |size| {
        validate("labels", &[b"\x81", &text(size)[..], &array(1000, b"\xc0")].concat())
    }),
    case("millions of invalid elements", "first 100 errors", |size| {
        validate("numbers", &array(size.min(3_999_000), b"\xc0"))
    }),
    case("millions of invalid secrets", "first 100 errors", |size| {
        let count = size / 128;
        let secret = |index: usize| format!("{:020}", index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let secrets = (0..count).flat_map(|index| string(secret(index).as_bytes()));
        validate("secrets", &sized(0xdd, count, &secrets.collect::<Vec<u8>>()))
    }),
    case("a secret that needs escapes", "at most 4", |size| {
        // It is well formed, so it is decoded, kept for masking and copied for its validator.
        validate("secrets", &array(1, &string(&vec![1; size / 2])))
    }),
    case("a long duration", "must be a duration", |size| {
        validate("lifetime", &string(("1".repeat(size) + "s").as_bytes()))
    }),
];

pub const DYNAMIC: &[Case] = &[
    case("an unknown type", "invalid type", |_| validate("any", &dynamic(r#""text""#, b"\xc0"))),
    case("not of its type", "expected a bool", |_| validate("any", &dynamic(r#""bool""#, b"\x01"))),
    case("open brackets", "invalid JSON", |size| {
        validate("any", &dynamic(&"[".repeat(size), b"\xc0"))
    }),
    case("a deep type", "100 levels", |size| {
        let ty = [r#"["list","#.repeat(size / 9), "1".into(), "]".repeat(size / 9)].concat();
        validate("any", &dynamic(&ty, b"\xc0"))
    }),
    case("deep wrappers", "100 levels", |size| {
        validate("any", &dynamic(r#""dynamic""#, b"").repeat(size / 16))
    }),
    case("omitted attributes", "at most 4000000 values", |_| {
        let ty = r#"["list",["object",{"":"bool"}]]"#;
        validate("any", &dynamic(ty, &array(4_000_000, b"\x80")))
    }),
    case("a wide type with many nulls", "384 MiB", |size| {
        let ty = format!(r#"["list",{}]"#, wide_tuple(size.min(8 * MIB) / 8, "dynamic"));
        plan("any", &dynamic(&ty, &array(100_000, b"\xc0")))
    }),
    case("a wide type that nulls must share", "at most 128 MiB", |_| {
        let first = dynamic(&wide_tuple(100_000, "bool"), b"\xc0");
        let elements = sized(0xdd, 100_001, &[first, vec![0xc0; 100_000]].concat());
        plan("any", &dynamic(r#"["list","dynamic"]"#, &elements))
    }),
];

pub const STATE: &[Case] = &[
    case("cut short", "invalid JSON", |size| stored(&format!(r#"{{"name":"{}"#, "a".repeat(size)))),
    case("open brackets", "invalid JSON", |size| stored(&"[".repeat(size))),
    case("deep wrappers", "100 levels", |size| {
        let (open, close) = (r#"{"value":"#, r#","type":"dynamic"}"#);
        // Each level is passed over once to find its type, which counts against the memory limit.
        let levels = size.min(MIB) / 27;
        stored(&format!(r#"{{"any":{}1{}}}"#, open.repeat(levels), close.repeat(levels)))
    }),
    case("wrappers around much text", "384 MiB|100 levels", |size| {
        let (open, close) = (r#"{"value":"#.repeat(100), r#","type":"dynamic"}"#.repeat(100));
        stored(&format!(r#"{{"any":{open}[{}1]{close}}}"#, "1,".repeat(size / 2)))
    }),
    case("exponents that expand", "384 MiB", |size| {
        padded(size, stored(&format!(r#"{{"numbers":[{}1]}}"#, "1e4000,".repeat(100_000))))
    }),
    case("too many values", "at most 4000000 values", |size| {
        // Each of these objects stands for a thousand nulls.
        let names: Vec<_> = (0..1000).map(|name| format!(r#""{name}":"bool""#)).collect();
        let ty = format!(r#"["list",["object",{{{}}}]]"#, names.join(","));
        let objects = "{},".repeat(size / 3 - ty.len());
        stored(&format!(r#"{{"any":{{"value":[{objects}{{}}],"type":{ty}}}}}"#))
    }),
    case("an identity with an exponent of a billion", "4096 characters", |_| {
        let (_, request) = stored(r#"{"name":"a","port":1e1000000000}"#);
        ("UpgradeResourceIdentity", request)
    }),
    case("a flatmap's list of 4 billion", "at most 4000000 values", |_| {
        upgrade(&field(2, &[field(1, b"numbers.#"), field(2, b"4000000000")].concat()))
    }),
    case("private data that is no JSON", "private data is not JSON", |_| read(&vec![b'['; MIB])),
    case("private data past the limit", "over the limit of 4 MiB", |size| {
        read(&vec![b' '; size.max(4 * MIB + 1)])
    }),
    case("an import ID of another form", "must have the form", |_| import(&vec![b'a'; MIB])),
    case("an import ID past the limit", "at most 1 MiB", |size| {
        import(&vec![b'/'; size.max(MIB + 1)])
    }),
    case("an import ID with an exponent of a billion", "4096 characters", |_| {
        import(b"a/1e1000000000")
    }),
];

impl Case {
    /// Sends the request, and asserts that the answer is a short error with the expected text.
    pub async fn assert_refuses(&self, client: &Client, request: &Request) {
        let diagnostics = send(client, request).await;
        let errors = diagnostics.iter().filter(|found| found.severity() == Severity::Error);
        let text: String =
            errors.map(|error| format!("{}: {}\n", error.summary, error.detail)).collect();
        assert!(
            self.says.split('|').any(|says| text.contains(says)),
            "{}: {text:.1000}",
            self.name
        );
        let size: usize = diagnostics.iter().map(Message::encoded_len).sum();
        assert!(size < MIB, "{}: an answer of {size} bytes", self.name);
    }
}

pub async fn assert_serves_on(client: &Client) {
    assert_eq!(send(client, &plan("any", &dynamic(r#""bool""#, b"\xc3"))).await, []);
}

pub async fn send(client: &Client, (method, request): &Request) -> Vec<pb::Diagnostic> {
    let mut events = client.start(method, request).await;
    macro_rules! answer {
        ($module:ident) => {
            events.next::<pb::$module::Response>().await.unwrap()
        };
    }
    match *method {
        "ImportResourceState" => answer!(import_resource_state).diagnostics,
        "MoveResourceState" => answer!(move_resource_state).diagnostics,
        "PlanResourceChange" => answer!(plan_resource_change).diagnostics,
        "ReadResource" => answer!(read_resource).diagnostics,
        "UpgradeResourceIdentity" => answer!(upgrade_resource_identity).diagnostics,
        "UpgradeResourceState" => answer!(upgrade_resource_state).diagnostics,
        "ValidateResourceConfig" => answer!(validate_resource_config).diagnostics,
        _ => Vec::from_iter(answer!(call_function).error.map(|error| pb::Diagnostic {
            severity: Severity::Error.into(),
            detail: error.text,
            ..Default::default()
        })),
    }
}

// Requests are put together by hand, since many are no valid message.

fn field(number: u32, bytes: &[u8]) -> Vec<u8> {
    let mut head = Vec::new();
    encode_key(number, WireType::LengthDelimited, &mut head);
    encode_varint(bytes.len() as u64, &mut head);
    [&head, bytes].concat()
}

/// Fills a request up with a field that no protocol has.
fn padded(size: usize, (method, request): Request) -> Request {
    (method, [field(99, &vec![0; size.saturating_sub(request.len())]), request].concat())
}

fn about_record(method: &'static str, number: u32, bytes: &[u8]) -> Request {
    (method, [field(1, b"heavy_record"), field(number, bytes)].concat())
}

fn validate(attribute: &str, value: &[u8]) -> Request {
    about_record("ValidateResourceConfig", 2, &record(attribute, value))
}

pub fn plan(attribute: &str, value: &[u8]) -> Request {
    about_record("PlanResourceChange", 4, &record(attribute, value))
}

fn read(private: &[u8]) -> Request {
    about_record("ReadResource", 3, private)
}

fn import(id: &[u8]) -> Request {
    about_record("ImportResourceState", 2, id)
}

fn upgrade(raw_state: &[u8]) -> Request {
    about_record("UpgradeResourceState", 3, raw_state)
}

pub fn stored(json: &str) -> Request {
    upgrade(&field(1, json.as_bytes()))
}

/// A `DynamicValue` with a valid record, whose last attribute is the given one.
fn record(attribute: &str, value: &[u8]) -> Vec<u8> {
    field(1, &[b"\x83\xa4name\xa1a\xa4port\x01", &string(attribute.as_bytes())[..], value].concat())
}

fn sized(marker: u8, length: usize, contents: &[u8]) -> Vec<u8> {
    [&[marker], &u32::try_from(length).unwrap().to_be_bytes()[..], contents].concat()
}

fn string(bytes: &[u8]) -> Vec<u8> {
    sized(0xdb, bytes.len(), bytes)
}

fn text(length: usize) -> Vec<u8> {
    string(&vec![b'a'; length])
}

pub fn array(length: usize, element: &[u8]) -> Vec<u8> {
    sized(0xdd, length, &element.repeat(length))
}

fn exponents(count: usize) -> Vec<u8> {
    array(count, b"\xa61e4000")
}

pub fn dynamic(ty: &str, value: &[u8]) -> Vec<u8> {
    [b"\x92", &sized(0xc6, ty.len(), ty.as_bytes())[..], value].concat()
}

pub fn wide_tuple(width: usize, last: &str) -> String {
    format!(r#"["tuple",[{}"{last}"]]"#, r#""bool","#.repeat(width))
}
