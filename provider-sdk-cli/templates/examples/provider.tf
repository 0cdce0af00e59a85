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
