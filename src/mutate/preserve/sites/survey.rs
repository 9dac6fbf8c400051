//! What a whole program means for changes to it: the names that it takes, and what it can observe.

use crate::mutate::preserve::forms::form::{Form, Version};
use crate::mutate::preserve::words::{fresh_number, has_unlabelled, has_word, words};
use crate::mutate::{Input, Typed};
use crate::skeleton::{Construct, Hole, Reference, Scope, Skeleton};
use crate::syntax::{Program, Span};
use crate::types::{CallableKind, ClassId, ClassTable, ParameterId, Type, Visibility};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// What any new implicit receiver, or an enum's, answers to, and what a getter of its class does.
const ANSWERED_BY_RECEIVERS: &str = "super toString hashCode equals javaClass invoke getValue let \
    also apply takeIf takeUnless to contextOf name ordinal entries values valueOf compareTo field";

pub struct Survey<'a> {
    pub program: &'a Program,
    pub skeleton: &'a Skeleton,
    pub classes: ClassTable<'a>,
    /// The compiler's language version, or the program's if that is older.
    pub version: Version,
    /// It could tell a box or a string from an equal one.
    pub compares_identity: bool,
    /// It could tell that a declaration has changed.
    pub reflects: bool,
    /// It has an unchecked cast, so a value may not have its static type.
    pub pollutes_types: bool,
    declared: BTreeSet<&'a str>,
    top_level: BTreeSet<&'a str>,
    extensions: BTreeSet<&'a str>,
    /// The names that could bind to a new implicit receiver.
    capturable: BTreeSet<&'a str>,
}

/// The first words by which a program looks at its own compiled shape, or initialises eagerly.
pub fn introspection(program: &Program) -> Option<&str> {
    static INTROSPECTS: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?x-u) [eE]nclosing(Class|Method|Constructor) | [sS]tackTrace | forName
            | [dD]eclared(Method|Field|Class|Constructor) | \.(methods|getMethods)\b
            | \.reflect\(\) | ObjectOutputStream | \w\\?\$\d | Kt(\\?\$|") | \bjs\(
            | EagerInitialization"#;
        Regex::new(pattern).expect("valid pattern")
    });
    Some(INTROSPECTS.find(program.text())?.as_str())
}

impl<'a> Survey<'a> {
    /// `None` for a program that looks at its own compiled shape, which any change alters, or
    /// that has an eager initialiser, from which a call would start the file's other ones too soon.
    pub fn of(input: &Input<'a>) -> Option<Self> {
        let Typed { program, skeleton } = input.parent;
        let text = program.text();
        if introspection(program).is_some() {
            return None;
        }
        let flags = program.flags();
        let asked = [&flags.language_version, &flags.api_version].into_iter().filter_map(|text| {
            let (major, minor) = text.as_ref()?.split_once('.')?;
            Some((major.parse().ok()?, minor.parse().ok()?))
        });
        let mentions = |any: &[&str]| any.iter().any(|word| text.contains(word));
        let mut survey = Self {
            program,
            skeleton,
            classes: ClassTable::new(&input.resources.library, &skeleton.declarations),
            version: asked.fold(input.resources.language_version, Version::min),
            compares_identity: mentions(&["===", "!==", "Same(", "identityHashCode"]),
            reflects: flags.reflect
                || mentions(&["reflect.full", "reflect.jvm", ".java", "javaClass"]),
            pollutes_types: skeleton.holes.iter().any(|hole| is_unchecked_cast(hole, skeleton)),
            declared: BTreeSet::new(),
            top_level: BTreeSet::new(),
            extensions: BTreeSet::new(),
            capturable: ANSWERED_BY_RECEIVERS.split(' ').collect(),
        };
        survey.collect_names();
        Some(survey)
    }

