//! One program inside another.

use super::*;
use tce::internals::engine::load_resources;

/// Its classes and functions can be local, all but `Shape`, and `Failure`, which is an exception.
pub const GUEST: &str = r#"
var calls = 0
interface Shape { val side: Int }
class Failure : Exception()
private open class Square(override val side: Int) : Shape {
    open fun area(): Int { calls++; return side * side }
}
private class Framed(side: Int) : Square(side) { override fun area() = super.area() + border() }
fun border(): Int = if (calls > 1) throw Failure() else 4
fun box(): String = if (Framed(3).area() == 13) "OK" else "wrong area"
"#;

pub fn grafts(host: &str, guest: &str, count: u64) -> Vec<Mutant> {
    let [host, guest] =
        [host, guest].map(|it| compilers().typed(Program::parse(it).unwrap()).unwrap());
    let Compilers { session, backends } = &mut *compilers();
    let resources = &load_resources(session, backends, &Config::default()).unwrap();
    let guidance = &Guidance::default();
    let input = Input {
        parent: Typed::of(&host).unwrap(),
        partner: Typed::of(&guest),
        resources,
        guidance,
    };
    let (graft, _) =
        Strategy::Preserve.sources().into_iter().find(|it| it.0.name() == "graft").unwrap();
    (0..count)
        .filter_map(|seed| graft.produce(&input.material(), &mut Random::seed_from_u64(seed)))
        .collect()
}

#[test]
fn a_guest_becomes_local_runs_once_and_is_checked() {
    let host = "fun box(): String {\n    var sum = 0\n    for (i in 1..3) sum += i\n    return if (sum == 6) \"OK\" else \"$sum\"\n}\n";
    let plain = |guest: &str| {
        let mut all = grafts(host, guest, 30);
        all.retain(|it| it.steps.len() == 2 && it.program.flags().features.is_empty());
        all.truncate(2);
        Vec::from_iter(all.into_iter().map(|it| it.program))
    };
    let (right, wrong) = (plain(GUEST), plain(&GUEST.replace("== 13", "== 14")));
    for text in right.iter().map(Program::text) {
        let at = |part| text.find(part).unwrap();
        let parts = [
            "var calls",
            "open class Square",
            "class Framed",
            "if (isDue",
            "interface Shape",
            "class Failure",
        ];
        assert!(parts.map(at).is_sorted() && at("fun border") < at("class Framed"), "{text}");
    }
    let outcomes = compilers().run(Platform::Jvm, &[right, wrong].concat());
    assert_eq!(Vec::from_iter(outcomes.iter().map(returned))[..2], [Some("OK"); 2]);
    assert!(
        outcomes[2..].iter().any(|it| format!("{it:?}").contains("wrong area")),
        "{outcomes:?}"
    );
}

#[test]
fn a_later_wrapper_neither_borrows_nor_takes_away_the_right_to_suspend() {
    let host = "fun text(): String = \"OK\"\nsuspend fun late(): String = \"O\" + text()\nfun box(): String = text()\n";
    let has_nests = |it: &&Mutant| {
        let outermost =
            it.steps.iter().filter(|step| ["result", "operand"].contains(&&*step.place));
        outermost.count() > 1 && kinds(it).any(|it| it.starts_with("pause-"))
    };
    let all = grafts(host, GUEST, 600);
    let programs =
        Vec::from_iter(all.iter().filter(has_nests).take(15).map(|it| it.program.clone()));
    assert_eq!(programs.len(), 15);
    for (program, outcome) in programs.iter().zip(compilers().run(Platform::Jvm, &programs)) {
        assert!(!format!("{outcome:?}").contains("SUSPEN"), "{outcome:?}\n{}", program.text());
    }
}

#[test]
fn a_guest_goes_nowhere_that_would_change_its_meaning() {
    let is_grafted = |host: &str, guest: &str| !grafts(host, guest, 5).is_empty();
    let is_grafted_in_f = |host: String| {
        let is_in_f =
            |it: &Mutant| it.program.text().find("if (isDue") > it.program.text().find("fun f(");
        grafts(&host, GUEST, 20).iter().any(is_in_f)
    };
    let taking = |parameter| format!("fun box() = f(0)\nfun f({parameter}: Int) = \"OK\"\n");
    assert_eq!(["width", "area"].map(taking).map(is_grafted_in_f), [true, false]);
    let nested =
        |outer| format!("fun box() = A.B().f()\n{outer} {{ class B {{ fun f() = \"OK\" }} }}\n");
    assert_eq!(["class A", "object A"].map(nested).map(is_grafted_in_f), [true, false]);
    let early =
        |first: &str| format!("fun text() = \"OK\"\nval early = {first}\nfun box() = early\n");
    assert_eq!(["\"OK\"", "text()"].map(|it| is_grafted(&early(it), GUEST)), [true, false]);
    let labelled = "fun box(): String {\n    fun String.same() = this@same\n    return \"OK\".same()\n}\nfun other() = 0\n";
    let with = |name: &str| format!("fun Int.{name}() = \"OK\"\nfun box() = 1.{name}()\n");
    assert_eq!(["word", "same"].map(|it| is_grafted(&with(it), labelled)), [true, false]);
    let named =
        "class Item\nfun box() = if (Item::class.simpleName == \"Item\") \"OK\" else \"renamed\"\n";
    let host = |class: &str| format!("class {class}\nfun box() = \"OK\"\n");
    assert_eq!(["Other", "Item"].map(|it| is_grafted(&host(it), named)), [true, false]);
}
