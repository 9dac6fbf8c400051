//! Building, linking and running apart, and sessions that share compilers.

use super::*;

fn build(session: &mut Session, backend: &Backend, text: &str, against: &[&Artifact]) -> Artifact {
    session.build(backend, &Program::parse(text).unwrap(), against).unwrap().unwrap()
}

/// The client keeps the constant that it was built against, and calls the function it is linked with.
fn swaps_a_library(name: &str) {
    let backend = backend(name);
    with_session(|session| {
        let [first, second] = ["1", "2"].map(|version| {
            let text =
                format!("// MODULE: lib\nconst val C = \"{version}\"\nfun f() = \"{version}\"");
            build(session, &backend, &text, &[])
        });
        let client = build(session, &backend, "fun box() = C + f()", &[&first]);
        let endings = [&first, &second].map(|library| {
            let executable = session.link(&backend, &client, &[library]).unwrap().unwrap();
            session.run(&executable).unwrap().ending
        });
        assert_eq!(endings, ["11", "12"].map(|text| Ending::Returned(Some(text.into()))));
    });
}

#[test]
fn a_jvm_client_is_linked_with_another_version_of_its_library() {
    swaps_a_library("jvm");
}

#[test]
fn a_native_client_is_linked_with_another_version_of_its_klib() {
    swaps_a_library("native");
}

#[test]
fn class_files_can_be_read_until_the_artifact_is_dropped() {
    let artifact = with_session(|session| build(session, &backend("jvm"), "class A", &[]));
    let class = std::path::Path::new(&artifact.outputs()[0]).join("A.class");
    assert!(std::fs::read(&class).unwrap().starts_with(&[0xCA, 0xFE]));
    drop(artifact);
    assert!(!class.exists());
}

#[test]
fn a_build_that_fails_gives_the_diagnostics() {
    let program = Program::parse("val a = missing").unwrap();
    let built = with_session(|session| session.build(&backend("jvm"), &program, &[]).unwrap());
    let Err(Compilation::Rejected(errors)) = built else { panic!("it was not rejected") };
    assert_eq!((&*errors[0].name, errors[0].offset), ("UNRESOLVED_REFERENCE", Some(8)));
}

#[test]
fn a_session_that_shares_a_compiler_pays_only_for_its_own_work() {
    with_session(|first| {
        let (jvm, request) = (backend("jvm"), Request::to(Stage::Check));
        compile_in(first, &jvm, &[OK], request);
        let (before, mut second) = (first.cpu_time(), first.share());
        compile_in(&mut second, &jvm, &[OK], request);
        assert!(first.cpu_time() == before && !second.cpu_time().is_zero());
    });
}
