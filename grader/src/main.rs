fn main() -> std::process::ExitCode {
    grader::main()
}