    fn collect_names(&mut self) {
        let Skeleton { declarations, variables, scopes, .. } = self.skeleton;
        let is_open = |receiver: &Type| {
            !declarations.classes.iter().any(|class| Some(&class.id) == receiver.class_id())
        };
        let takes_receiver = |ty: &Type| {
            ty.as_function().is_some_and(|f| f.receiver.iter().chain(&f.contexts).any(is_open))
        };
        for callable in &declarations.callables {
            self.declared.insert(&callable.name);
            if callable.owner.is_none() && callable.visibility != Visibility::Local {
                self.top_level.insert(&callable.name);
            }
            if callable.receiver.is_some() {
                self.extensions.insert(&callable.name);
            }
            if callable.receiver.iter().chain(&callable.contexts).any(is_open)
                || callable.kind != CallableKind::Function && takes_receiver(&callable.result)
            {
                self.capturable.insert(&callable.name);
            }
        }
        for class in &declarations.classes {
            self.declared.insert(class.id.simple_name());
            if class.outer.is_none() && !class.id.is_local() {
                self.top_level.insert(class.id.simple_name());
            }
        }
        for variable in variables {
            self.declared.insert(&variable.name);
            if takes_receiver(&variable.ty) {
                self.capturable.insert(&variable.name);
            }
        }
        let parameters = scopes.iter().flat_map(|scope| &scope.type_parameters);
        self.declared.extend(parameters.map(|parameter| &*parameter.id.name));
        for line in self.program.text().lines().map(str::trim) {
            let is_foreign = !line.starts_with("import kotlin.") || line.contains(" as ");
            let name = match line.split_once("typealias ") {
                Some((_, rest)) => words(rest).next(),
                None => words(line).last().filter(|_| line.starts_with("import ") && is_foreign),
            };
            for names in [&mut self.declared, &mut self.top_level, &mut self.extensions] {
                names.extend(name.map(|word| word.text));
            }
        }
    }

    /// Whether the program has a name of its own that `form` takes from the library.
    pub fn shadows(&self, form: &Form) -> bool {
        let clash = |used: &BTreeSet<String>, own: &BTreeSet<&str>| {
            used.iter().any(|name| own.contains(name.as_str()))
        };
        clash(&form.vocabulary.at_hole, &self.declared)
            || clash(&form.vocabulary.at_top_level, &self.top_level)
            || clash(&form.vocabulary.selected, &self.extensions)
    }

    /// Whether `span` may gain no type parameter round it, which its local classes would capture.
    /// Neither an exception class nor the expansion of an alias may.
    pub fn refuses_type_parameters(&self, span: Span) -> bool {
        let classes = self.skeleton.declarations.classes.iter();
        let mut inside = classes.filter(|it| it.span.is_some_and(|it| span.contains(it)));
        let has_alias = has_word(self.program.slice(span), "typealias");
        inside.any(|it| {
            has_alias || self.classes.inherits(&it.own_type(), &ClassId::new("kotlin/Throwable"))
        })
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    /// Whether a new implicit receiver round `span` could change what a name in it means.
    pub fn is_receiver_sensitive(&self, span: Span) -> bool {
        let code = self.program.slice(span);
        let has_context = |name| {
            let mut callables = self.skeleton.declarations.callables.iter();
            callables.any(|callable| &*callable.name == name && !callable.contexts.is_empty())
        };
        has_unlabelled(code, "this")
            || words(code)
                .filter(|word| self.capturable.contains(word.text))
                .any(|word| !word.is_selected() || has_context(word.text))
    }

    /// The uses of names in `span`.
    pub fn references_in(&self, span: Span) -> impl Iterator<Item = &'a Reference> + use<'a> {
        self.skeleton.references_in(span).filter(|found| !found.is_declaration)
    }

    /// The holes round `hole`, innermost first.
    pub fn ancestors(&self, hole: &Hole) -> impl Iterator<Item = &'a Hole> + use<'a> {
        let holes = &self.skeleton.holes;
        let parent = move |hole: &Hole| holes.get(hole.parent?);
        std::iter::successors(parent(hole), move |hole| parent(hole))
    }

    /// The scopes round `hole`, innermost first.
    pub fn scopes(&self, hole: &Hole) -> impl Iterator<Item = &'a Scope> + use<'a> {
        let skeleton = self.skeleton;
        skeleton.scope_chain(hole.scope).map(|scope| &skeleton.scopes[scope])
    }

    /// The text either side of `span`.
    pub fn around(&self, span: Span) -> (&'a str, &'a str) {
        let text = self.program.text();
        (text.get(..span.start).unwrap_or_default(), text.get(span.end..).unwrap_or_default())
    }
}

fn is_unchecked_cast(hole: &Hole, skeleton: &Skeleton) -> bool {
    let is_reified = |parameter: &ParameterId| {
        let mut all = skeleton.scopes.iter().flat_map(|scope| &scope.type_parameters);
        all.any(|found| found.id == *parameter && found.is_reified)
    };
    // The helper of an earlier mutation casts a value back to the type that it had.
    let is_in_helper = || {
        skeleton.declarations.callables.iter().any(|callable| {
            fresh_number(&callable.name).is_some()
                && callable.span.is_some_and(|span| span.contains(hole.span))
        })
    };
    hole.construct == Construct::Cast && !hole.ty.is_reifiable(&is_reified) && !is_in_helper()
}
