//! Types as source text that is valid at one place of a program.

use super::display::{argument_list, notation};
use super::{Argument, Class, ClassId, ClassKind, Declarations, Modifier, ParameterId, Shape};
use super::{Type, TypeParameter, Visibility};
use crate::syntax::{Program, Span};
use std::borrow::Cow;

/// The packages that every file imports on every platform.
pub const DEFAULT_IMPORTS: [&str; 8] = [
    "kotlin",
    "kotlin.annotation",
    "kotlin.collections",
    "kotlin.comparisons",
    "kotlin.io",
    "kotlin.ranges",
    "kotlin.sequences",
    "kotlin.text",
];

const HARD_KEYWORDS: &str = "as break class continue do else false for fun if in interface is null \
    object package return super this throw true try typealias typeof val var when while";

/// `name`, in backticks if it needs them.
pub fn identifier(name: &str) -> Cow<'_, str> {
    let is_plain = !name.starts_with(|c: char| c.is_numeric())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !HARD_KEYWORDS.split(' ').any(|keyword| keyword == name);
    if is_plain { name.into() } else { format!("`{name}`").into() }
}

/// Knows which classes and type parameters can be named at one offset, and how.
#[derive(Debug, Clone)]
pub struct TypeWriter<'a> {
    program: &'a Program,
    declarations: &'a Declarations,
    offset: usize,
    package: String,
    /// The file's imports, as (the name it brings, the dotted name).
    imports: Vec<(&'a str, &'a str)>,
    /// Those in scope and not shadowed.
    type_parameters: Vec<&'a TypeParameter>,
}

impl<'a> TypeWriter<'a> {
    /// `declarations` are the program's own.
    pub fn new(program: &'a Program, declarations: &'a Declarations, offset: usize) -> Self {
        let file = program.file_at(offset).map(|file| program.files()[file].span);
        let (mut package, mut imports) = (String::new(), vec![]);
        for line in program.slice(file.unwrap_or_default()).lines() {
            let mut words = line.split([' ', '\t', ';']).filter(|word| !word.is_empty());
            match (words.next(), words.next()) {
                (Some("package"), Some(name)) => package = name.replace('`', ""),
                (Some("import"), Some(name)) => {
                    let alias = words.next().filter(|&word| word == "as").and(words.next());
                    imports.extend(alias.or(name.rsplit('.').next()).map(|short| (short, name)));
                }
                _ => {}
            }
        }
        let type_parameters = type_parameters_at(declarations, offset);
        Self { program, declarations, offset, package, imports, type_parameters }
    }

