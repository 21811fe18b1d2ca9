//! A small problem for the authoring commands: how many distinct numbers does a list have?

use crate::kit::{Project, c};

pub const SETTINGS: &str = "testcases/distinct/problem.toml";
pub const REFERENCE: &str = "reference = \"../../solutions/distinct/right.c\"\n";
pub const HELPERS: &str = "generator = \"gen.c\"\nvalidator = \"valid.c\"\n";
pub const GENERATE: &str = "[generate]\n\"secret/a\" = \"1 5\"\n\"secret/b\" = \"2 500\"\n";

/// Prints 30 + SIZE numbers, after some statements of the caller's.
pub fn generator(first: &str) -> String {
    c(&format!(
        r#"srand(atoi(argv[1]));int n=30+atoi(argv[2]);{first}printf("%d\n",n);
           for(int i=0;i<n;i++)printf("%d%c",1+rand()%1000,i+1<n?' ':'\n');"#
    ))
}

/// The statements run when `n` is the length and `k` the right answer.
pub fn solution(then: &str) -> String {
    c(&format!(
        r#"int n=0,v,k=0;static int seen[1001];scanf("%d",&n);
           for(int i=0;i<n;i++)if(scanf("%d",&v)==1)k+=!seen[v%1001]++;{then}printf("%d\n",k);"#
    ))
}

/// With one case, the right solution, and these settings.
pub fn project(settings: &[&str]) -> Project {
    let validator = r#"int n,v,k=0;if(scanf("%d",&n)!=1||n<1)return 1;
        for(;scanf("%d",&v)==1;k++)if(v<1||v>1000){fprintf(stderr,"%d is out of range",v);return 1;}
        return k!=n||!feof(stdin);"#;
    let project = Project::new();
    project
        .write(SETTINGS, settings.concat())
        .write("testcases/distinct/gen.c", generator(""))
        .write("testcases/distinct/valid.c", c(validator))
        .write("testcases/distinct/1.in", "2\n1 2\n")
        .write("testcases/distinct/1.ans", "2\n")
        .write("solutions/distinct/right.c", solution(""));
    project
}

/// A testlib checker that accepts the answer and the number one above it.
pub fn checker() -> String {
    c(
        r#"int got,want;if(fscanf(fopen(argv[2],"r"),"%d",&got)!=1||fscanf(fopen(argv[3],"r"),"%d",&want)!=1||got<1)
         {fprintf(stderr,"not a count");return 1;}return got!=want&&got!=want+1;"#,
    )
}
