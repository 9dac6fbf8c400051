//! Where a form may go in a program, and which form is chosen for it.

pub mod holes;
pub mod palette;
pub mod site;
pub mod survey;