    /// The dotted package of the file.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// What the file imports under this name.
    pub fn imported_as(&self, name: &str) -> Option<&'a str> {
        self.imports.iter().find(|(short, _)| *short == name).map(|(_, dotted)| *dotted)
    }

    /// Whether the file has `import package.*`.
    pub fn imports_all_of(&self, package: &str) -> bool {
        self.imports.iter().any(|(_, dotted)| dotted.strip_suffix(".*") == Some(package))
    }

    /// Whether `ty` may be the argument of a reified type parameter here.
    pub fn is_reifiable(&self, ty: &Type) -> bool {
        ty.is_reifiable(&|id| self.type_parameter(id).is_some_and(|found| found.is_reified))
    }

    /// `None` for a type that is anonymous, an intersection, unknown, out of scope or invisible.
    /// A platform type is written as the type without `?`.
    pub fn write(&self, ty: &Type) -> Option<String> {
        notation(ty, &|named| match &named.shape {
            Shape::Class { id, arguments } => self.applied(id, Some(arguments)),
            Shape::Parameter(id) => self.type_parameter(id).map(|_| identifier(&id.name).into()),
            _ => None,
        })
    }

    /// The class without type arguments, as a qualifier is written: `Outer.Nested`.
    pub fn class_name(&self, id: &ClassId) -> Option<String> {
        self.applied(id, None)
    }

    /// Whether a declaration of the program, at `span` and in the class `owner`, can be used here.
    /// What is protected counts as private.
    pub fn can_see(&self, visibility: Visibility, owner: Option<&ClassId>, span: Span) -> bool {
        let (Some(here), Some(there)) =
            (self.program.file_at(self.offset), self.program.file_at(span.start))
        else {
            return false;
        };
        let (user, home) = (self.program.files()[here].module, self.program.files()[there].module);
        let module = &self.program.modules()[user];
        let is_friend =
            user == home || module.friends.contains(&home) || module.depends_on.contains(&home);
        match (visibility, owner) {
            (Visibility::Public, _) => is_friend || module.dependencies.contains(&home),
            (Visibility::Internal, _) => is_friend,
            (Visibility::Local, None) => self.is_later_in_block(span),
            (_, None) => here == there,
            (_, Some(owner)) => self
                .class(owner)
                .and_then(|class| class.span)
                .is_some_and(|span| span.range().contains(&self.offset)),
        }
    }

    /// Whether this place lies in the local declaration at `span`, or after it in its block.
    fn is_later_in_block(&self, span: Span) -> bool {
        let mut depth = 0;
        self.offset > span.start
            && self.program.slice(Span::new(span.end, self.offset)).bytes().all(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth >= 0
            })
    }

    fn type_parameter(&self, id: &ParameterId) -> Option<&'a TypeParameter> {
        self.type_parameters.iter().copied().find(|parameter| parameter.id == *id)
    }

    fn class(&self, id: &ClassId) -> Option<&'a Class> {
        self.declarations.classes.iter().find(|class| class.id == *id)
    }

    fn applied(&self, id: &ClassId, arguments: Option<&[Argument]>) -> Option<String> {
        let list = |arguments| argument_list(arguments, &|ty| self.write(ty));
        let Some(class) = self.class(id) else {
            return Some(self.top_level_name(id)? + &list(arguments.unwrap_or_default())?);
        };
        let is_visible = self.can_see(class.visibility, class.outer.as_ref(), class.span?);
        if class.kind == ClassKind::Anonymous || id.simple_name().starts_with('<') {
            return None;
        }
        let (own, captured) = match arguments {
            Some(all) => {
                all.split_at_checked(self.declarations.own_type_parameters(class).len())?
            }
            None => (&[][..], &[][..]),
        };
        let simple = identifier(id.simple_name());
        let is_member = !id.is_local() || class.modifiers.contains(&Modifier::Inner);
        let name = match &class.outer {
            Some(outer) if is_member => {
                let is_inner = arguments.is_some() && class.modifiers.contains(&Modifier::Inner);
                let outer = self.applied(outer, is_inner.then_some(captured))?;
                is_visible.then(|| format!("{outer}.{simple}"))?
            }
            _ if id.is_local() => {
                // What a local class captures cannot be written, so it must be what is in scope.
                let mut captures = captured.iter().zip(&class.type_parameters[own.len()..]);
                let is_at_home = captures.all(|(argument, parameter)| {
                    argument.ty().and_then(Type::as_parameter) == Some(&parameter.id)
                });
                (is_at_home && self.is_later_in_block(class.span?) && !self.is_shadowed(id))
                    .then(|| simple.into_owned())?
            }
            _ => self.top_level_name(id).filter(|_| is_visible)?,
        };
        Some(name + &list(own)?)
    }

    /// The short name if it means this class here, else the qualified one.
    fn top_level_name(&self, id: &ClassId) -> Option<String> {
        let (package, relative) = (id.package(), id.relative_name());
        let escaped =
            |dotted: &str| dotted.split('.').map(identifier).collect::<Vec<_>>().join(".");
        let outermost = relative.split('.').next().unwrap_or_default();
        let is_in_scope = match self.imported_as(outermost) {
            Some(imported) => imported.rsplit_once('.').map_or("", |(from, _)| from) == package,
            None => package == self.package || DEFAULT_IMPORTS.contains(&package.as_str()),
        };
        if id.is_local() {
            None
        } else if is_in_scope && !self.is_shadowed(id) {
            Some(escaped(relative))
        } else {
            (!package.is_empty()).then(|| escaped(&format!("{package}.{relative}")))
        }
    }

    /// Whether a type parameter or another class of the program may take the name first.
    fn is_shadowed(&self, id: &ClassId) -> bool {
        let name = match id.is_local() {
            true => id.simple_name(),
            false => id.relative_name().split('.').next().unwrap_or_default(),
        };
        let is_own = self.class(id).is_some();
        let shadows = |class: &Class| match &class.outer {
            _ if class.id.is_local() => class.span.is_some_and(|span| self.is_later_in_block(span)),
            // It may be inherited, so any class body counts.
            Some(_) => self
                .declarations
                .classes
                .iter()
                .any(|class| class.span.is_some_and(|span| span.range().contains(&self.offset))),
            None => !is_own,
        };
        let is_namesake = |class: &&Class| class.id != *id && class.id.simple_name() == name;
        self.type_parameters.iter().any(|parameter| *parameter.id.name == *name)
            || self.declarations.classes.iter().filter(is_namesake).any(shadows)
    }
}

impl Declarations {
    /// Those that are written after the class's name, without those that it captures.
    pub fn own_type_parameters<'c>(&self, class: &'c Class) -> &'c [TypeParameter] {
        let encloses = |outer: Option<Span>| {
            outer.zip(class.span).is_some_and(|(outer, own)| outer != own && outer.contains(own))
        };
        let classes = self.classes.iter().filter(|other| encloses(other.span));
        let callables = self.callables.iter().filter(|other| encloses(other.span));
        let outer = classes
            .flat_map(|other| &other.type_parameters)
            .chain(callables.flat_map(|other| &other.type_parameters));
        let is_own = |own: &&TypeParameter| outer.clone().all(|other| other.id != own.id);
        &class.type_parameters[..class.type_parameters.iter().take_while(is_own).count()]
    }
}

fn type_parameters_at(declarations: &Declarations, offset: usize) -> Vec<&TypeParameter> {
    let classes = declarations.classes.iter().map(|class| {
        let hides_outer = !class.id.is_local() && !class.modifiers.contains(&Modifier::Inner);
        (class.span, &class.type_parameters, hides_outer)
    });
    let callables = declarations
        .callables
        .iter()
        .map(|callable| (callable.span, &callable.type_parameters, false));
    let mut enclosing: Vec<_> = classes
        .chain(callables)
        .filter(|(span, ..)| span.is_some_and(|span| span.range().contains(&offset)))
        .collect();
    enclosing.sort_by_key(|(span, ..)| span.map(Span::len));
    let mut visible: Vec<&TypeParameter> = vec![];
    for (_, parameters, hides_outer) in enclosing {
        for parameter in parameters {
            if visible.iter().all(|inner| inner.id.name != parameter.id.name) {
                visible.push(parameter);
            }
        }
        if hides_outer {
            break;
        }
    }
    visible
}
