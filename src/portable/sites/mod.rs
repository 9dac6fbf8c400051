//! Finds the sites of the rules, a file for each family of them.

pub mod failures;
pub mod initialisation;
pub mod library;
pub mod rendering;
pub mod type_tests;
pub mod values;
