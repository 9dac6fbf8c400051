//! A hierarchy as plain data. It may say more than Kotlin allows; resolving it decides what stays.

use crate::types::{ParameterId, Substitution, Type};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Ids stay as they are while a model is simplified. A supertype has a lower one than its subtypes.
pub type NodeId = u8;
pub type MemberId = u8;

pub const SLOTS: usize = 2;
/// How far a node has specialised each slot.
pub type Stages = [Stage; SLOTS];
pub const CONCRETE: Stages = [Stage::Concrete; SLOTS];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hierarchy {
    pub slots: [Slot; SLOTS],
    pub members: BTreeMap<MemberId, Member>,
    pub nodes: BTreeMap<NodeId, Node>,
    pub calls: Vec<Call>,
    pub switches: BTreeSet<Switch>,
    /// The nodes below this id are in a module of their own.
    pub module_boundary: Option<NodeId>,
}

/// One type parameter, as it goes from `T` to a concrete type on the way down. All paths agree on
/// it, which keeps diamonds consistent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub leaf: Type,
    pub middle: Option<Middle>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Middle {
    /// `T : Number`.
    Bound(Type),
    /// `Array<T>`, where the supertypes have `T`.
    Wrapper(Type),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    Free,
    Middle,
    Concrete,
}

/// A function or property, with types over the slots.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    /// The JVM may give such a member another name or signature, which Java would have to know.
    pub has_library_name: bool,
    pub is_property: bool,
    pub is_suspend: bool,
    pub inputs: Vec<Input>,
    pub result: Type,
    /// The results that the library's supertypes give it, the narrowest first.
    pub wider_results: Vec<Type>,
    /// Any other is a library member that gets a stub where it must be implemented.
    pub is_tested: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub role: Role,
    pub name: String,
    pub ty: Type,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Context,
    Receiver,
    Parameter,
    Vararg,
}

/// A class or interface.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub kind: Kind,
    pub origin: Origin,
    pub stages: Stages,
    pub supertypes: Vec<NodeId>,
    pub delegation: Option<Delegation>,
    pub declarations: BTreeMap<MemberId, Declaration>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Interface,
    FunInterface,
    SealedInterface,
    Abstract,
    Sealed,
    /// Its one subtype is an object, which is written as its entry.
    Enum,
    Open,
    Final,
    Object,
    Data,
    /// With its underlying type.
    Value(Type),
    /// Its type parameters are those of its outer class.
    Inner,
    Anonymous,
    Lambda,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Kotlin,
    Java {
        /// A member that it introduces takes `Integer` for `int`.
        boxes: bool,
        /// It names its supertype without type arguments.
        is_raw: bool,
    },
    Library(Type),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Delegation {
    pub interface: NodeId,
    /// `None` for one of the library's own collections.
    pub target: Option<NodeId>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    pub body: Body,
    /// How many steps its result is above the member's narrowest.
    pub width: usize,
    pub is_var: bool,
    pub is_final: bool,
    /// Its last parameter has a default value.
    pub has_default: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Body {
    Abstract,
    /// It logs its class and its arguments, and returns the sample of its type.
    #[default]
    Plain,
    Field,
    /// As `Plain`, with a call of this direct supertype's implementation.
    Super(NodeId),
    /// The compiler writes it, for the node's delegation.
    Delegated,
    Library,
}

/// One use of a member, on an instance that is seen as one of its supertypes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Call {
    pub instance: NodeId,
    pub view: NodeId,
    pub member: MemberId,
    pub style: Style,
    pub is_write: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Style {
    Direct,
    DefaultArgument,
    BoundReference,
    UnboundReference,
    /// With an argument that is no element, as `contains` may be given.
    Foreign,
    ForeignNull,
    FromJava,
}

/// What a program has beside its classes. It is simpler without any one of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Switch {
    /// A failed call is noted, and the others still run.
    CatchesFailures,
    LogsClasses,
    LogsArguments,
    ChecksResult,
    ReallySuspends,
    /// The sample of a nullable type is null: at the top of a type, and within one.
    PassesNull,
    PassesNestedNull,
    FilePerClass,
    SubtypesFirst,
    /// The JVM's default modes other than the usual one.
    DefaultsDisabled,
    DefaultsWithoutCompatibility,
}

pub fn slot_parameter(slot: usize) -> ParameterId {
    ParameterId { owner: "".into(), name: if slot == 0 { "T" } else { "U" }.into() }
}

pub fn slot_type(slot: usize) -> Type {
    Type::parameter(&slot_parameter(slot))
}

impl Hierarchy {
    pub fn has(&self, switch: Switch) -> bool {
        self.switches.contains(&switch)
    }

