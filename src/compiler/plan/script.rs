//! A shell script that does what the harness does, with the launchers that come with Kotlin.

use super::build_plan::{BuildPlan, Call, Places, Tool};
use super::layout::Layout;
use super::link_plan::LinkPlan;
use super::prepared::Prepared;
use crate::compiler::backend::{Linker, STOP_AT_BITCODE, offline_flag};
use crate::compiler::{ASSERTIONS, Backend, Stage};
use crate::syntax::{Platform, Program};
use crate::toolchain::{AddedFile, Origin};

/// These stand for the script's variables until a word is quoted.
const HOME: &str = "\0KOTLIN_HOME\0";
const LIBRARY_HOME: &str = "\0LIBRARY_KOTLIN_HOME\0";
const HERE: &str = "\0PWD\0";

const JVM_LAUNCHER: &str = r#"public class Run {
    public static void main(String[] classes) throws Exception {
        java.lang.reflect.Method box = null;
        for (String name : classes) {
            // Asking for the methods of a class verifies it.
            for (java.lang.reflect.Method method : Class.forName(name, false, Run.class.getClassLoader()).getDeclaredMethods()) {
                boolean isInPackage = method.getDeclaringClass().getPackageName().equals(System.getProperty("package"));
                if (isInPackage && method.toString().matches(".*static .*[.]box[(][)]") && (box == null || name.endsWith("Kt"))) box = method;
            }
        }
        if (box != null) {
            box.setAccessible(true);
            System.out.println(box.invoke(null));
        }
    }
}
"#;

impl Backend {
    /// Writes `program` to a temporary directory and takes it as far as `stage`, with the flags of
    /// the harness and none of its code.
    pub fn stock_script(&self, program: &Program, stage: Stage) -> String {
        let prepared = Prepared::new(program);
        let members = [(&prepared).into()];
        let plan_of = |backend: &Self, home: &str| {
            let libraries =
                backend.stock_libraries().iter().map(|name| format!("{home}/lib/{name}"));
            let places = Places { libraries: libraries.collect(), native_home: home.into(), added };
            let layout = Layout::new(backend, &members, stage, HERE);
            (BuildPlan::new(backend, &members, layout, &[], &places), places)
        };
        let (plan, places) = plan_of(self, HOME);
        let link = LinkPlan::new(self, &plan, &[], &places, &format!("{HERE}/linked"));
        let (launcher, build) = (self.stock_launcher(), &self.toolchain.build);
        let assertions = if self.omits(ASSERTIONS) { "" } else { "-ea " };
        // Where tce has fetched this release, its cache serves.
        let fetched = self.toolchain.home().file_name().filter(|_| self.toolchain.is_fetched());
        let otherwise = fetched.map_or(String::new(), |name| {
            format!("${{TCE_CACHE:-${{XDG_CACHE_HOME:-$HOME/.cache}}/tce}}/{}", name.display())
        });
        let mut script = format!(
            "#!/bin/sh\n\
             # Needs Kotlin {build}: set KOTLIN_HOME to the directory with bin/{launcher}, or put that on the PATH.\n\
             set -e\n\
             launcher=$(command -v {launcher}) && : \"${{KOTLIN_HOME:=$(dirname \"$(readlink -f \"$launcher\")\")/..}}\"\n\
             [ -x \"${{KOTLIN_HOME:={otherwise}}}/bin/{launcher}\" ] || {{ echo \"set KOTLIN_HOME to a directory with bin/{launcher}\" >&2; exit 2; }}\n\
             KOTLIN_HOME=$(cd \"$KOTLIN_HOME\" && pwd)\n\
             export JAVA_OPTS=\"{assertions}-Xmx2g ${{JAVA_OPTS:-}}\"\n\
             cd \"$(mktemp -d)\"\n\
             mkdir modules linked\n{}",
            self.native_tools(stage)
        );
        let additions = prepared.additions(self);
        script.extend(additions.libraries.iter().chain(&additions.plugins).map(fetch));
        for file in &plan.layout.files {
            script += &write_file(&file.path, &file.placed.text);
        }
        script.push('\n');
        let mut calls = plan.calls.as_slice();
        if let Some(other) = self.library_backend.as_ref().filter(|_| plan.library_calls > 0) {
            let (older, build) = (plan_of(other, LIBRARY_HOME).0, &other.toolchain.build);
            script += &format!(
                ": \"${{LIBRARY_KOTLIN_HOME:?set it to the absolute path of Kotlin {build}}}\"\n"
            );
            script.extend(
                older.calls[..older.library_calls]
                    .iter()
                    .map(|it| other.stock_call(it, LIBRARY_HOME, stage)),
            );
            calls = &calls[plan.library_calls..];
        }
        let calls = calls.iter().chain(link.call.iter().filter(|_| stage > Stage::Check));
        script.extend(calls.map(|call| self.stock_call(call, HOME, stage)));
        if stage == Stage::Run {
            script += &self.stock_run(&plan, &link.outputs);
        }
        script
    }

