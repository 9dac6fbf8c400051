//! Which models are valid Kotlin.

use super::model::{Flag::*, *};
use crate::specimen::{ARRAY, is_mangled, is_underlying, is_well_formed};
use crate::types::Type;

pub fn is_valid(model: &Model) -> bool {
    is_well_formed(&model.carried)
        && model.calls.last().is_some_and(|it| !it.has(HoldsTheRest))
        && (0..model.calls.len()).all(|index| is_valid_call(model, index))
}

pub fn is_valid_call(model: &Model, index: usize) -> bool {
    let call = &model.calls[index];
    has_valid_inputs(model, call)
        && has_valid_view(model, call)
        && has_valid_callee(model, call)
        && has_valid_home(model, call)
        && has_valid_access(model, call)
        && call.options.iter().all(|&flag| admits(model, call, flag))
        && can_be_reached(model, index)
}

/// The language version that has all that the call uses.
pub fn oldest_language(call: &Call) -> (u32, u32) {
    let is_new = call.has(IntroducedAt)
        || call.callee == Callee::Property(Storage::ExplicitField)
        || call.find(Role::Context).is_some();
    if is_new { (2, 4) } else { (2, 0) }
}

fn has_valid_inputs(model: &Model, call: &Call) -> bool {
    let rank = |it: &Input| match it.role {
        Role::Context => 0,
        Role::Receiver => 1,
        _ => 2,
    };
    let is_generic = call.view.owner().is_some() || call.supertype.is_some_and(|it| it.is_generic);
    let is_valid = |(at, input): (usize, &Input)| {
        let (ty, is_carried) = (model.type_of(call, input), input.ty.is_none());
        is_well_formed(&ty)
            && match input.role {
                // Only an earlier input has a type parameter's type.
                Role::Default { .. } => !(is_carried && is_generic && call.returned() == Some(at)),
                Role::Vararg { count, .. } => {
                    let is_erased = is_carried
                        && matches!(call.view, View::Parameter(_, Bound::Absent, _) | View::Top);
                    (is_erased || !is_mangled(&ty) || ty.is_unsigned())
                        && !ty.non_null().is_nothing()
                        && !(is_carried && is_generic && !is_erased)
                        && (call.returned() != Some(at) || count > 0 && !call.is_constructor())
                        && !call.inputs[..at].iter().any(|it| it.role.is_omitted())
                        && call.inputs[at + 1..].iter().all(|it| it.role.is_omitted())
                }
                _ => true,
            }
    };
    call.inputs
        .windows(2)
        .all(|it| rank(&it[0]) < rank(&it[1]) || rank(&it[0]) == 2 && rank(&it[1]) == 2)
        && call.inputs.iter().enumerate().all(is_valid)
        && (call.returned().is_some() || !is_generic && !call.is_constructor())
}

fn has_valid_view(model: &Model, call: &Call) -> bool {
    let carried = &model.carried;
    let View::Parameter(owner, bound, mark) = call.view else {
        return call.view != View::Nullable || !carried.is_nullable();
    };
    let has_owner = match owner {
        Owner::Callee => call.callee != Callee::Constructor(Making::EnumEntry),
        Owner::Reified => call.has(Inline) && !carried.non_null().is_nothing(),
        Owner::Home => {
            use Home::*;
            [Class, Interface, ValueClass, InnerClass, LocalClass].contains(&call.home)
        }
    };
    let is_within = match bound {
        Bound::Absent => true,
        Bound::NotNull => !carried.is_nullable(),
        Bound::Carried => !is_array(carried) && !carried.non_null().is_nothing(),
        Bound::Comparable => carried.is_primitive() || carried.is_string() || carried.is_unsigned(),
    };
    has_owner
        && is_within
        && (mark != Mark::DefinitelyNotNull || bound == Bound::Absent && !carried.is_nullable())
}

fn is_array(ty: &Type) -> bool {
    ty.is_class(ARRAY) || ty.builtin_name() == Some("IntArray")
}

fn has_valid_callee(model: &Model, call: &Call) -> bool {
    match call.callee {
        Callee::Function => true,
        Callee::Property(storage) => is_valid_property(model, call, storage),
        Callee::Constructor(making) => is_valid_constructor(model, call, making),
    }
}

