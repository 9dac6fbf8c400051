//! What each identifier declares or refers to.

use super::builder::SkeletonBuilder;
use super::file::File;
use crate::skeleton::facts::{Classifier, NamedArgument, Use};
use crate::skeleton::{Reference, Target};
use crate::syntax::{Node, Span};
use crate::types::{ClassId, ParameterId};
use std::collections::{HashMap, HashSet};

pub fn add_references<'a>(builder: &mut SkeletonBuilder<'a>, files: &[File<'a>]) {
    let mut references: Vec<Reference> =
        files.iter().flat_map(|file| Names::new(builder, file).references()).collect();
    references.sort_by_key(|reference| (reference.span, reference.is_implicit));
    builder.skeleton.references = references;
}

struct Names<'a, 'n> {
    builder: &'n SkeletonBuilder<'a>,
    file: &'n File<'a>,
    mentions: HashMap<Span, Vec<&'a Classifier>>,
    named_arguments: HashMap<Span, &'a NamedArgument>,
    /// From an import's `as` name to the name that it stands for.
    renamed: HashMap<&'a str, &'a str>,
}

impl<'a, 'n> Names<'a, 'n> {
    fn new(builder: &'n SkeletonBuilder<'a>, file: &'n File<'a>) -> Self {
        let mut mentions: HashMap<_, Vec<_>> = HashMap::new();
        for mention in &file.report.mentions {
            mentions.entry(mention.span).or_default().push(&mention.of);
        }
        let imports = file.root.child("IMPORT_LIST").into_iter().flat_map(Node::children);
        let renamed = imports.filter_map(|import| {
            let path = import.operands().next()?;
            let last = path.operands().next_back().unwrap_or(path);
            Some((import.child("IMPORT_ALIAS")?.name()?, last.word()))
        });
        let named_arguments = file.report.named_arguments.iter().map(|it| (it.span, it)).collect();
        Self { builder, file, mentions, named_arguments, renamed: renamed.collect() }
    }

    fn references(&self) -> Vec<Reference> {
        let mut references = Vec::new();
        let mut written: HashSet<(Span, &str)> = HashSet::new();
        let is_identifier = |node: &Node| node.kind() == "IDENTIFIER" && !node.span().is_empty();
        for identifier in self.file.root.descendants().filter(is_identifier) {
            let Some(parent) = identifier.parent() else { continue };
            let span = identifier.span();
            written.extend(self.file.use_of(identifier).map(|used| (span, &*used.key)));
            let (target, is_declaration) = match parent.kind() {
                "REFERENCE_EXPRESSION" | "OPERATION_REFERENCE" => {
                    (self.used(identifier, parent), false)
                }
                "LABEL" => (self.labelled(identifier), false),
                "TYPE_PARAMETER" => (self.type_parameter(identifier), true),
                _ => (self.builder.declared.get(&parent.span()).cloned(), true),
            };
            references.extend(target.map(|target| Reference {
                span,
                target,
                is_declaration,
                is_implicit: false,
            }));
        }
        let mut seen = HashSet::new();
        let is_written =
            |used: &Use| used.span.is_some_and(|span| written.contains(&(span, &used.key)));
        for used in
            self.file.report.uses.iter().filter(|used| used.is_function && !is_written(used))
        {
            let target = self
                .builder
                .target(self.file, &used.key)
                .filter(|_| seen.insert((used.whole, &used.key)));
            references.extend(target.map(|target| Reference {
                span: self.expression_of(used),
                target,
                is_declaration: false,
                is_implicit: true,
            }));
        }
        references
    }

    /// The compiler places the call that an increment makes on its operator.
    fn expression_of(&self, used: &Use) -> Span {
        let skeleton = &self.builder.skeleton;
        let increment = skeleton
            .holes_round(used.whole)
            .next()
            .filter(|&hole| matches!(self.builder.notes[hole].operator, "++" | "--"));
        increment.map_or(used.whole, |hole| skeleton.holes[hole].span)
    }

    fn used(&self, identifier: Node<'a>, reference: Node<'a>) -> Option<Target> {
        if let Some(used) = self.file.use_of(identifier) {
            return self.builder.target(self.file, &used.key).filter(|_| !used.is_field);
        }
        let place =
            reference.ancestors().find(|outer| outer.kind() != "DOT_QUALIFIED_EXPRESSION")?;
        match place.kind() {
            "PACKAGE_DIRECTIVE" | "THIS_EXPRESSION" | "SUPER_EXPRESSION" => None,
            "IMPORT_DIRECTIVE" => self.imported(identifier, place),
            "VALUE_ARGUMENT_NAME" => self.parameter(place.parent()?),
            "TYPE_CONSTRAINT" => self.type_parameter(identifier),
            _ => (self.mentioned(identifier))
                .or_else(|| self.in_contract(identifier))
                .or_else(|| self.type_parameter(identifier))
                .or_else(|| self.class_by_simple_name(identifier.word())),
        }
    }

