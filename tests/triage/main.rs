//! Reduction, grouping, rechecks and the store, against the real JVM compiler.

mod campaign;
mod catalogues;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod grouping;
mod programs;
mod rechecks;
mod reduction;
#[path = "../common/stock.rs"]
mod stock;
