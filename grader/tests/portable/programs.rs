//! Small programs. Each reads two numbers.

pub const SUM_PY: &str = "print(sum(map(int, input().split())))\n";
pub const WRONG_PY: &str = "a, b = map(int, input().split())\nprint(a + b + (a > 5))\n";

/// The same text is a C and a C++ program. `body` sees the numbers as `a` and `b`.
pub fn native(body: &str) -> String {
    format!(
        "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
         long long a, b;\n\
         int deep(long long n) {{ volatile char room[200]; room[0] = 1; return n ? deep(n - 1) * room[0] : 0; }}\n\
         int main(void) {{ if (scanf(\"%lld %lld\", &a, &b) != 2) return 9;\n{body}\nreturn 0; }}\n"
    )
}

pub fn sum() -> String {
    native(r#"printf("%lld\n", a + b);"#)
}
