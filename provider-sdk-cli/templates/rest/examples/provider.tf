terraform {
  required_providers {
    @NAME@ = {
      source = "@NAMESPACE@/@NAME@"
    }
  }
}

# The token comes from @UPPER@_TOKEN.
provider "@NAME@" {
  endpoint = "https://api.example.com/v1"
}
