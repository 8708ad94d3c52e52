//! The `kalmar` program.

#[global_allocator]
static ALLOCATOR: kalmar::program::Allocator = kalmar::program::Allocator;

fn main() -> std::process::ExitCode {
    kalmar::program::main(kalmar::Catalogue::default())
}
