resource "files_file" "hello" {
  path    = "hello.txt"
  content = "Hello from Rust!\n"
  mode    = "0600"
}
