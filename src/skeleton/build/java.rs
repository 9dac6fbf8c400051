//! A program's Java declarations. They come last, so that fills can call them while no reference
//! leads to them: nothing may edit or rename what a Java file declares.

use crate::skeleton::Skeleton;
use crate::skeleton::facts::{JavaClass, Report};
use crate::syntax::Program;
use crate::types::{Callable, Class};

/// Each has its whole file for a span.
pub fn add_declarations(skeleton: &mut Skeleton, program: &Program, reports: &[Report]) {
    for JavaClass { file, class, callables } in reports.iter().flat_map(|report| &report.java) {
        let file = program.files().iter().find(|it| it.name.ends_with(file.as_str()));
        let span = file.map(|file| file.span).filter(|_| skeleton.class(&class.id).is_none());
        if span.is_some() {
            let declarations = &mut skeleton.declarations;
            declarations.classes.push(Class { span, ..class.clone() });
            declarations
                .callables
                .extend(callables.iter().map(|it| Callable { span, ..it.clone() }));
        }
    }
}
