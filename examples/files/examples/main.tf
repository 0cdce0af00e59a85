provider "files" {
  root = "out"
}

resource "files_file" "hello" {
  path    = "hello.txt"
  content = "Hello from Rust!\n"
}

output "file" {
  value = abspath("out/${files_file.hello.path}")
}
