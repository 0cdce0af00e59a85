//! The binary that Terraform launches.

fn main() -> std::process::ExitCode {
    terraform_provider_gitea::server().serve()
}
