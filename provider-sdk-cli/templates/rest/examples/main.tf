terraform {
  required_providers {
    @NAME@ = {
      source = "@NAMESPACE@/@NAME@"
    }
  }
}

# Set @UPPER@_ENDPOINT and @UPPER@_TOKEN.
provider "@NAME@" {}

resource "@NAME@_note" "example" {
  name = "welcome"
  text = "Hello from Rust."
}

output "words" {
  value = @NAME@_note.example.words
}