    /// Sets `$@` to what keeps the Native launcher from downloading an LLVM and a sysroot. Running
    /// takes real ones, so on a machine without this one's it downloads them after all.
    fn native_tools(&self, stage: Stage) -> String {
        let linker = self.run_tool.as_deref().and_then(|llvm| Linker::locate(llvm).ok());
        let set = |linker| format!("set -- {}", quoted(&offline_flag(linker, HERE)));
        match linker {
            _ if self.platform != Platform::Native => String::new(),
            _ if stage < Stage::Run => format!("{}\n", set(None)),
            None => "set --\n".into(),
            Some(ref linker) => {
                let tests = linker.directories().map(|it| format!("[ -d {} ]", quoted(&it)));
                format!(
                    "# The launcher downloads an LLVM and a sysroot, unless these are here.\n\
                     set --\n{} &&\n    {}\n",
                    tests.join(" && "),
                    set(Some(linker))
                )
            }
        }
    }

    fn stock_call(&self, Call { tool, arguments }: &Call, home: &str, stage: Stage) -> String {
        let native = match (self.platform, tool) {
            (Platform::Native, Tool::Linker) if stage < Stage::Run => {
                format!(" \"$@\" {STOP_AT_BITCODE}")
            }
            (Platform::Native, _) => " \"$@\"".into(),
            _ => String::new(),
        };
        let tool = match tool {
            Tool::Javac => "javac".into(),
            _ => quoted(&format!("{home}/bin/{}", self.stock_launcher())),
        };
        let words: Vec<String> = arguments.iter().map(|word| quoted(word)).collect();
        format!("{tool} {}{native}\n", words.join(" "))
    }

    fn stock_launcher(&self) -> &'static str {
        match self.platform {
            Platform::Native => "kotlinc-native",
            Platform::Jvm => "kotlinc-jvm",
            Platform::Wasm if self.capabilities.has_wasm_compiler() => "kotlinc-wasm",
            Platform::Js | Platform::Wasm => "kotlinc-js",
        }
    }

    fn stock_libraries(&self) -> &'static [&'static str] {
        match self.platform {
            Platform::Native => &[],
            Platform::Jvm => &["kotlin-stdlib.jar", "kotlin-test.jar", "kotlin-reflect.jar"],
            Platform::Js if self.is_old_js() => &["kotlin-stdlib-js.jar", "kotlin-test-js.jar"],
            Platform::Js => &["kotlin-stdlib-js.klib", "kotlin-test-js.klib"],
            Platform::Wasm => &["kotlin-stdlib-wasm-js.klib", "kotlin-test-wasm-js.klib"],
        }
    }

    fn stock_run(&self, plan: &BuildPlan, outputs: &[String]) -> String {
        let libraries = &plan.libraries;
        let main = quoted(outputs.last().map_or("", String::as_str));
        let legend = "# The result starts with S (box() returned this String), V (another value) or T (it threw).";
        match self.platform {
            Platform::Jvm => {
                let entries = libraries.iter().chain(outputs.iter().rev()).cloned();
                let class_path = quoted(&entries.collect::<Vec<_>>().join(":"));
                let launcher = write_file("Run.java", JVM_LAUNCHER);
                let package = plan.layout.entries[0].clone().unwrap_or_default().join(".");
                let package = quoted(&format!("-Dpackage={package}"));
                // A walk meets kotlin-reflect as its users do, without assertions.
                let assertions = if self.walker.is_some() { "-da" } else { "-ea" };
                format!(
                    "{launcher}find modules -name '*.class' | sed 's,^modules/[^/]*/,,; s,[.]class$,,; s,/,.,g' |\n    \
                     tr '\\n' '\\0' | xargs -0 java {assertions} {package} -classpath {class_path} Run.java\n"
                )
            }
            Platform::Native => format!("{legend}\n{main} 0\n"),
            Platform::Js => {
                let unpack =
                    |jar: &String| format!("jar xf {} kotlin.js kotlin-test.js\n", quoted(jar));
                let unpacking: String =
                    libraries.iter().filter(|_| self.is_old_js()).map(unpack).collect();
                format!(
                    "{unpacking}{legend}\nNODE_PATH=.:modules node -p 'require(process.argv[1]).tcedriver.tceRun(0)' {main}\n"
                )
            }
            Platform::Wasm => {
                let mut flags = self.flags.iter().chain(&plan.program_flags);
                let set_up = match flags
                    .any(|it| it.starts_with("-Xwasm-use-new-exception-proposal"))
                {
                    true => "require(\"v8\").setFlagsFromString(\"--experimental-wasm-exnref\"); ",
                    false => "",
                };
                format!(
                    "{legend}\nnode -e '{set_up}import(process.argv[1]).then(m => console.log((m.tceRun ?? m.default.tceRun)(0)))' {main}\n"
                )
            }
        }
    }
}

