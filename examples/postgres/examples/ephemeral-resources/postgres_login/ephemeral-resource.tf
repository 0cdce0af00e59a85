ephemeral "postgres_login" "reports" {
  member_of = ["pg_read_all_data"]
  ttl       = "5m"
}
