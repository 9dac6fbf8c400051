//! Forms round a value of another type than the hole's.

use super::*;

fn accompanied(parent: &str) -> Vec<Program> {
    let parent = compilers().typed(Program::parse(parent).unwrap()).unwrap();
    let all = mutants(&parent, &resources(VERSION), &Guidance::default(), 10).into_iter();
    let own = all
        .filter(|it| it.steps[0].mutator == "other-type" && it.program.flags().features.is_empty());
    own.map(|it| it.program).collect()
}

#[test]
fn the_other_value_is_checked_and_the_holes_own_goes_on() {
    let right = accompanied("fun box(): String {\n    val k = \"K\"\n    return \"O$k\"\n}\n");
    assert!(right.iter().any(|it| it.text().contains("<V_")), "no form has a value class");
    let sent = regex::Regex::new(r"arrayOf<Any\?>\(sent_\d+\)").unwrap();
    let wrong = sent.replace(right[0].text(), "arrayOf<Any?>(\"another\")").into_owned();
    let programs = [&right[..], &[Program::parse(wrong).unwrap()]].concat();
    let mut outcomes = compilers().run(Platform::Jvm, &programs);
    assert!(format!("{:?}", outcomes.pop()).contains("tce: wrong branch"));
    for (program, outcome) in right.iter().zip(&outcomes) {
        assert_eq!(returned(outcome), Some("OK"), "{outcome:?}\n{}", program.text());
    }
}

#[test]
fn a_program_that_hides_a_name_of_the_check_is_left_alone() {
    assert!(accompanied("class ArrayList\nfun box(): String = \"OK\"\n").is_empty());
}