/// Where the script has a library or a plugin.
fn added(file: &AddedFile) -> String {
    // Maven names a file after its artifact, version, classifier and extension.
    let fetched = |notation: &str| {
        let [group, name, version, extension, classifier] =
            std::array::from_fn(|index| notation.split(':').nth(index).unwrap_or_default());
        let dash = if classifier.is_empty() { "" } else { "-" };
        format!("{HERE}/{group}/{name}-{version}{dash}{classifier}.{extension}")
    };
    match &file.origin {
        Origin::User => file.path.display().to_string(),
        Origin::Native(below) => format!("{HOME}/{below}"),
        Origin::Maven(notation) | Origin::Plugin { for_native: notation, .. } => fetched(notation),
    }
}

/// The lines that put it there.
fn fetch(file: &AddedFile) -> String {
    let (path, directory) =
        (added(file), |it: &str| it.split(':').next().map(quoted).unwrap_or_default());
    let maven = |notation: &str| {
        let artifact = quoted(&format!("-Dartifact={notation}"));
        format!(
            "mvn -B -q dependency:copy {artifact} -DoutputDirectory={} >&2",
            directory(notation)
        )
    };
    match &file.origin {
        Origin::User => format!("ls -d {} > /dev/null\n", quoted(&path)),
        Origin::Native(_) => String::new(),
        Origin::Maven(notation) => maven(notation) + "\n",
        Origin::Plugin { in_kotlinc, for_native } => {
            let (own, path) = (quoted(&format!("{HOME}/{in_kotlinc}")), quoted(&path));
            format!(
                "mkdir -p {}\nif [ -f {own} ]; then cp {own} {path}; else {}; fi\n",
                directory(for_native),
                maven(for_native)
            )
        }
    }
}

fn write_file(path: &str, text: &str) -> String {
    let mut end = "END".to_owned();
    while text.contains(&end) {
        end.push('_');
    }
    let make = path.rsplit_once('/').map(|(parent, _)| format!("mkdir -p {}\n", quoted(parent)));
    format!("\n{}cat > {} <<'{end}'\n{text}{end}\n", make.unwrap_or_default(), quoted(path))
}

/// One word for the shell, in which only the script's own variables expand.
fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=.:/+,".contains(c)) {
        return word.into();
    }
    let mut escaped = word.to_owned();
    for special in ['\\', '"', '$', '`'] {
        escaped = escaped.replace(special, &format!("\\{special}"));
    }
    let escaped = escaped.replace(LIBRARY_HOME, "$LIBRARY_KOTLIN_HOME");
    format!("\"{}\"", escaped.replace(HOME, "$KOTLIN_HOME").replace(HERE, "$PWD"))
}
