resource "random_uuid7" "tenant" {}
