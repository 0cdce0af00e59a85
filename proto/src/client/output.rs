//! What a plugin writes: passed on by whole lines, and the last of it kept for an error.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A longer line is passed on in pieces of this many bytes.
pub(super) const LONGEST_LINE: usize = 4 << 20;
const KEPT_LINES: usize = 40;
const KEPT_CHARACTERS_A_LINE: usize = 400;

/// One line from a plugin, without its line break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output<'a> {
    /// From its standard error: a JSON log record, plain text, or a part of a crash report.
    Log(&'a str),
    /// What its code printed, as with `fmt.Println`. Terraform logs that as a warning.
    Printed(&'a str),
}

pub(super) type Listener = Box<dyn Fn(Output<'_>) + Send + Sync>;

/// Where all of a plugin's lines go.
pub(super) struct Transcript {
    listener: Listener,
    last_words: Mutex<LastWords>,
}

impl Transcript {
    pub(super) fn new(listener: Listener) -> Self {
        Self { listener, last_words: Mutex::default() }
    }

    pub(super) fn add(&self, output: Output<'_>) {
        let (Output::Log(line) | Output::Printed(line)) = output;
        self.lock().add(line);
        (self.listener)(output);
    }

    /// Go's `log.Fatal` writes a record at the info level and exits with 1.
    pub(super) fn last_words(&self, exit_code: Option<i32>) -> String {
        let words = self.lock();
        let fatal = words.final_info.as_deref().filter(|_| exit_code == Some(1));
        let mut lines = Vec::from_iter(words.lines.iter().cloned());
        lines.extend(fatal.map(readable));
        lines.join("\n").trim().to_owned()
    }

    fn lock(&self) -> MutexGuard<'_, LastWords> {
        self.last_words.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Calls `each` with every line of `pipe`, until that closes.
pub(super) fn read_lines(pipe: impl Read, mut each: impl FnMut(&str)) {
    let mut pipe = BufReader::with_capacity(64 << 10, pipe);
    let mut line = Vec::new();
    while let Ok(1..) = pipe.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line) {
        each(String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']));
        line.clear();
    }
}

#[derive(Default)]
struct LastWords {
    lines: VecDeque<String>,
    /// A crash report starts with its cause, so its first lines are kept instead of its last.
    is_crashing: bool,
    /// The last line, if it is a record at the info level.
    final_info: Option<String>,
}

impl LastWords {
    fn add(&mut self, line: &str) {
        // The routine log says nothing of the end, and may quote requests with their secrets.
        let is_info = has_level(line, r#""@level":"info""#, "[INFO]");
        self.final_info = is_info.then(|| line.to_owned());
        let is_routine = is_info
            || has_level(line, r#""@level":"trace""#, "[TRACE]")
            || has_level(line, r#""@level":"debug""#, "[DEBUG]");
        if is_routine {
            return;
        }
        if !self.is_crashing && starts_crash_report(line) {
            self.is_crashing = true;
            self.lines.clear();
        }
        if self.lines.len() == KEPT_LINES {
            if self.is_crashing {
                return;
            }
            self.lines.pop_front();
        }
        self.lines.push_back(readable(line));
    }
}

/// Go starts one with `panic: `, `fatal error: ` or a signal, as in `SIGSEGV: segmentation violation`.
fn starts_crash_report(line: &str) -> bool {
    let Some((cause, _)) = line.split_once(": ") else { return false };
    let is_signal = cause.starts_with("SIG") && cause.chars().all(|c| c.is_ascii_uppercase());
    is_signal || matches!(cause, "panic" | "fatal error")
}

/// Searching is much cheaper than parsing, and a Go provider writes dozens of records a call.
fn has_level(line: &str, in_record: &str, in_text: &str) -> bool {
    line.contains(if line.starts_with('{') { in_record } else { in_text })
}

/// A record's message or else the line itself, cut short and with nothing that a terminal obeys.
fn readable(line: &str) -> String {
    let record: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
    let text = record["@message"].as_str().unwrap_or(line);
    let harmless = |c: char| if c.is_control() && c != '\n' { ' ' } else { c };
    text.chars().take(KEPT_CHARACTERS_A_LINE).map(harmless).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_words(stderr: &[u8], exit_code: i32) -> String {
        let transcript = Transcript::new(Box::new(|_| {}));
        read_lines(stderr, |line| transcript.add(Output::Log(line)));
        transcript.last_words(Some(exit_code))
    }

    #[test]
    fn the_routine_log_is_left_out() {
        let stderr = br#"{"@level":"debug","@message":"password=1"}
2026/01/02 15:04:05 [DEBUG] password=2
{"@level":"error","@message":"no route","body":"password=3"}
plain
{"@level":"info","@message":"giving up"}"#;
        assert_eq!(last_words(stderr, 2), "no route\nplain");
        assert_eq!(last_words(stderr, 1), "no route\nplain\ngiving up");
    }

    #[test]
    fn a_crash_report_keeps_its_start_and_other_text_its_end() {
        let numbers: String = (1..=100).map(|number| format!("{number}\r\n")).collect();
        let text = last_words(numbers.as_bytes(), 2);
        assert!(text.starts_with("61\n") && text.ends_with("\n100"), "{text}");
        let report = last_words(format!("earlier\npanic: nil map\n{numbers}").as_bytes(), 2);
        assert!(report.starts_with("panic: nil map\n1\n") && report.ends_with("\n39"), "{report}");
    }

    #[test]
    fn noise_is_made_harmless_and_short() {
        assert_eq!(last_words(b"a\x1b[2J\xff\0b", 2), "a [2J\u{fffd} b");
        assert_eq!(last_words(&[b'x'; 100_000], 2).len(), KEPT_CHARACTERS_A_LINE);
    }
}