fn is_valid_property(model: &Model, call: &Call, storage: Storage) -> bool {
    let parameters = Vec::from_iter(call.inputs.iter().filter(|it| it.role.is_parameter()));
    let is_var = !parameters.is_empty();
    let is_stored = !matches!(call.home, Home::Interface | Home::ValueClass)
        && call.find(Role::Context).is_none()
        && call.view.owner().is_none();
    let is_delegated =
        is_stored && (call.home != Home::Local || call.find(Role::Receiver).is_none());
    let has_field = is_stored && call.find(Role::Receiver).is_none();
    let seen = model.seen(call);
    parameters.len() <= 1
        && parameters.iter().all(|it| it.ty.is_none() && it.role == Role::Plain)
        && match storage {
            Storage::Computed => call.home != Home::Local,
            Storage::Field => has_field,
            Storage::Accessors => has_field && call.home != Home::Local,
            Storage::Lateinit => {
                has_field
                    && is_var
                    && !(seen.is_nullable() || seen.is_primitive() || is_mangled(&seen))
            }
            Storage::ExplicitField => {
                let is_plain = call.supertype.is_none() && !call.has(Private);
                has_field
                    && is_plain
                    && !is_var
                    && call.home != Home::Local
                    && seen != model.carried
            }
            Storage::Lazy => is_delegated && !is_var,
            Storage::Delegate | Storage::OtherProperty => is_delegated,
        }
}

fn is_valid_constructor(model: &Model, call: &Call, making: Making) -> bool {
    use Home::*;
    let is_inherited = call.access == Access::Direct && !call.home.has_instance();
    call.inputs.iter().all(|it| it.role.is_parameter())
        && call.supertype.is_none()
        && [TopLevel, Local, Class, InnerClass, LocalClass, ObjectExpression].contains(&call.home)
        && match making {
            Making::Primary | Making::Secondary => true,
            Making::DataCopy => !call.home.has_instance() && !call.has_role(Role::is_vararg),
            Making::ValueClass => {
                call.home == TopLevel && call.inputs.len() == 1 && is_underlying(&model.seen(call))
            }
            Making::Subclass | Making::ObjectExpression => is_inherited,
            Making::SealedSubclass | Making::EnumEntry => is_inherited && call.home == TopLevel,
        }
}

fn has_valid_home(model: &Model, call: &Call) -> bool {
    let has_valid_supertype =
        |it: Supertype| call.home.has_instance() && (!it.is_generic || call.view == View::Exact);
    call.supertype.map_or(call.home != Home::EnumEntry, has_valid_supertype)
        && (call.home != Home::ValueClass || is_underlying(&model.carried))
}

fn has_valid_access(model: &Model, call: &Call) -> bool {
    let has_receiver = call.find(Role::Receiver).is_some();
    let (maker, via) = match call.access {
        Access::Direct => return true,
        Access::Named => {
            let given = |it: Role| it.is_parameter() && !it.is_omitted();
            return !call.is_property() && call.has_role(given) && !call.has_role(Role::is_vararg);
        }
        Access::Safe => return call.home.has_instance() && !has_receiver && !call.is_constructor(),
        Access::Value(maker, via) => (maker, via),
    };
    let is_anonymous = call.home == Home::ObjectExpression;
    let names_a_class = call.is_constructor() || maker == Maker::UnboundReference && !has_receiver;
    let can_name_types = !names_a_class
        || !is_anonymous && (!call.home.is_local() || via == Via::Variable || call.has(Erased));
    let omitted = call.inputs.iter().skip_while(|it| !it.role.is_omitted());
    let is_taken_for_a_spread =
        |it: &Input| it.role.is_vararg() && is_array(&model.type_of(call, it));
    // Where the expected type is still a variable, an array is taken for one generic element.
    let is_taken_for_an_element = |it: &Input| {
        let is_generic = it.ty.is_none() && call.view.owner().is_some();
        matches!(it.role, Role::Vararg { is_spread: true, .. }) && is_generic && call.has(Erased)
    };
    // A reference leaves `T` to inference, which takes the null out of it.
    let loses_null = matches!(call.view, View::Parameter(Owner::Reified, _, Mark::Nullable));
    let can_refer = call.find(Role::Context).is_none()
        && !(has_receiver && call.home.has_instance())
        && !(call.is_property() && call.home == Home::Local)
        && omitted.clone().all(|it| it.role.is_omitted())
        && !loses_null
        && !call.inputs.iter().any(|it| is_taken_for_a_spread(it) || is_taken_for_an_element(it));
    can_name_types
        && match maker {
            Maker::Lambda => true,
            Maker::AnonymousFunction => !call.has(Suspend) && !call.has(ToSuspend),
            Maker::Reference => can_refer,
            Maker::UnboundReference => {
                let is_nameable = |at: usize| {
                    let ty = model.type_of(call, &call.inputs[at]);
                    ty.as_function().is_none() && !ty.non_null().is_nothing() && !ty.is_unit()
                };
                let is_singleton = matches!(call.home, Home::Object | Home::Companion);
                let has_type = call.home.has_instance() && !is_singleton;
                can_refer && call.find(Role::Receiver).map_or(has_type, is_nameable)
            }
        }
}

