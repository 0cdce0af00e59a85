//! The core of the `http` provider's data source, for a benchmark whose `read` awaits a socket.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;

#[derive(Provider)]
struct Http;

impl Configure for Http {
    type Client = reqwest::Client;

    async fn configure(_: Setup<Self>) -> Result<reqwest::Client> {
        #[allow(deprecated, reason = "ring is the backend that the SDK already builds")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Ok(reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?)
    }
}

#[derive(DataSource)]
#[tf(exact_name = "http")]
struct Page {
    url: String,
    #[tf(computed)]
    status_code: u16,
    #[tf(computed)]
    response_headers: BTreeMap<String, String>,
    #[tf(computed)]
    response_body: String,
}

impl Lookup for Page {
    type Client = reqwest::Client;

    async fn read(client: &reqwest::Client, req: Fetch<Self>) -> Result<Self> {
        let response = client.get(&req.input.url).send().await?;
        let mut response_headers = BTreeMap::new();
        for (name, value) in response.headers() {
            response_headers.insert(name.to_string(), value.to_str()?.to_owned());
        }
        let status_code = response.status().as_u16();
        let response_body = response.text().await?;
        Ok(Self { url: req.input.url, status_code, response_headers, response_body })
    }
}

fn main() -> ExitCode {
    Server::new::<Http>().data_source::<Page>().serve()
}
