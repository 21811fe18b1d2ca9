//! An archive of javac's own classes, which it would otherwise load and verify for every build.
//!
//! It comes from compiling a fixed sample, so no solution has a part in it. A JVM ignores an archive
//! that does not fit it, and one before version 13 fails to make any.

use std::ffi::OsStr;

use super::Kind;

pub const KIND: Kind = Kind {
    name: "javac's class data",
    serves: |source| source.language_name() == "java",
    script: r#"cd "$TMPDIR" && echo 'import java.io.*; import java.util.*;
        class Sample { public static void main(String[] words) throws IOException {
            List<Long> all = new ArrayList<>();
            for (String word : words) all.add(Long.parseLong(word + 1));
            all.sort((a, b) -> a < b ? -1 : 1);
            System.out.println(all + new BufferedReader(new InputStreamReader(System.in)).readLine());
        } }' > Sample.java && "$@" "-J-XX:ArchiveClassesAtExit=$0/javac.jsa" Sample.java && test -s "$0/javac.jsa""#,
    flags_end_at: "-cp",
    options: |folder| {
        let archive =
            [OsStr::new("-J-XX:SharedArchiveFile="), folder.join("javac.jsa").as_os_str()].join("".as_ref());
        vec![archive, "-J-Xlog:disable".into()]
    },
};