fn admits(model: &Model, call: &Call, flag: Flag) -> bool {
    let is_function = call.callee == Callee::Function;
    let has_body = is_function || call.callee == Callee::Property(Storage::Computed);
    let is_virtual = call.supertype.is_some() || call.home == Home::Interface;
    let has_mangled_type =
        || is_mangled(&model.carried) || call.inputs.iter().flat_map(|it| &it.ty).any(is_mangled);
    let can_be_overloaded = !call.is_property()
        && call.callee != Callee::Constructor(Making::ValueClass)
        && !is_virtual
        && !call.home.is_local()
        && !call.has_role(Role::is_vararg)
        && call.inputs.last().is_some_and(|it| it.role.is_default());
    match flag {
        HoldsTheRest => has_body || call.is_constructor(),
        Inline => {
            let is_a_function = |at| model.type_of(call, &call.inputs[at]).as_function().is_some();
            let has_lambda = call.find(Role::Context).is_some_and(is_a_function)
                || call.is_property() && model.seen(call).as_function().is_some();
            has_body && !is_virtual && call.home != Home::Local && !has_lambda
        }
        Suspend => is_function,
        Pauses => call.has(Suspend),
        Tailrec => {
            let is_open = call.home == Home::Interface
                || is_virtual && matches!(call.home, Home::Enum | Home::EnumEntry);
            // Its own call would have two values for the context.
            let is_ambiguous = call.find(Role::Context).and(call.find(Role::Receiver)).is_some();
            // Its own call passes every argument by position.
            let needs_a_name = call.inputs.iter().rev().skip(1).any(|it| it.role.is_vararg());
            is_function && !call.has(Inline) && !is_open && !is_ambiguous && !needs_a_name
        }
        Private => call.home == Home::TopLevel && !call.is_constructor(),
        Internal => {
            !call.home.is_local() && !is_virtual && !call.is_constructor() && !call.has(Private)
        }
        Captures => call.home.is_local() && (has_body || call.is_constructor()),
        JvmStatic => matches!(call.home, Home::Object | Home::Companion) && !is_virtual,
        JvmField => {
            call.callee == Callee::Property(Storage::Field)
                && !(is_virtual || call.home == Home::Local || is_mangled(&model.seen(call)))
                && !(call.has(JvmStatic) || call.has(Private))
        }
        JvmOverloads => {
            can_be_overloaded
                && !has_mangled_type()
                && !call.has(Private)
                && call.home != Home::ValueClass
                && call.callee != Callee::Constructor(Making::EnumEntry)
        }
        IntroducedAt => can_be_overloaded && !call.has(JvmOverloads),
        ToSuspend => {
            call.maker().is_some()
                && !call.has(Suspend)
                && !(call.is_property() && call.is_by_reference())
        }
        ToUnit => {
            // Inference would take `Unit` for the type parameter, and adapt nothing.
            let is_inferred =
                call.has(Erased) || call.view.owner().is_some_and(|it| it != Owner::Home);
            call.maker().is_some() && is_function && !(call.is_by_reference() && is_inferred)
        }
        ToExtension => {
            call.is_by_reference()
                && matches!(call.access, Access::Value(_, via) if via != Via::FunInterface)
        }
        Erased => matches!(call.access, Access::Value(_, via) if via != Via::Variable),
    }
}

/// Whether the body that holds the call may declare and use its callee.
fn can_be_reached(model: &Model, index: usize) -> bool {
    let call = &model.calls[index];
    // Those up to the innermost that is not local are all round it in the text.
    let outer = Vec::from_iter(model.enclosing(index).rev());
    let home = outer.iter().position(|it| !it.home.is_local());
    let mut inline =
        outer[..home.map_or(outer.len(), |at| at + 1)].iter().filter(|it| it.has(Inline));
    let is_hidden = |it: &Call| it.has(Private) || it.has(Internal);
    let is_declared_locally = match (call.home, call.callee) {
        (Home::Local, Callee::Property(_)) => false,
        (Home::ObjectExpression, _) => call.is_constructor(),
        (home, _) => home.is_local(),
    };
    if is_hidden(call) {
        // A reference is inlined as it is, with no accessor for what is private.
        let needs_private = call.has(Private) && call.is_by_reference();
        let is_as_hidden = |it: &&Call| it.has(Private) || it.has(Internal) && !needs_private;
        inline.all(is_as_hidden) && (model.layout != Layout::TwoModules || home.is_some())
    } else {
        !is_declared_locally || inline.next().is_none()
    }
}
