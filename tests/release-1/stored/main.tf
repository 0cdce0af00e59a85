variable "revision" { default = 1 }

resource "first_values" "a" {
  name      = "é \"🦀\" $${x}\n"
  revision  = var.revision
  flag      = true
  integers  = [-128, -170141183460469231731687303715884105728, 340282366920938463463374607431768211455]
  floats    = [0.1, 9.200864349327219, 1e-30]
  number    = 123456789012345678901234567890.000000000000000000001
  dynamic   = { list = tolist(["a"]), set = toset([1, 2]), tuple = [true, 0.5], none = tostring(null) }
  json      = "{ \"b\": [1.0, null], \"a\": \"x\" }"
  duration  = "90m"
  addresses = ["2001:DB8::1", "192.0.2.1:443", "00-00-5E-00-53-01", "2001:DB8::/32"]
  times     = ["2030-01-02T17:04:05.5+02:00", "2030-01-02"]
  path      = "a//b/"
  url       = "HTTPS://Example.com"
  uuid      = "67E55044-10B1-426F-9247-BB680E5FE0C8"
  host      = "Example.COM"
  level     = 3
  token     = "not a secret"
  password  = "never stored"
  empty     = {}
  holes     = [1, null]
  labels    = { "a.b" = ["y", "x"], "" = [] }

  timeouts {
    create = "1h30m"
  }
}

resource "first_nesting" "a" {
  single   = { host = "A" }
  list     = [{ host = "B", port = 2 }, { host = "A" }]
  set      = [{ host = "B", port = 2 }, { host = "A" }]
  map      = { "k.1" = { host = "A" } }
  plain    = { host = "A", port = null }
  host     = "Flat"
  sources  = [{ url = "u" }, { inline = { text = "t" } }, { empty = {} }]
  tier     = "cold_storage"
  timeouts = { create = "5m" }

  single_block { host = "A" }
  one_block { host = "A" }
  list_block { host = "B" }
  list_block { host = "A" }
  set_block { host = "A" }
  map_block "k" { host = "A" }
}

resource "first_record" "a" {
  name    = "www"
  weights = { a = 0.25 }
}

resource "first_queue" "a" {
  name = "jobs"
}

# Its create failed after a checkpoint, so it is stored as tainted.
resource "first_queue" "tainted" {
  name       = "half-made"
  depends_on = [first_values.a, first_nesting.a, first_record.a, first_queue.a]
}
