//! Parsing and tracing, with the real compiler's parser.

use std::sync::{LazyLock, Mutex};
use tce::internals::compiler::Session;
use tce::internals::config::Config;
use tce::internals::syntax::{Program, Tree};

fn parse(text: &str) -> (Program, Tree) {
    static SESSION: LazyLock<Mutex<Session>> =
        LazyLock::new(|| Session::new(&Config::default()).unwrap().into());
    let program = Program::parse(text).unwrap();
    let tree = SESSION.lock().unwrap().parse(&[&program]).unwrap().remove(0);
    (program, tree.unwrap())
}

#[test]
fn nodes_have_the_offsets_of_the_whole_program_and_no_comments() {
    let (_, tree) = parse(
        "// FILE: a.kt\nval é = \"😀\"\n// FILE: J.java\nclass J {}\n// FILE: b.kt\n\
         /** Doc. */\ncontext(c: (Int) -> Int)\ninline fun f() = c(2) // Note.\n",
    );
    assert!(!tree.has_errors());
    assert_eq!(tree.files().count(), 2);
    let function = tree.nodes().find(|node| node.kind() == "FUN").unwrap();
    assert_eq!(function.text(), "context(c: (Int) -> Int)\ninline fun f() = c(2)");
    assert!(function.has_modifier("inline") && !function.has_modifier("suspend"));
    assert_eq!(Vec::from_iter(function.tokens().map(|token| token.0)), ["fun", "="]);
}

#[test]
fn a_syntax_error_is_reported_and_the_rest_is_read() {
    let (_, tree) = parse("val a = 1 +\nclass\nfun f() = 1");
    assert!(tree.has_errors() && tree.nodes().any(|node| node.name() == Some("f")));
}
