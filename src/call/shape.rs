//! The words for what a call has. Those that reduction cannot take away say what a bug needs.

use super::model::*;
use crate::specimen::traits;
use std::collections::BTreeSet;

const FUNCTION: &str = "function call";
const PROPERTY: &str = "property access";
const CONSTRUCTOR: &str = "constructor call";

/// The words that say how a bug comes about; `None` for the shape of another generator. Of a type
/// only its kind counts, since what is inside it mostly decides how the bug shows.
pub fn mechanism(shape: &BTreeSet<String>) -> Option<BTreeSet<String>> {
    const SCENE: [&str; 4] = [SOURCE, "omitted argument", "nullable as argument", "widened type"];
    const OF_VALUE_CLASSES: [&str; 3] = ["value class ", "Result as", "unsigned as"];
    let is_telling = |word: &&String| {
        *word == "value class member"
            || *word == "value class as argument"
            || !SCENE.contains(&word.as_str())
                && !OF_VALUE_CLASSES.iter().any(|it| word.contains(it))
    };
    let is_own = [FUNCTION, PROPERTY, CONSTRUCTOR].iter().any(|&it| shape.contains(it));
    is_own.then(|| shape.iter().filter(is_telling).cloned().collect())
}

/// With the words of the calls that hold it.
pub fn shape(model: &Model, index: usize) -> BTreeSet<String> {
    let calls = model.enclosing(index).chain([&model.calls[index]]);
    let others = calls.clone().flat_map(|call| call.inputs.iter().flat_map(|it| &it.ty));
    let types = others.chain([&model.carried]).flat_map(traits);
    let layout = match model.layout {
        Layout::OneFile => None,
        Layout::TwoModules => Some("modules"),
        Layout::ExposedToJava => Some("exposed boxes"),
    };
    let words = calls.flat_map(words).chain(layout).map(String::from);
    words.chain(types.map(|word| format!("{word} as argument"))).collect()
}

fn words(call: &Call) -> Vec<&'static str> {
    let mut all = callee_words(call.callee).to_vec();
    all.extend(home_word(call.home));
    all.extend(call.inputs.iter().filter_map(|input| match input.role {
        Role::Context => Some("context parameter"),
        Role::Receiver => Some("extension"),
        Role::Plain => call.is_property().then_some("setter call"),
        Role::Default { .. } => Some("default argument"),
        Role::Vararg { .. } => Some("vararg"),
    }));
    all.extend(call.has_role(Role::is_omitted).then_some("omitted argument"));
    all.extend(view_words(call.view));
    if let Some(Supertype { is_generic, through }) = call.supertype {
        all.push("override");
        all.extend(is_generic.then_some("generic supertype"));
        all.extend((through == Through::Delegation).then_some("delegation"));
    }
    match call.access {
        Access::Direct => {}
        Access::Named => all.push("named argument"),
        Access::Safe => all.push("safe call"),
        Access::Value(_, via) => {
            all.push(if call.is_by_reference() { "reference" } else { "lambda" });
            all.extend((via == Via::InlineFunction).then_some("inlined argument"));
            all.extend((via == Via::FunInterface).then_some("fun interface"));
        }
    }
    all.extend(call.options.iter().filter_map(|&flag| flag_word(flag)));
    all
}

fn callee_words(callee: Callee) -> &'static [&'static str] {
    match callee {
        Callee::Function => &[FUNCTION],
        Callee::Property(Storage::Computed | Storage::Field | Storage::Accessors) => &[PROPERTY],
        Callee::Property(Storage::Lateinit) => &[PROPERTY, "lateinit"],
        Callee::Property(Storage::ExplicitField) => &[PROPERTY, "explicit backing field"],
        Callee::Property(Storage::Lazy | Storage::Delegate) => &[PROPERTY, "delegated property"],
        Callee::Property(Storage::OtherProperty) => &[PROPERTY, "delegation to a property"],
        Callee::Constructor(Making::Primary | Making::Secondary) => &[CONSTRUCTOR],
        Callee::Constructor(Making::DataCopy) => &[CONSTRUCTOR, "data class"],
        Callee::Constructor(Making::ValueClass) => &[CONSTRUCTOR, "new value class"],
        Callee::Constructor(Making::Subclass | Making::ObjectExpression) => {
            &[CONSTRUCTOR, "subclass"]
        }
        Callee::Constructor(Making::SealedSubclass) => &[CONSTRUCTOR, "subclass", "sealed"],
        Callee::Constructor(Making::EnumEntry) => &[CONSTRUCTOR, "enum"],
    }
}

fn home_word(home: Home) -> Option<&'static str> {
    Some(match home {
        Home::TopLevel => return None,
        Home::Local | Home::LocalClass | Home::ObjectExpression => "local declaration",
        Home::Class => "member of a class",
        Home::Object | Home::Companion => "object",
        Home::Enum | Home::EnumEntry => "enum",
        Home::Interface => "interface member",
        Home::ValueClass => "value class member",
        Home::InnerClass => "inner class",
    })
}

fn view_words(view: View) -> Vec<&'static str> {
    match view {
        View::Exact => vec![],
        View::Nullable | View::Top => vec!["widened type"],
        View::Parameter(owner, bound, _) => {
            let found = [
                (true, "type parameter"),
                (owner == Owner::Reified, "reified"),
                (bound == Bound::Carried, "bound"),
            ];
            found.into_iter().filter(|it| it.0).map(|it| it.1).collect()
        }
    }
}

fn flag_word(flag: Flag) -> Option<&'static str> {
    Some(match flag {
        Flag::HoldsTheRest | Flag::Erased => return None,
        Flag::Inline => "inlining",
        Flag::Suspend => "suspend",
        Flag::Pauses => "suspension",
        Flag::Tailrec => "tailrec",
        Flag::Private | Flag::Internal => "visibility",
        Flag::Captures => "capture",
        Flag::JvmStatic => "JvmStatic",
        Flag::JvmField => "JvmField",
        Flag::JvmOverloads => "JvmOverloads",
        Flag::IntroducedAt => "IntroducedAt",
        Flag::ToSuspend => "suspend conversion",
        Flag::ToUnit => "Unit conversion",
        Flag::ToExtension => "extension function type",
    })
}
