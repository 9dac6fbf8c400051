//! From a skeleton's holes to sites: what may be wrapped at all, and how far it may move.

use super::site::{Code, Site};
use super::survey::Survey;
use crate::mutate::preserve::forms::form::{Brings, Need, Runs};
use crate::mutate::preserve::words::{
    Word, ends_with_dot, has_unlabelled, has_word, is_tight, labels, words,
};
use crate::portable::has_stable_identity;
use crate::skeleton::{Construct, Hole, Place, ScopeKind, Target, VariableKind};
use crate::syntax::{Span, lex};
use crate::types::{Modifier, Nullability, Type, TypeWriter, Variance};
use std::collections::BTreeSet;

/// `break` and `continue` may leave an inlined lambda from this version on.
const NON_LOCAL_BREAK: (u32, u32) = (2, 2);

/// From this version on, the annotations that are read before constants are known take only literals.
const LITERALS_IN_ANNOTATIONS: (u32, u32) = (2, 5);
const READ_EARLY: [&str; 4] = ["JvmName", "SinceKotlin", "Deprecated", "DeprecatedSinceKotlin"];

/// A span whose surroundings the mutation has changed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Region {
    pub span: Span,
    /// Forms have been put round it.
    pub is_wrapper: bool,
    /// It has become the body of an inline function.
    pub is_inline: bool,
    /// Whether it may call suspend functions, if that may have changed.
    pub may_suspend: Option<bool>,
    /// Its wrappers call suspend functions.
    pub suspends: bool,
}

