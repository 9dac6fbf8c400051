//! Mutations that keep a program's meaning. `docs/forms.md` describes them.
//!
//! A survey of the program turns its holes into [`sites`]. A [`rewrite`] chooses [`forms`] for them
//! and gathers the changes in a [`builder`], which writes the mutant.

mod builder;
mod forms;
mod function;
mod localise;
mod rewrite;
mod sites;
mod words;

mod constants;
mod graft;
mod make_extension;
mod make_generic;
mod make_inline;
mod make_suspend;
mod move_body;
mod other_type;
mod reorder;
mod split;
mod wrap;

pub use forms::format::Forms;
pub use forms::library::{HELPERS_PACKAGE, HelperLibrary, Lean};
pub use sites::survey::introspection;

use super::Weighted;

pub const MUTATORS: &[Weighted] = &[
    (&wrap::Wrap, 39),
    (&move_body::MoveBody, 12),
    (&make_inline::MakeInline, 5),
    (&make_suspend::MakeSuspend, 4),
    (&make_generic::MakeGeneric, 2),
    (&make_extension::MakeExtension, 2),
    (&constants::Constants, 3),
    (&split::Split, 3),
    (&reorder::Reorder, 6),
    (&graft::Graft, 30),
    (&other_type::OtherType, 30),
];
