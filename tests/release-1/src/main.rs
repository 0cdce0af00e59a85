fn main() -> std::process::ExitCode {
    provider_sdk_release_1::store::server().serve()
}