impl Survey<'_> {
    /// `None` if no wrapper is sure to keep the meaning. `regions` come outer before inner.
    pub fn site(&self, hole: &Hole, regions: &[Region]) -> Option<Site> {
        if !self.is_replaceable(hole) || self.is_observable(hole) {
            return None;
        }
        let text = self.program.slice(hole.span);
        let writer = TypeWriter::new(self.program, &self.skeleton.declarations, hole.span.start);
        let (ty, code) = self.type_and_code(hole, &writer)?;
        let is_nothing = ty.non_null().is_nothing();
        let offers = [
            (Need::Reifiable, !is_nothing && self.is_safely_reifiable(&ty, &writer)),
            (Need::Testable, ty.arguments().iter().all(|argument| argument.ty().is_none())),
            (Need::NonNull, self.classes.excludes_null(&ty)),
            (Need::Nullable, ty.is_nullable()),
            (Need::Nothing, ty.is_nothing()),
            (Need::Completes, !is_nothing),
            (
                Need::OwnType,
                !hole.needs_expected_type
                    && ty == hole.ty
                    && !self.may_be_resolved_by_context(hole),
            ),
            (Need::Declarations, !self.is_in_inline_function(hole, regions)),
            (
                Need::Variables,
                self.ancestors(hole).chain([hole]).all(|h| h.place != Place::WhenSubject),
            ),
            (Need::Suspend, self.may_suspend(hole, regions)),
        ];
        let crossings = hole.crossings;
        let has_plain_break = has_unlabelled(text, "break") || has_unlabelled(text, "continue");
        let written = writer.write(&ty)?;
        let refuses = [
            (Brings::Members, self.names_a_variant_parameter(hole, &written)),
            (Brings::This, crossings.uses_field || self.is_receiver_sensitive(hole.span)),
            (Brings::It, has_word(text, "it")),
            (Brings::Loop, crossings.breaks && has_plain_break),
            (Brings::Lock, crossings.suspends),
        ];
        let next = self.around(hole.span).1.trim_start_matches([' ', '\t']);
        Some(Site {
            span: hole.span,
            place: place_name(hole),
            ty: written,
            code,
            offers: those_that_hold(offers),
            reach: self.reach(hole)?,
            refuses: those_that_hold(refuses),
            labels: labels(text),
            has_jump: hole.ty.is_nothing() || crossings.returns || crossings.breaks,
            needs_parentheses: next.starts_with(['(', '{', '<']) || self.is_bare_in_delegate(hole),
        })
    }

    /// Whether it has a bare entry or object, which that feature may look up in the expected type.
    fn may_be_resolved_by_context(&self, hole: &Hole) -> bool {
        let features = &self.program.flags().features;
        let is_bare = |word: Word| !word.is_selected() && word.text.starts_with(char::is_uppercase);
        features.get("ContextSensitiveResolutionUsingExpectedType") == Some(&true)
            && words(self.program.slice(hole.span)).any(is_bare)
    }

    /// After the `by` of a supertype, a lambda outside parentheses is read as the class's body.
    fn is_bare_in_delegate(&self, hole: &Hole) -> bool {
        let mut outwards = [hole].into_iter().chain(self.ancestors(hole));
        let whole = outwards.find(|it| !matches!(it.place, Place::Receiver | Place::Operand));
        whole.is_some_and(|it| it.place == Place::Delegate)
    }

    /// The variance of a class's parameter also binds the members of the local classes inside it.
    fn names_a_variant_parameter(&self, hole: &Hole, ty: &str) -> bool {
        let classes = self.skeleton.declarations.classes.iter();
        let outer = classes.filter(|class| class.span.is_some_and(|it| it.contains(hole.span)));
        (outer.flat_map(|class| &class.type_parameters))
            .any(|it| it.variance != Variance::Invariant && has_word(ty, &it.id.name))
    }

    /// Whether another expression of its type can stand there.
    fn is_replaceable(&self, hole: &Hole) -> bool {
        let text = self.program.slice(hole.span);
        let (before, after) = self.around(hole.span);
        let before = before.trim_end();
        let is_function =
            matches!(hole.construct, Construct::Lambda | Construct::CallableReference);
        let is_tested = matches!(hole.place, Place::Operand | Place::WhenCondition);
        let is_default_of_inline =
            || hole.place == Place::DefaultValue && self.is_in_inline_function(hole, &[]);
        // A reference is adapted to the type of its own place, and not through a wrapper.
        let leaves_out_arguments = || {
            self.references_in(hole.span).any(|reference| {
                let Target::Callable(index) = reference.target else { return false };
                let parameters =
                    self.skeleton.declarations.callables.get(index).map(|it| &it.parameters);
                parameters.into_iter().flatten().any(|it| it.has_default || it.is_vararg)
            })
        };
        let may_be_adapted = hole.construct == Construct::CallableReference
            && (hole.place == Place::Argument || hole.expected.is_some() && leaves_out_arguments());
        !(hole.is_pinned
            || may_be_adapted
            || text.is_empty()
            || hole.construct == Construct::Declaration
            || matches!(hole.place, Place::AssignmentTarget | Place::TrailingLambda)
            || hole.crossings.initialises
            // A wrapper of type Nothing ends the flow as its code does.
            || hole.crossings.smart_cast_out && !hole.ty.is_nothing()
            || ends_with_dot(before)
            || before.ends_with("::")
            || text.starts_with('@')
            || after.starts_with(".isInitialized")
            || text == "null" && is_tested
            || hole.construct == Construct::Literal && hole.place == Place::Condition
            || hole.construct == Construct::Lambda && (hole.crossings.returns || text.contains('@'))
            || is_function && (is_default_of_inline() || hole.crossings.breaks || hole.crossings.suspends)
            || self.holds_tail_call(hole)
            || self.refuses_type_parameters(hole.span)
            || self.is_restricted(hole)
            || self.follows_bodiless_class(hole))
    }

    /// A wrapper may start with a parenthesis, which would be read as a call of the class's supertype,
    /// or as its constructor, even on the next line.
    fn follows_bodiless_class(&self, hole: &Hole) -> bool {
        let classes = self.skeleton.declarations.classes.iter().filter(|it| it.id.is_local());
        let ends = classes.filter_map(|class| Some(class.span?.end));
        let text = self.program.text();
        ends.filter(|&end| end <= hole.span.start).max().is_some_and(|end| {
            !text[..end].ends_with('}') && lex(text, Span::new(end, hole.span.start)).is_empty()
        })
    }

    /// Whether the language asks more of the code there than its type.
    fn is_restricted(&self, hole: &Hole) -> bool {
        let is_in_value_class = || {
            let classes = self.skeleton.declarations.classes.iter();
            let mut values = classes.filter(|class| class.modifiers.contains(&Modifier::Value));
            values.any(|class| class.span.is_some_and(|span| span.contains(hole.span)))
        };
        let is_tested = self.ancestors(hole).next().is_some_and(|parent| {
            matches!(parent.construct, Construct::TypeTest | Construct::When)
        });
        let is_default =
            self.ancestors(hole).chain([hole]).any(|it| it.place == Place::DefaultValue);
        let needs_a_literal = || {
            let (_, annotation) = self.around(hole.span).0.rsplit_once('@').unwrap_or_default();
            self.version >= LITERALS_IN_ANNOTATIONS
                && READ_EARLY.iter().any(|it| has_word(annotation, it))
        };
        // `provideDelegate` is not looked for on a type that is still being inferred.
        hole.place == Place::Delegate && (self.declares("provideDelegate") || is_in_value_class())
            // What is known of the value decides which tests are erased, and which branches are all.
            || is_tested && hole.crossings.smart_cast_in && hole.place != Place::Branch
            || is_default && has_word(self.program.text(), "IntroducedAt")
            || hole.must_be_constant && needs_a_literal()
    }

    /// Whether the language lets the program tell a wrapped value from the bare one.
    fn is_observable(&self, hole: &Hole) -> bool {
        let text = self.program.slice(hole.span);
        // The JVM leaves out the store of a field's default value, which keeps an earlier store.
        let is_default_store = hole.place == Place::Initialiser
            && hole.parent.is_none()
            && ["0", "0L", "0.0", "0.0f", "false", "null"].contains(&text);
        // A wrapper adds the cast that the compiler may have left out.
        let may_be_mistyped = self.pollutes_types
            && matches!(hole.construct, Construct::Call | Construct::Property | Construct::Cast)
            && !hole.ty.is_unit()
            && !hole.ty.mentions_parameters();
        // Reading a constant does not initialise the object that holds it.
        let is_skipped = !hole.is_constant && self.ancestors(hole).any(|outer| outer.is_constant);
        // The class of a primitive is that of its box, if the JVM happens to hold it in one.
        let shows_its_boxing = || {
            let after = self.around(hole.span).1.trim_start_matches(')');
            hole.ty.is_primitive()
                && [".javaClass", "::class"].iter().any(|it| after.starts_with(it))
        };
        is_default_store
            || shows_its_boxing()
            || is_skipped
            || may_be_mistyped
            || self.compares_identity && !has_stable_identity(&hole.ty) && !hole.ty.is_unit()
            || self.is_needed_for_folding(hole)
    }

    /// Whether the constant round it would differ if it were worked out at run time: an integer
    /// literal takes its type from afar, and JavaScript computes and prints floats in its own way.
    pub fn is_needed_for_folding(&self, hole: &Hole) -> bool {
        let is_part = matches!(hole.place, Place::Operand | Place::Receiver | Place::Argument)
            || matches!(hole.place, Place::TemplateEntry | Place::ShortTemplateEntry);
        let Some(parent) = self.ancestors(hole).next().filter(|_| hole.is_constant && is_part)
        else {
            return false;
        };
        let Some(whole) = self.ancestors(hole).take_while(|outer| outer.is_constant).last() else {
            return hole.ty.is_floating() && parent.ty.is_string()
                || hole.ty.is_class("kotlin/Float");
        };
        let parts = || self.skeleton.holes.iter().filter(|part| whole.span.contains(part.span));
        let has = |class: &str| parts().any(|part| part.ty.is_class(class));
        let is_retyped = |part: &Hole| {
            let wanted = part.expected.as_ref().filter(|ty| ty.non_null().is_signed_integer());
            part.needs_expected_type || wanted.is_some_and(|ty| ty.non_null() != part.ty)
        };
        has("kotlin/Float")
            || has("kotlin/Double") && has("kotlin/String")
            || parts().any(is_retyped)
            || parent.ty != hole.ty && self.program.slice(parent.span).starts_with('-')
    }

    fn holds_tail_call(&self, hole: &Hole) -> bool {
        let callables = &self.skeleton.declarations.callables;
        self.references_in(hole.span).any(|reference| {
            let Target::Callable(index) = reference.target else { return false };
            callables.get(index).is_some_and(|callable| {
                callable.has(Modifier::Tailrec)
                    && callable.span.is_some_and(|span| span.contains(hole.span))
            })
        })
    }

    fn type_and_code(&self, hole: &Hole, writer: &TypeWriter) -> Option<(Type, Code)> {
        let text = self.program.slice(hole.span);
        let is_branching =
            matches!(hole.construct, Construct::If | Construct::When | Construct::Try);
        let is_unused = hole.place == Place::Statement && !hole.ty.is_nothing();
        let statement = match hole.construct {
            Construct::Assignment if hole.ty.is_unit() => Some(Code::Assignment),
            Construct::Loop => Some(Code::Statement),
            _ => (is_branching && (is_unused || hole.ty.is_unit())).then_some(Code::Statement),
        };
        if let Some(code) = statement {
            return (!self.declares("Unit") && !hole.ty.is_nothing()).then(|| (Type::unit(), code));
        }
        // Naming a platform type would add or drop a null check.
        let is_writable = |ty: &&Type| {
            !ty.contains(&|part| {
                part.nullability == Nullability::Platform || self.breaks_bound(part)
            }) && writer.write(ty).is_some()
        };
        let own = Some(&hole.ty).filter(is_writable);
        let expected = hole.expected.as_ref().filter(is_writable).filter(|expected| {
            let is_passed_on = !matches!(hole.place, Place::Receiver | Place::Operand);
            is_passed_on && hole.ty.nullability != Nullability::Platform && {
                hole.needs_expected_type || self.classes.is_subtype(&hole.ty, expected)
            }
        });
        let prefers_expected = match hole.construct {
            Construct::CallableReference => expected.is_some_and(|ty| ty.as_function().is_some()),
            Construct::Lambda => false,
            // A function value is converted to a SAM, suspend or Unit type only as an argument.
            _ if hole.needs_expected_type
                && hole.ty.as_function().is_some()
                && hole
                    .expected
                    .as_ref()
                    .is_some_and(|e| !self.classes.is_subtype(&hole.ty, e)) =>
            {
                return None;
            }
            _ => {
                hole.needs_expected_type
                    && expected.is_some_and(|e| !self.classes.is_subtype(&hole.ty, e))
            }
        };
        let ty = if prefers_expected { expected } else { own.or(expected) }?;
        let is_operation =
            matches!(hole.construct, Construct::Operator | Construct::Cast | Construct::TypeTest);
        let code = if text.starts_with('{') || is_operation && text.contains('\n') {
            Code::Fragile
        } else if is_tight(text) {
            Code::Tight
        } else {
            Code::Loose
        };
        Some((ty.clone(), code))
    }

    /// `T::class` has the type `KClass<T>` even for a `T` that `KClass` does not take, and a call can
    /// have the type `T & Any` for a `T` that is never null. Neither may be written.
    fn breaks_bound(&self, ty: &Type) -> bool {
        if ty.nullability == Nullability::DefinitelyNotNull {
            return self.classes.excludes_null(&ty.with_nullability(Nullability::Plain));
        }
        let mut arguments = ty.arguments().iter().filter_map(|argument| argument.ty());
        ty.is_class("kotlin/reflect/KClass") && arguments.any(|of| !self.classes.excludes_null(of))
    }

    fn is_safely_reifiable(&self, ty: &Type, writer: &TypeWriter) -> bool {
        // Type tests of function objects and of arrays differ between platforms.
        let is_reflective = ty.class_id().is_some_and(|id| id.package() == "kotlin.reflect");
        // `typeOf` refuses a type parameter whose bound leads back to it.
        let all = &self.skeleton.declarations;
        let parameters = (all.classes.iter().flat_map(|it| &it.type_parameters))
            .chain(all.callables.iter().flat_map(|it| &it.type_parameters));
        let mut recursive = parameters.filter(|it| it.bounds.iter().any(Type::mentions_parameters));
        writer.is_reifiable(ty)
            && !recursive.any(|it| ty.contains(&|part| part.as_parameter() == Some(&it.id)))
            && ty.as_function().is_none()
            && !is_reflective
            && !ty.non_null().is_class("kotlin/Array")
    }

    fn reach(&self, hole: &Hole) -> Option<Runs> {
        let crossings = hole.crossings;
        // A smart cast of a `var` does not survive its capture, or a loop that writes to it.
        let has_unstable_cast = self.references_in(hole.span).any(|reference| {
            let Target::Variable(index) = reference.target else { return false };
            self.skeleton.variables.get(index).is_some_and(|variable| {
                variable.kind == VariableKind::Var
                    && variable.is_smart_cast
                    && !hole.span.contains(variable.span)
            })
        });
        let is_tied = crossings.returns
            || crossings.breaks
            || crossings.suspends
            || crossings.uses_inline_parameter;
        Some(if hole.must_be_constant {
            Runs::Constant
        } else if has_unstable_cast && crossings.writes_local {
            return None;
        } else if has_unstable_cast || crossings.breaks && self.version < NON_LOCAL_BREAK {
            Runs::InPlace
        } else if is_tied {
            Runs::Inlined
        } else {
            Runs::Closure
        })
    }

    pub fn is_in_inline_function(&self, hole: &Hole, regions: &[Region]) -> bool {
        regions.iter().any(|region| region.is_inline && region.span.contains(hole.span))
            || self
                .scopes(hole)
                .any(|scope| matches!(scope.kind, ScopeKind::Function { is_inline: true, .. }))
    }

    fn may_suspend(&self, hole: &Hole, regions: &[Region]) -> bool {
        let function = self.scopes(hole).find_map(|scope| match scope.kind {
            ScopeKind::Block | ScopeKind::Loop { .. } => None,
            ScopeKind::Lambda { is_inlined: true, is_suspend: false, .. } => None,
            ScopeKind::Function { is_suspend, .. } | ScopeKind::Lambda { is_suspend, .. } => {
                Some((scope, is_suspend))
            }
            _ => Some((scope, false)),
        });
        let Some((scope, is_suspend)) = function else { return false };
        let changed = regions.iter().rev().find_map(|region| {
            let is_inside = scope.span.contains(region.span) && scope.span != region.span;
            region.may_suspend.filter(|_| is_inside && region.span.contains(hole.span))
        });
        let text = self.program.text();
        let is_restricted = scope.receiver.as_ref().is_some_and(|receiver| {
            let name = receiver.ty.class_id().map_or("", |id| id.simple_name());
            ["SequenceScope", "DeepRecursiveScope"].contains(&name)
                || text.contains("RestrictsSuspension")
        });
        changed.unwrap_or(is_suspend && !is_restricted) && !text.contains("synchronized")
    }
}

pub fn those_that_hold<T: Ord>(facts: impl IntoIterator<Item = (T, bool)>) -> BTreeSet<T> {
    facts.into_iter().filter_map(|(fact, holds)| holds.then_some(fact)).collect()
}

pub fn place_name(hole: &Hole) -> &'static str {
    match hole.place {
        _ if hole.ty.is_nothing() => "jump",
        Place::Statement => "statement",
        Place::Initialiser => "initialiser",
        Place::AssignedValue => "assigned-value",
        Place::Argument => "argument",
        Place::SpreadArgument => "spread-argument",
        Place::Receiver => "receiver",
        Place::ReferenceReceiver => "reference-receiver",
        Place::CompoundReceiver => "compound-receiver",
        Place::Operand => "operand",
        Place::Condition => "condition",
        Place::WhenSubject => "when-subject",
        Place::WhenCondition => "when-condition",
        Place::LoopRange => "loop-range",
        Place::Result => "result",
        Place::Branch => "branch",
        Place::DefaultValue => "default-value",
        Place::SupertypeArgument => "supertype-argument",
        Place::Delegate => "delegate",
        Place::TemplateEntry | Place::ShortTemplateEntry => "template-entry",
        _ => "other",
    }
}
