data "postgres_server" "this" {}

output "major_version" {
  value = data.postgres_server.this.major_version
}
