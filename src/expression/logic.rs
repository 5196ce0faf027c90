//! And, or and not.

/// An expression over variables of type `V`.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr<V> {
    Var(V),
    Not(Box<Expr<V>>),
    And(Vec<Expr<V>>),
    Or(Vec<Expr<V>>),
}

impl<V> Expr<V> {
    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn negated_if(self, negate: bool) -> Self {
        if negate { self.negated() } else { self }
    }

    /// `None` where the answer depends on a variable whose value is not known.
    pub fn evaluate(&self, value: &impl Fn(&V) -> Option<bool>) -> Option<bool> {
        let (parts, decisive) = match self {
            Self::Var(variable) => return value(variable),
            Self::Not(inner) => return inner.evaluate(value).map(|holds| !holds),
            Self::And(parts) => (parts, false),
            Self::Or(parts) => (parts, true),
        };
        let mut result = Some(!decisive);
        for part in parts {
            match part.evaluate(value) {
                Some(holds) if holds == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// Each occurrence, from left to right.
    pub fn variables(&self) -> Vec<&V> {
        match self {
            Self::Var(variable) => vec![variable],
            Self::Not(inner) => inner.variables(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::variables).collect(),
        }
    }

    /// Replaces each variable by an expression, from left to right.
    pub fn substitute<W>(&self, replace: &mut impl FnMut(&V) -> Expr<W>) -> Expr<W> {
        match self {
            Self::Var(variable) => replace(variable),
            Self::Not(inner) => inner.substitute(replace).negated(),
            Self::And(parts) => Expr::And(parts.iter().map(|p| p.substitute(replace)).collect()),
            Self::Or(parts) => Expr::Or(parts.iter().map(|p| p.substitute(replace)).collect()),
        }
    }
}
