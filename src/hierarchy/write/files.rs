//! A program's directives, modules and files.

use super::checks::VERIFY;
use super::writer::Writer;
use crate::hierarchy::bases;
use crate::hierarchy::model::*;
use crate::hierarchy::resolve::Resolved;
use crate::specimen::braced;
use crate::syntax::{MUST_COMPILE, PORTABLE};

const PAUSE: &str = "var paused: Continuation<Unit>? = null
suspend fun pause() = suspendCoroutine<Unit> { paused = it }
fun await(block: suspend () -> Any?): Any? {
    var outcome: Result<Any?>? = null
    block.startCoroutine(Continuation(EmptyCoroutineContext) { outcome = it })
    while (outcome == null) paused!!.resume(Unit)
    return outcome!!.getOrThrow()
}";

/// For a program in which nothing suspends.
const AWAIT: &str = "fun await(block: suspend () -> Any?): Any? {
    var result: Any? = null
    block.startCoroutine(Continuation(EmptyCoroutineContext) { result = it.getOrThrow() })
    return result
}";

/// The files of one module. The Kotlin file that is named after the module comes last.
#[derive(Default)]
struct Module {
    files: Vec<(String, String)>,
    declarations: Vec<String>,
}

impl Resolved {
    pub fn text(&self) -> String {
        let mut writer = Writer::new(self);
        let [mut lib, mut main] = writer.classes();
        let entry_point = writer.entry_point();
        if !writer.java_callers.is_empty() {
            let class = format!("public class Caller{}", braced(&writer.java_callers));
            main.files.push(("Caller.java".into(), class));
        }
        main.declarations.extend(entry_point.contains("verify(").then(|| VERIFY.into()));
        main.declarations.push(entry_point);
        let first = if writer.has_two_modules() { &mut lib } else { &mut main };
        first.declarations.splice(0..0, writer.support());

        let mut lines = Vec::from_iter(writer.directives().iter().map(|it| format!("// {it}")));
        if writer.has_two_modules() {
            lines.push("// MODULE: lib".into());
            lib.write("lib.kt", true, &mut lines);
            lines.push("// MODULE: main(lib)".into());
        }
        let needs_name = writer.has_two_modules() || !main.files.is_empty();
        main.write("main.kt", needs_name, &mut lines);
        lines.join("\n") + "\n"
    }
}

impl Module {
    fn write(self, name: &str, needs_name: bool, lines: &mut Vec<String>) {
        lines.extend(self.files.iter().map(|(name, text)| format!("// FILE: {name}\n{text}")));
        lines.extend(
            (needs_name && !self.declarations.is_empty()).then(|| format!("// FILE: {name}")),
        );
        lines.extend(self.declarations);
    }
}

impl Writer<'_> {
    /// Those of the first module, and of the main one.
    fn classes(&mut self) -> [Module; 2] {
        let mut modules: [Module; 2] = Default::default();
        let mut nodes = Vec::from_iter(self.model.own_nodes());
        nodes.retain(|&(id, node)| !node.kind.is_expression() && self.model.enum_of(id).is_none());
        if self.model.has(Switch::SubtypesFirst) {
            nodes.reverse();
        }
        for (id, node) in nodes {
            let module = &mut modules[usize::from(!self.model.is_in_first_module(id))];
            if node.is_java() {
                module.files.push((self.name(id) + ".java", self.java_class(id)));
            } else if self.model.has(Switch::FilePerClass) {
                module.files.push((self.name(id) + ".kt", self.kotlin_class(id)));
            } else {
                module.declarations.push(self.kotlin_class(id));
            }
        }
        modules
    }

    /// What the classes and the calls have turned out to need.
    fn support(&self) -> Vec<String> {
        let coroutines =
            if self.uses_pause { Some(PAUSE) } else { self.uses_await.then_some(AWAIT) };
        let mut all = Vec::from_iter(coroutines.map(|_| "import kotlin.coroutines.*".to_owned()));
        all.extend(self.samples.classes());
        all.extend(self.samples.values());
        all.extend(self.uses_log.then(|| "val log = mutableListOf<Any?>()".into()));
        all.extend(coroutines.map(String::from));
        all
    }

    fn inherits_twice(&self, name: &str) -> bool {
        let has_it = |&&id: &&NodeId| {
            self.resolved.members_of(id).any(|it| self.resolved.member(it).name == name)
        };
        self.model.nodes.values().any(|node| node.supertypes.iter().filter(has_it).count() > 1)
    }

    /// JS cannot implement a function type, or bridge `CharSequence.get` for a second supertype.
    fn directives(&self) -> Vec<&'static str> {
        let extends = |test: fn(&crate::types::Type) -> bool| {
            self.model
                .nodes
                .values()
                .any(|it| matches!(&it.origin, Origin::Library(ty) if test(ty)))
        };
        let mode = if self.model.has(Switch::DefaultsDisabled) {
            Some("JVM_DEFAULT_MODE: disable")
        } else {
            let is_new = self.model.has(Switch::DefaultsWithoutCompatibility);
            is_new.then_some("JVM_DEFAULT_MODE: no-compatibility")
        };
        let has_java = self.model.has_java() || !self.java_callers.is_empty();
        let target = if has_java || mode.is_some() || extends(bases::is_from_jdk) {
            Some("TARGET_BACKEND: JVM")
        } else {
            let is_beyond_js = extends(|ty| ty.as_function().is_some())
                || extends(|ty| ty.is_class("kotlin/CharSequence")) && self.inherits_twice("get");
            is_beyond_js.then_some("DONT_TARGET_EXACT_BACKEND: JS_IR")
        };
        [Some(MUST_COMPILE), Some(PORTABLE), target, mode].into_iter().flatten().collect()
    }
}
