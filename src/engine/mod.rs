//! Campaigns, and the glue to libFuzzer.
