//! Casts a value, or tests its type, with a type that the file mentions.

use crate::mutate::{part::Part, tweak::Tweak};
use crate::syntax::Edit;

pub const TWEAK: Tweak = Tweak { name: "cast", edits };

fn edits(part: Part) -> Option<Vec<Edit>> {
    if !part.is_value() {
        return None;
    }
    let written = part.file().with_descendants().filter(|it| it.is_type()).map(Part::text);
    let types = written.chain(["Any", "Any?"]);
    let value = part.tight();
    let casts = types.flat_map(|ty| {
        [
            format!("({value} as {ty})"),
            format!("({value} as? {ty})"),
            format!("{value}.also {{ it is {ty} }}"),
        ]
    });
    Some(casts.map(|cast| part.becomes(cast)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_and_after() {
        TWEAK.check("val a: Int = b", "val a: Int = (b as Int)");
        TWEAK.check("val a = b + 1", "val a = ((b + 1) as? Any)");
    }
}
