//! Any bytes are a program or an error, and a program's files and modules are well formed.

#![no_main]

use std::path::{Component, Path};
use tce::internals::syntax::{Program, SyntaxTree};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(program) = Program::from_bytes(bytes) else { return };
    let mut end = 0;
    for file in program.files() {
        assert!(end <= file.span.start && !program.slice(file.span).is_empty());
        assert!(file.module < program.modules().len());
        assert!(
            Path::new(&file.name).components().all(|part| matches!(part, Component::Normal(_)))
        );
        end = file.span.end;
    }
    for (index, module) in program.modules().iter().enumerate() {
        let mut used = module.dependencies.iter().chain(&module.friends).chain(&module.depends_on);
        assert!(used.all(|&other| other < index));
    }
    assert_eq!(Program::parse(program.text()).as_ref(), Ok(&program));
    SyntaxTree::parse_all(&program);
});
