//! A throw-away PostgreSQL server on loopback.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::net::TcpListener;
#[cfg(unix)]
use std::os::unix::{fs::MetadataExt, fs::PermissionsExt, fs::chown, process::CommandExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use provider_sdk_testing::{Installer, Plugin, Workspace};
use tempfile::TempDir;

pub const ADMIN_PASSWORD: &str = "the admin's \"secret\"";

/// PostgreSQL refuses to run as root.
#[cfg(unix)]
const NOBODY: u32 = 65534;

pub struct Server {
    dir: TempDir,
    programs: PathBuf,
    port: u16,
    #[cfg_attr(windows, allow(dead_code))]
    is_root: bool,
}

impl Server {
    pub fn start(offers_tls: bool) -> Self {
        let dir = tempfile::tempdir().unwrap();
        #[cfg(unix)]
        let is_root = fs::metadata(dir.path()).unwrap().uid() == 0;
        #[cfg(windows)]
        let is_root = false;
        let programs = installed().unwrap_or_else(|| from_conda_forge(dir.path(), is_root));
        // Held until the server starts, so that no other test is given the same port.
        let reserved = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = reserved.local_addr().unwrap().port();
        let server = Self { dir, programs, port, is_root };
        #[cfg(unix)]
        server.own(server.dir.path());
        server.write("password", ADMIN_PASSWORD);
        server.run(
            "initdb",
            "-D data -U admin -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync",
        );

        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        server.write("data/server.crt", &pem("CERTIFICATE", identity.cert.der()));
        server.write("data/server.key", &pem("PRIVATE KEY", &identity.signing_key.serialize_der()));
        let settings = format!(
            "listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\n\
             ssl = {offers_tls}\nfsync = off\nlog_statement = all\n"
        );
        server.write("data/postgresql.auto.conf", &settings);
        drop(reserved);
        server.resume();
        server
    }

    pub fn resume(&self) {
        self.run("pg_ctl", "start -D data -w -l log");
    }

    /// Ends the server as a crash would.
    pub fn kill(&self) {
        self.run("pg_ctl", "stop -D data -w -m immediate");
    }

    pub fn certificate(&self) -> PathBuf {
        self.dir.path().join("data/server.crt")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.dir.path().join("log")).unwrap()
    }

    /// A workspace whose provider finds this server through the environment.
    pub fn workspace(&self, provider: impl Into<Plugin>) -> Workspace {
        let mut tf = Workspace::new(provider);
        for (name, value) in self.variables("admin", ADMIN_PASSWORD) {
            tf.env(name, value);
        }
        tf.env_remove("PGDATABASE").env_remove("PGSSLROOTCERT");
        tf
    }

    pub fn psql(&self, user: &str, password: &str) -> Command {
        let mut psql = Command::new(self.programs.join("psql"));
        psql.args(["-XAtqw", "-v", "ON_ERROR_STOP=1"])
            .env_clear()
            .envs(system_root())
            .envs(self.variables(user, password));
        psql
    }

    pub fn can_log_in(&self, user: &str, password: &str) -> bool {
        self.psql(user, password)
            .args(["-d", "postgres", "-c", ""])
            .output()
            .unwrap()
            .status
            .success()
    }

    /// The output of `sql`, run by the admin.
    pub fn sql(&self, database: &str, sql: &str) -> String {
        let output =
            self.psql("admin", ADMIN_PASSWORD).args(["-d", database, "-c", sql]).output().unwrap();
        assert!(output.status.success(), "{sql}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn variables(&self, user: &str, password: &str) -> [(&'static str, String); 4] {
        [
            ("PGHOST", "127.0.0.1".into()),
            ("PGPORT", self.port.to_string()),
            ("PGUSER", user.into()),
            ("PGPASSWORD", password.into()),
        ]
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.args(arguments.split(' ')).current_dir(&self.dir).env_clear().envs(system_root());
        #[cfg(unix)]
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    fn run(&self, program: &str, arguments: &str) {
        let output = self.command(program, arguments).output().unwrap();
        let log = fs::read_to_string(self.dir.path().join("log")).unwrap_or_default();
        assert!(
            output.status.success(),
            "{program}: {}{log}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.dir.path().join(name);
        fs::write(&path, text).unwrap();
        #[cfg(unix)]
        {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
            self.own(&path);
        }
    }

    #[cfg(unix)]
    fn own(&self, path: &Path) {
        if self.is_root {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl", "stop -D data -w -m immediate").output();
    }
}

/// Without this variable, a program on Windows can open no socket.
fn system_root() -> Option<(&'static str, std::ffi::OsString)> {
    Some(("SYSTEMROOT", std::env::var_os("SYSTEMROOT")?))
}

fn pem(label: &str, der: &[u8]) -> String {
    let lines: String = der.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// On `PATH`, or where Debian puts it.
fn installed() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut places =
        std::env::split_paths(&path).chain(debian.map(|version| version.path().join("bin")));
    places.find(|place| {
        ["initdb", "pg_ctl", "psql"]
            .iter()
            .all(|program| place.join(format!("{program}{EXE_SUFFIX}")).is_file())
    })
}

fn from_conda_forge(dir: &Path, is_root: bool) -> PathBuf {
    // The server's user cannot read root's cache.
    let installer =
        if is_root { Installer::new().cache(dir.join("cache")) } else { Installer::new() };
    let prefix = installer.conda_package("postgresql", "17").unwrap_or_else(|error| {
        panic!(
            "These tests need a PostgreSQL server. Install `postgresql` or `micromamba`. {error}"
        )
    });
    prefix.join("bin")
}
