fn main() -> std::process::ExitCode {
    kalmar::program::main(kalmar::Catalogue::default().with(&domineering::DOMINEERING))
}
