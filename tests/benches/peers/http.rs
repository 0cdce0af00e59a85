//! Reads of the `http` data source, each of which awaits an API on this machine.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use provider_sdk_proto::tfplugin6 as pb;

use crate::calls::{NULL, configured, raw, runtime};
use crate::milliseconds;
use crate::process::Process;

const READS: u32 = 200;
const LATENCY: Duration = Duration::from_millis(3);
const BODY: &str = r#"{"name":"web","size":3}"#;

/// Each answer closes its connection, since Go's provider would not use one again.
static URL: LazyLock<String> = LazyLock::new(|| {
    let api = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", api.local_addr().unwrap());
    thread::spawn(move || {
        for mut connection in api.incoming().map(Result::unwrap) {
            BufReader::new(&connection).lines().find(|line| line.as_ref().unwrap().is_empty());
            thread::sleep(LATENCY);
            let answer = format!(
                "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: application/json\r\n\
                 content-length: {}\r\n\r\n{BODY}",
                BODY.len()
            );
            connection.write_all(answer.as_bytes()).unwrap();
        }
    });
    url
});

/// The provider's CPU time per read, in milliseconds.
pub fn cpu_per_read(binary: &Path) -> f64 {
    let process = Process::launch(binary);
    // In JSON, the attributes that only one provider has can be left out.
    let json = serde_json::json!({ "url": *URL }).to_string().into();
    let request = pb::read_data_source::Request {
        type_name: "http".into(),
        config: Some(pb::DynamicValue { json, ..Default::default() }),
        provider_meta: raw(NULL),
        ..Default::default()
    };
    runtime().block_on(async {
        let client = configured(&process).await;
        let read = async || {
            let answer: pb::read_data_source::Response =
                client.call("ReadDataSource", &request).await;
            assert_eq!(answer.diagnostics, []);
            assert!(String::from_utf8_lossy(&answer.state.unwrap().msgpack).contains(BODY));
        };
        read().await;
        let before = process.cpu_time();
        for _ in 0..READS {
            read().await;
        }
        milliseconds(process.cpu_time() - before) / f64::from(READS)
    })
}
