//! The configurations of one platform that a test of the compiler can be switched off for.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Configuration {
    /// Native with `-opt`.
    Optimised,
    Es5,
    Es2015,
}

/// Where the condition of `IGNORE_NATIVE` or `DISABLE_NATIVE` holds.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OnNative {
    Never,
    WhenOptimised,
    Always,
}

/// Reads `a=b && c=d`. A setting that is not known here may well hold.
pub fn on_native(condition: &str) -> OnNative {
    let clause = |clause: &str| {
        let (setting, value) = clause.split_once('=').unwrap_or_default();
        let holds_for =
            |ours| if value.trim() == ours { OnNative::Always } else { OnNative::Never };
        match setting.trim() {
            "compatibilityTestMode" => holds_for("NONE"),
            "target" => holds_for("linux_x64"),
            "targetFamily" => holds_for("LINUX"),
            "targetArchitecture" => holds_for("X64"),
            "isAppleTarget" => holds_for("false"),
            "optimizationMode" if value.trim() == "OPT" => OnNative::WhenOptimised,
            _ => OnNative::Always,
        }
    };
    condition.split("&&").map(clause).min().unwrap_or(OnNative::Always)
}
