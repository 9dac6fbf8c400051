//! The parts of Kotlin's constructs, by name.

use super::Node;

impl<'a> Node<'a> {
    pub fn has_modifier(self, modifier: &str) -> bool {
        self.child("MODIFIER_LIST").is_some_and(|list| list.token(modifier).is_some())
    }

    /// Whether no statement can follow this one on its line: it ends in a function with an
    /// expression body, which takes the semicolon for itself.
    pub fn must_end_line(self) -> bool {
        let last = std::iter::successors(Some(self), |outer| outer.children().next_back());
        let mut last = last.take_while(|inner| inner.code_span().end == self.code_span().end);
        last.any(|inner| inner.kind() == "FUN" && inner.token("=").is_some())
    }

    /// The children that are expressions, blocks or local declarations.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Self> {
        self.children().filter(|child| child.is_code())
    }

    /// The name that a declaration gives.
    pub fn name(self) -> Option<&'a str> {
        self.child("IDENTIFIER").map(Self::word)
    }

    pub fn operator(self) -> &'a str {
        self.child("OPERATION_REFERENCE").map_or("", Self::text)
    }

    /// The `L` of `L@` or `@L`.
    pub fn label(self) -> Option<&'a str> {
        self.child("LABEL_QUALIFIER")?.child("LABEL")?.name()
    }

    /// The child that follows one of its own tokens.
    pub fn after(self, token: &str) -> Option<Self> {
        let token = self.token(token)?;
        self.children().find(|child| child.span().start >= token.end && !child.is_error())
    }

    /// An initialiser, a default value or an expression body.
    pub fn value(self) -> Option<Self> {
        self.after("=")
    }

    /// What is between the braces of a function or a class, with those braces.
    pub fn body(self) -> Option<Self> {
        self.child("BLOCK").or_else(|| self.child("CLASS_BODY"))
    }

    /// Those of a function, or of a class's primary constructor.
    pub fn parameters(self) -> Vec<Self> {
        self.child("PRIMARY_CONSTRUCTOR").unwrap_or(self).items("VALUE_PARAMETER_LIST").collect()
    }

    /// The type that a function or a property extends.
    pub fn receiver(self) -> Option<Self> {
        let mut head = (self.children())
            .take_while(|child| !matches!(child.kind(), "IDENTIFIER" | "VALUE_PARAMETER_LIST"));
        head.find(|child| child.kind() == "TYPE_REFERENCE")
    }

    /// Whether a function, an accessor or a variable has its type written.
    pub fn declares_type(self) -> bool {
        let mut after = self
            .children()
            .rev()
            .take_while(|child| !matches!(child.kind(), "IDENTIFIER" | "VALUE_PARAMETER_LIST"));
        after.any(|child| child.kind() == "TYPE_REFERENCE")
    }

    /// `a.b` or `a?.b`.
    pub fn is_qualified(self) -> bool {
        matches!(self.kind(), "DOT_QUALIFIED_EXPRESSION" | "SAFE_ACCESS_EXPRESSION")
    }

    /// Whether it, or the call whose callee it is, follows a receiver and a dot or `::`.
    pub fn is_selector(self) -> bool {
        let call = self.parent().filter(|parent| parent.kind() == "CALL_EXPRESSION");
        let whole = call.unwrap_or(self);
        whole.parent().is_some_and(|parent| {
            let selects = parent.is_qualified() || parent.kind() == "CALLABLE_REFERENCE_EXPRESSION";
            selects && parent.span().start < whole.span().start
        })
    }

    /// Whether it is the left side of an assignment.
    pub fn is_assigned(self) -> bool {
        self.parent().is_some_and(|it| it.is_assignment() && it.children().next() == Some(self))
    }

    pub fn is_assignment(self) -> bool {
        matches!(self.operator(), "=" | "+=" | "-=" | "*=" | "/=" | "%=")
    }

    pub fn is_top_level(self) -> bool {
        self.is_in("FILE") || self.is_in("IMPORT_LIST")
    }

    pub fn is_declaration(self) -> bool {
        match self.kind() {
            "FUN" => self.name().is_some(),
            "CLASS" | "OBJECT_DECLARATION" | "TYPEALIAS" => true,
            kind => matches!(kind, "PROPERTY" | "DESTRUCTURING_DECLARATION"),
        }
    }

    /// Whether it is an expression, a block or a declaration.
    pub fn is_code(self) -> bool {
        let kind = self.kind();
        kind.ends_with("_EXPRESSION") && !kind.starts_with("WHEN_CONDITION")
            || kind.ends_with("_CONSTANT")
            || self.is_declaration()
            || matches!(kind, "NULL" | "STRING_TEMPLATE" | "PARENTHESIZED" | "BINARY_WITH_TYPE")
            || matches!(kind, "FUN" | "OBJECT_LITERAL" | "BLOCK" | "IF" | "WHEN" | "TRY")
            || matches!(kind, "FOR" | "WHILE" | "DO_WHILE")
            || matches!(kind, "RETURN" | "THROW" | "BREAK" | "CONTINUE")
    }
}