    /// A type over the slots, as a node with these stages writes it.
    pub fn at(&self, ty: &Type, stages: Stages) -> Type {
        let mut bindings = Substitution::default();
        for (index, (slot, stage)) in self.slots.iter().zip(stages).enumerate() {
            let mut inner = Substitution::default();
            if stage == Stage::Concrete {
                inner.bind(&slot_parameter(index), slot.leaf.clone());
            }
            let bound = match &slot.middle {
                Some(Middle::Wrapper(wrapper)) if stage > Stage::Free => inner.capture(wrapper),
                _ => inner.capture(&slot_type(index)),
            };
            bindings.bind(&slot_parameter(index), bound);
        }
        bindings.capture(ty)
    }

    pub fn concrete(&self, ty: &Type) -> Type {
        self.at(ty, CONCRETE)
    }

    /// The type arguments that a node with these stages gives one of the program's own classes.
    pub fn arguments(&self, of: &Node, stages: Stages) -> Vec<Type> {
        let argument = |index: usize| match (of.stages[index], &self.slots[index]) {
            (Stage::Concrete, _) => None,
            (Stage::Middle, Slot { leaf, middle: Some(Middle::Wrapper(_)) }) => {
                Some(if stages[index] == Stage::Concrete { leaf.clone() } else { slot_type(index) })
            }
            _ => Some(self.at(&slot_type(index), stages)),
        };
        (0..SLOTS).filter_map(argument).collect()
    }

    /// The bound that the node gives its parameter for this slot.
    pub fn bound(&self, node: &Node, slot: usize) -> Option<&Type> {
        match &self.slots[slot].middle {
            Some(Middle::Bound(bound)) if node.stages[slot] == Stage::Middle => Some(bound),
            _ => None,
        }
    }

    /// The nodes that the program declares.
    pub fn own_nodes(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> + Clone {
        self.nodes.iter().filter(|(_, node)| !node.is_library()).map(|(&id, node)| (id, node))
    }

    pub fn subtypes(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let below = self.nodes.iter().filter(move |(_, node)| node.supertypes.contains(&id));
        below.map(|(&id, _)| id)
    }

    /// The enum whose entry this node is.
    pub fn enum_of(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[&id].supertypes.iter().copied().find(|it| self.nodes[it].kind == Kind::Enum)
    }

    pub fn is_in_first_module(&self, id: NodeId) -> bool {
        let is_top_level = !self.nodes[&id].kind.is_expression();
        is_top_level && self.module_boundary.is_some_and(|boundary| id < boundary)
    }

    pub fn has_java(&self) -> bool {
        self.nodes.values().any(Node::is_java)
    }
}

impl Member {
    /// Above the library's results come the nullable one and `Any?`.
    pub fn result_at(&self, width: usize) -> Type {
        let known = Vec::from_iter([&self.result].into_iter().chain(&self.wider_results));
        match known.get(width) {
            Some(&ty) => ty.clone(),
            None if width == known.len() => known[width - 1].nullable(),
            None => Type::any().nullable(),
        }
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.inputs.iter().map(|input| &input.ty).chain([&self.result])
    }

    pub fn has_input(&self, role: Role) -> bool {
        self.inputs.iter().any(|input| input.role == role)
    }

    /// Whether all its inputs go between the parentheses, one value each.
    pub fn has_only_parameters(&self) -> bool {
        self.inputs.iter().all(|input| input.role == Role::Parameter)
    }

    pub fn has_implicit_input(&self) -> bool {
        self.has_input(Role::Receiver) || self.has_input(Role::Context)
    }
}

impl Node {
    pub fn new(kind: Kind, origin: Origin) -> Self {
        let (supertypes, delegation, declarations) = Default::default();
        Self { kind, origin, stages: [Stage::Free; SLOTS], supertypes, delegation, declarations }
    }

    pub fn is_java(&self) -> bool {
        matches!(self.origin, Origin::Java { .. })
    }

    pub fn is_library(&self) -> bool {
        matches!(self.origin, Origin::Library(_))
    }

    pub fn is_instantiable(&self) -> bool {
        !self.kind.may_be_abstract() && !self.is_library()
    }
}

impl Kind {
    pub fn is_interface(&self) -> bool {
        matches!(self, Self::Interface | Self::FunInterface | Self::SealedInterface)
    }

    pub fn may_be_abstract(&self) -> bool {
        self.is_interface() || matches!(self, Self::Abstract | Self::Sealed | Self::Enum)
    }

    pub fn is_inheritable(&self) -> bool {
        self.may_be_abstract() || *self == Self::Open
    }

    pub fn is_sealed(&self) -> bool {
        matches!(self, Self::Sealed | Self::SealedInterface)
    }

    /// It is written where its instance is made.
    pub fn is_expression(&self) -> bool {
        matches!(self, Self::Anonymous | Self::Lambda)
    }

    pub fn may_extend_a_class(&self) -> bool {
        !self.is_interface() && !matches!(self, Self::Enum | Self::Value(_) | Self::Lambda)
    }

    pub fn may_be_generic(&self) -> bool {
        !self.is_expression() && !matches!(self, Self::Enum | Self::Object)
    }
}
