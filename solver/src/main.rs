//! The `kalmar` program.

fn main() -> std::process::ExitCode {
    kalmar::program::main(kalmar::Catalogue::default())
}
