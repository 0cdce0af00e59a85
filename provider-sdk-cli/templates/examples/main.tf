terraform {
  required_providers {
    @NAME@ = {
      source = "@NAMESPACE@/@NAME@"
    }
  }
}

provider "@NAME@" {
  directory = "notes"
}

resource "@NAME@_note" "example" {
  name = "welcome"
  text = "Hello from Rust."
}

output "words" {
  value = @NAME@_note.example.words
}
