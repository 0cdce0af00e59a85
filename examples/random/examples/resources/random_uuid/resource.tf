resource "random_uuid" "tenant" {}
