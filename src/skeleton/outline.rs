//! A skeleton as people read it.

use super::{Construct, Hole, Place, Skeleton};
use crate::syntax::Program;

impl Skeleton {
    /// The program with `[Type]` in place of each outermost expression. Statements, control flow
    /// and the bodies of lambdas and objects keep their shape.
    pub fn outline(&self, program: &Program) -> String {
        let (mut outline, mut copied) = (String::new(), 0);
        for hole in self.holes.iter().filter(|hole| is_shown(hole)) {
            if let Some(before) = program.text().get(copied..hole.span.start) {
                outline += &format!("{before}[{}]", hole.ty);
                copied = hole.span.end;
            }
        }
        outline + program.text().get(copied..).unwrap_or_default()
    }
}

fn is_shown(hole: &Hole) -> bool {
    use Construct::*;
    let keeps_its_shape = matches!(
        hole.construct,
        Declaration | Assignment | Loop | Jump | If | When | Try | Lambda | Object
    );
    let is_contract = hole.construct == Call && hole.is_pinned && hole.place == Place::Statement;
    !(keeps_its_shape || is_contract)
}