    /// Looks among the classifiers of the types and qualifiers round the identifier.
    fn mentioned(&self, identifier: Node<'a>) -> Option<Target> {
        let name = self.renamed.get(identifier.word()).copied().unwrap_or(identifier.word());
        let round = identifier.ancestors().take_while(|outer| outer.kind() != "BLOCK");
        let mut classifiers = round.filter_map(|outer| self.mentions.get(&outer.span())).flatten();
        classifiers.find_map(|classifier| match classifier {
            Classifier::Parameter(id) => {
                (&*id.name == name).then(|| Target::TypeParameter(id.clone()))
            }
            Classifier::Class(id) => {
                let mut chain =
                    std::iter::successors(Some(id.clone()), |inner| self.outer(inner)).take(64);
                chain.find(|class| class.simple_name() == name).map(|class| self.class(&class))
            }
        })
    }

    fn outer(&self, id: &ClassId) -> Option<ClassId> {
        if id.is_local() {
            return self.builder.skeleton.class(id)?.outer.clone();
        }
        id.0.rsplit_once('.').map(|(outer, _)| ClassId::new(outer))
    }

    fn class(&self, id: &ClassId) -> Target {
        self.own_classifier(|own| own == id).unwrap_or_else(|| Target::Library(id.dotted().into()))
    }

    fn class_by_simple_name(&self, name: &str) -> Option<Target> {
        self.own_classifier(|own| own.simple_name() == name)
    }

    fn own_classifier(&self, test: impl Fn(&ClassId) -> bool) -> Option<Target> {
        let skeleton = &self.builder.skeleton;
        let class = skeleton.declarations.classes.iter().position(|class| test(&class.id));
        let alias = || skeleton.aliases.iter().position(|alias| test(&alias.id));
        class.map(Target::Class).or_else(|| alias().map(Target::Alias))
    }

    fn imported(&self, identifier: Node, directive: Node) -> Option<Target> {
        let whole = directive.operands().next()?;
        let length = identifier.span().end.checked_sub(whole.span().start)?;
        let path = whole.text().get(..length)?.replace(['`', ' '], "");
        let callables = &self.builder.skeleton.declarations.callables;
        let callable = || callables.iter().position(|callable| callable.dotted_name() == path);
        let names_one_thing =
            whole.span().end == identifier.span().end && !directive.text().contains('*');
        (self.own_classifier(|own| own.dotted() == path))
            .or_else(|| callable().map(Target::Callable))
            .or_else(|| names_one_thing.then(|| Target::Library(path.as_str().into())))
    }

    fn parameter(&self, argument: Node) -> Option<Target> {
        let named = self.named_arguments.get(&argument.span())?;
        let Target::Callable(index) = self.builder.target(self.file, &named.callee)? else {
            return None;
        };
        let callables = &self.builder.skeleton.declarations.callables;
        let name = &callables[index].parameters.get(named.index)?.name;
        // The parameters of a data class's `copy` are named by its properties.
        let property = || {
            let owner = &callables[index].owner;
            callables.iter().position(|member| member.owner == *owner && member.name == *name)
        };
        let declared = self.builder.parameters.get(&(index, name.clone())).cloned();
        declared.or_else(|| property().map(Target::Callable))
    }

    fn type_parameter(&self, identifier: Node) -> Option<Target> {
        let skeleton = &self.builder.skeleton;
        let name = identifier.word();
        identifier.ancestors().filter(|outer| outer.is_declaration()).find_map(|declaration| {
            let mut declared = declaration.child("TYPE_PARAMETER_LIST")?.children();
            declared.find(|parameter| parameter.name() == Some(name))?;
            let parameters = match *self.builder.declared.get(&declaration.span())? {
                Target::Class(index) => &skeleton.declarations.classes[index].type_parameters,
                Target::Callable(index) => &skeleton.declarations.callables[index].type_parameters,
                Target::Alias(index) => {
                    let owner = skeleton.aliases[index].id.0.clone();
                    return Some(Target::TypeParameter(ParameterId { owner, name: name.into() }));
                }
                _ => return None,
            };
            let parameter = parameters.iter().find(|parameter| &*parameter.id.name == name)?;
            Some(Target::TypeParameter(parameter.id.clone()))
        })
    }

    fn in_contract(&self, identifier: Node) -> Option<Target> {
        let skeleton = &self.builder.skeleton;
        let hole = skeleton.holes_round(identifier.span()).next()?;
        if !self.builder.notes[hole].is_contract {
            return None;
        }
        let mut variables = skeleton.variables_in_scope(hole).into_iter();
        variables
            .find(|&index| &*skeleton.variables[index].name == identifier.word())
            .map(Target::Variable)
    }

    /// A label that no `name@` declares is the name of a declaration, or of the function that a
    /// lambda is passed to.
    fn labelled(&self, identifier: Node<'a>) -> Option<Target> {
        let name = Some(identifier.word());
        for outer in identifier.ancestors() {
            let callee = match outer.kind() {
                "LABELED_EXPRESSION" if outer.label() == name => return None,
                "CALL_EXPRESSION" => outer.operands().next(),
                "BINARY_EXPRESSION" => outer.child("OPERATION_REFERENCE"),
                "PROPERTY" if outer.child("PROPERTY_ACCESSOR").is_none() => None,
                _ if outer.is_declaration() && outer.name() == name => {
                    return self.builder.declared.get(&outer.span()).cloned();
                }
                _ => None,
            };
            if let Some(callee) = callee.filter(|callee| Some(callee.word()) == name) {
                return self.used(callee.child("IDENTIFIER")?, callee);
            }
        }
        None
    }
}
