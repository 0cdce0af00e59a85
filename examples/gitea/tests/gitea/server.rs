//! A throw-away Gitea server on loopback. The tests of `cargo provider openapi` use it too.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use provider_sdk_testing::Installer;
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Gitea {
    process: Child,
    dir: TempDir,
    pub url: String,
    /// That of the administrator, `root`.
    pub token: String,
}

impl Gitea {
    pub fn start() -> Self {
        // A port that is free now may be another's by the time Gitea listens.
        let free_port = || TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        (0..5).find_map(|_| Self::start_at(free_port())).expect("Gitea could listen on no port")
    }

    /// `None` if the port is taken.
    pub fn start_at(port: u16) -> Option<Self> {
        let dir = tempfile::tempdir().unwrap();
        let settings = include_str!("app.ini")
            .replace("{dir}", dir.path().to_str().unwrap())
            .replace("{port}", &port.to_string());
        fs::write(dir.path().join("app.ini"), settings).unwrap();
        run(dir.path(), "migrate");
        run(
            dir.path(),
            "admin user create --admin --username root --password root-password --email root@example.com",
        );
        let token = new_token(dir.path(), "root");
        let log = File::create(dir.path().join("log.txt")).unwrap();
        let mut web = command(dir.path(), "web");
        let process = web.stderr(log.try_clone().unwrap()).stdout(log).spawn().unwrap();
        let mut gitea = Self { process, dir, url: format!("http://127.0.0.1:{port}"), token };
        gitea.has_its_port().then_some(gitea)
    }

    /// Waits until Gitea answers, or says that it cannot listen. It does not exit when it cannot.
    fn has_its_port(&mut self) -> bool {
        let deadline = Instant::now() + PATIENCE;
        while let Err(error) = self.request("GET", "user", &self.authorization(), &Value::Null) {
            let log = self.log();
            if log.contains("Unable to GetListener") {
                return false;
            }
            let is_running = self.process.try_wait().unwrap().is_none();
            assert!(is_running && Instant::now() < deadline, "Gitea did not start: {error}\n{log}");
            std::thread::sleep(Duration::from_millis(20));
        }
        true
    }

    /// Sends a request as the administrator. It must succeed.
    pub fn send(&self, method: &str, path: &str, body: Value) -> Value {
        let answer = self.request(method, path, &self.authorization(), &body);
        answer.unwrap_or_else(|error| panic!("{method} {path}: {error}"))
    }

    pub fn get(&self, path: &str) -> Value {
        self.send("GET", path, Value::Null)
    }

    /// Checks that the object at `path` has each member of `expected`.
    #[track_caller]
    pub fn check(&self, path: &str, expected: Value) {
        let object = self.get(path);
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&object[key], value, "`{key}` of {path}");
        }
    }

    /// Adds a user who is no administrator, and returns a token of theirs.
    pub fn add_user(&self, name: &str) -> String {
        let user = json!({
            "username": name, "email": format!("{name}@example.com"),
            "password": "first-password", "must_change_password": false,
        });
        self.send("POST", "admin/users", user);
        new_token(self.dir.path(), name)
    }

    pub fn can_sign_in(&self, user: &str, password: &str) -> bool {
        let credentials = BASE64_STANDARD.encode(format!("{user}:{password}"));
        self.request("GET", "user", &format!("Basic {credentials}"), &Value::Null).is_ok()
    }

    /// The requests that Gitea served while `work` ran, as in `GET /api/v1/user`.
    pub fn requests_during(&self, work: impl FnOnce()) -> Vec<String> {
        let start = self.mark_log();
        work();
        let end = self.mark_log();
        let log = self.log();
        let lines =
            log[start..end].lines().filter_map(|line| line.split_once("router: completed "));
        let requests = lines.filter_map(|(_, rest)| Some(rest.split_once(" for ")?.0.to_owned()));
        requests.collect()
    }

    /// Gitea writes its log a little late. This waits for that, and gives the log's length.
    fn mark_log(&self) -> usize {
        static MARKS: AtomicUsize = AtomicUsize::new(0);
        let mark = format!("version?mark={}", MARKS.fetch_add(1, Ordering::Relaxed));
        self.get(&mark);
        let position = || self.log().find(&format!("{mark} "));
        wait_until(|| position().is_some());
        position().unwrap()
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.dir.path().join("log.txt")).unwrap()).into_owned()
    }

    fn authorization(&self) -> String {
        format!("token {}", self.token)
    }

    fn request(
        &self,
        method: &str,
        path: &str,
        authorization: &str,
        body: &Value,
    ) -> Result<Value, ureq::Error> {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}/api/v1/{path}", self.url))
            .header("Authorization", authorization)
            .header("Content-Type", "application/json")
            .body(if body.is_null() { String::new() } else { body.to_string() })?;
        let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(PATIENCE));
        let agent = config.build().new_agent();
        let text = agent.run(request)?.body_mut().read_to_string()?;
        Ok(if text.is_empty() { Value::Null } else { serde_json::from_str(&text).unwrap() })
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_done() {
        assert!(Instant::now() < deadline, "Gitea took too long");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn new_token(dir: &Path, user: &str) -> String {
    let arguments =
        format!("admin user generate-access-token --raw --scopes all --username {user}");
    let output = run(dir, &arguments);
    // Gitea's log shares the output, and a line of it may come before the token or after it.
    let is_token = |line: &&str| line.len() == 40 && line.bytes().all(|b| b.is_ascii_hexdigit());
    output.lines().find(is_token).unwrap_or_else(|| panic!("no token in {output}")).to_owned()
}

fn run(dir: &Path, arguments: &str) -> String {
    let output = command(dir, arguments).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "gitea {arguments}: {stdout}{stderr}");
    stdout
}

fn command(dir: &Path, arguments: &str) -> Command {
    let programs = programs();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = [programs.clone()].into_iter().chain(std::env::split_paths(&path));
    let mut command = Command::new(programs.join("gitea"));
    command.arg("--config").arg(dir.join("app.ini")).args(arguments.split(' ')).current_dir(dir);
    command.env_clear().env("HOME", dir).env("PATH", std::env::join_paths(path).unwrap());
    // Without this variable, a program on Windows can open no socket.
    command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    command
}

/// Gitea. conda-forge's comes with the Git that it calls; the makers' needs one on `PATH`.
fn programs() -> PathBuf {
    let prefix = Installer::new().conda_package("gitea", "1.25.5");
    prefix.unwrap_or_else(|error| panic!("These tests need a Gitea server. {error}")).join("bin")
}
