//! What a campaign achieves.

fn main() {}
