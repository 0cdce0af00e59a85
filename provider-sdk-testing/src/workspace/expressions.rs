//! Seeing the value of an expression.

use std::fs;

use super::state_file::STATE;
use super::steps::CHECK_PLAN;
use super::{Result, Workspace};
use crate::failure::{Failure, OrPanic, expect_error};
use crate::json::{Diagnostic, Observed};

/// Writes `$VALUE` beside the directory that the CLI runs in.
const ECHO: &str = if cfg!(windows) {
    r#"interpreter = ["PowerShell", "-Command"]
    command = "[IO.File]::WriteAllText('../echo.json', $env:VALUE)""#
} else {
    r#"command = "printf %s \"$VALUE\" > ../echo.json""#
};

/// Expressions.
impl Workspace {
    /// The planned value of an expression in the root module, such as a call of a provider's
    /// function. One list or object of many calls costs no more than a single call.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Observed {
        self.try_eval(expression).or_panic()
    }

    /// [`eval`](Self::eval), which may fail.
    pub fn try_eval(&mut self, expression: &str) -> Result<Observed> {
        self.step("eval", |tf| {
            // The tuple keeps a null, for which Terraform would drop the output.
            tf.options.addition =
                Some(format!("output \"zz_test\" {{\n  value = [(\n{expression}\n  )]\n}}\n"));
            Ok(tf.make_plan(CHECK_PLAN, &[])?.output("zz_test").get("[0]"))
        })
    }

    /// Expects [`eval`](Self::eval) to fail, and returns the error that contains `text`.
    #[track_caller]
    pub fn eval_error(&mut self, expression: &str, text: &str) -> Diagnostic {
        expect_error("eval", self.try_eval(expression), text)
    }

    /// Applies the configuration, and returns what an ephemeral expression, such as
    /// `ephemeral.random_password.a.result`, was during that apply. It enters no plan or state.
    #[track_caller]
    pub fn ephemeral(&mut self, expression: &str) -> Observed {
        self.try_ephemeral(expression).or_panic()
    }

    /// [`ephemeral`](Self::ephemeral), which may fail.
    pub fn try_ephemeral(&mut self, expression: &str) -> Result<Observed> {
        self.step("ephemeral", |tf| {
            // A provisioner is the one place outside a provider that such a value may go to.
            tf.options.addition = Some(format!(
                "resource \"terraform_data\" \"zz_test\" {{\n  provisioner \"local-exec\" {{\n    \
                 {ECHO}\n    environment = {{ VALUE = jsonencode(\n{expression}\n    ) }}\n  }}\n}}\n"
            ));
            let ran = tf.main_command(&["apply", "-auto-approve", "-json"], &[])?;
            let file = tf.root.path().join("echo.json");
            let json = fs::read_to_string(&file);
            let _ = fs::remove_file(file);
            tf.write_state(STATE, Some("terraform_data.zz_test"))?;
            ran.succeeded()?;
            serde_json::from_str(&json?).map_err(Failure::new)
        })
    }
}
