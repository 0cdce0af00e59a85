resource "@NAME@_note" "example" {
  name = "welcome"
  text = "Hello from Rust."
}
