//! Variants, other releases and the user's own backends.

use super::*;
use tce::internals::config::BackendConfig;
use tce::internals::syntax::Platform;

#[test]
fn an_old_release_has_only_the_library_of_its_day() {
    let jvm = backend_of("1.4.10", "jvm");
    let library = with_session(|session| session.library(&jvm)).unwrap();
    let has = |name: &str| library.callables.iter().any(|callable| &*callable.name == name);
    assert!(has("runningFold") && !has("replaceFirstChar"));
}

#[test]
fn a_variant_changes_the_code_unless_the_program_needs_a_mode() {
    let text = "fun box() = {}.javaClass.isSynthetic.toString()";
    check(&backend("jvm"), &[(text, "true")]);
    check(
        &backend("jvm-class-lambdas"),
        &[(text, "false"), (&format!("// LAMBDAS: INDY\n{text}"), "true")],
    );
}

#[test]
fn the_papers_release_has_its_three_configurations() {
    let backends = Backends::resolve(&Config { kotlin: "1.4.10".into(), ..config("") }).unwrap();
    let names: Vec<&str> = backends.enabled.iter().map(|backend| backend.name.as_str()).collect();
    assert_eq!(names, ["jvm", "jvm-ir", "js"]);
    let version = "fun box() = \"${KotlinVersion.CURRENT}\"";
    for backend in &backends.enabled {
        check(backend, &[(version, "1.4.10"), ("fun box() { error(1) }", "IllegalStateException")]);
    }
    let typed =
        compile(&backends.enabled[0], &[OK], Request { types: true, ..Request::to(Stage::Check) });
    assert_eq!(typed[0].facts.len(), 1);
}

#[test]
fn the_papers_release_gives_each_program_of_a_batch_its_coverage() {
    let jvm = backend_of("1.4.10", "jvm");
    let rich = "enum class E { A, B }\nfun box() = try { when (E.A) { E.A -> \"OK\"; E.B -> \"\" } } finally { }";
    let request = Request { coverage: true, ..Request::to(Stage::Compile) };
    let outcomes = compile(&jvm, &[OK, rich, OK], request);
    let [before, rich, after] = [0, 1, 2].map(|slot| outcomes[slot].coverage.clone().unwrap());
    let own = rich.without(&before).without(&after).count();
    assert!(own > 3_000, "{own}");
}

fn with_own_backend(kotlin: Option<&str>, flag: &str) -> anyhow::Result<Backend> {
    let (kotlin, flags) = (kotlin.map(Into::into), vec![flag.into()]);
    let mut config = config("mine");
    config.backend.insert(
        "mine".into(),
        BackendConfig { kotlin, ..BackendConfig::new(Platform::Jvm, flags) },
    );
    Ok(Backends::resolve(&config)?.enabled.remove(0))
}

#[test]
fn another_release_can_be_a_reference() {
    let reference = with_own_backend(Some("1.4.10"), "-Xno-optimize").unwrap();
    check(&reference, &[("fun box() = \"${KotlinVersion.CURRENT}\"", "1.4.10")]);
}

#[test]
fn an_unknown_backend_is_an_error() {
    let unknown = Backends::resolve(&config("jvm,lvm")).unwrap_err().to_string();
    assert!(unknown.contains("no backend `lvm`") && unknown.contains("native-opt"), "{unknown}");
}

#[test]
fn an_unknown_flag_is_an_error() {
    let misspelt = with_own_backend(None, "-Xno-optimise").unwrap_err();
    assert!(format!("{misspelt:#}").contains("no flag `-Xno-optimise`"), "{misspelt:#}");
}

#[test]
fn a_backend_that_builds_nothing_is_an_error_and_not_a_verdict() {
    let refused = with_own_backend(None, "-Xlambdas=sideways").unwrap();
    let program = Program::parse(OK).unwrap();
    let error = with_session(|it| it.compile(&refused, &[&program], Request::to(Stage::Check)));
    let error = error.unwrap_err().to_string();
    assert!(
        error.contains("`mine` cannot build even a trivial") && error.contains("sideways"),
        "{error}"
    );
}

#[test]
fn the_stock_script_needs_only_a_kotlin_home() {
    let backend = backend("jvm");
    let program =
        Program::parse("// FILE: $(a).kt\npackage p\nval\nEND\n= \"'`\"\nfun box() = \"$END!\"")
            .unwrap();
    let script = backend.stock_script(&program, Stage::Run);
    let output =
        stock::with_kotlin_home(&backend, std::process::Command::new("sh").args(["-c", &script]));
    assert_eq!(String::from_utf8_lossy(&output.stdout), "'`!\n", "{output:?}");
}

#[test]
fn a_long_campaign_goes_on_with_the_optimising_jit() {
    let optimising_hosts = || {
        let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        let children = threads.flat_map(|it| std::fs::read_to_string(it.path().join("children")));
        let children = Vec::from_iter(children).join(" ");
        let commands = children.split_whitespace().map(|pid| format!("/proc/{pid}/cmdline"));
        let commands = commands.flat_map(std::fs::read_to_string);
        commands.filter(|it| it.contains("tce.host.Main") && !it.contains("TieredStop")).count()
    };
    let mut session = Session::for_campaign(&config("jvm")).unwrap();
    for expected in [0, 1] {
        let outcomes = compile_in(&mut session, &backend("jvm"), &[OK], Request::to(Stage::Run));
        assert_eq!((summary(&outcomes[0]).as_str(), optimising_hosts()), ("OK", expected));
        session.share().use_optimising_jit();
    }
}
