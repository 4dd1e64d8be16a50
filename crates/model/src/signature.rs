use super::Type;

/// The function that a typed problem asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub name: String,
    pub params: Vec<Param>,
    pub returns: Returns,
    /// Whether some case expects rows of different lengths, or empty ones.
    pub has_jagged_answer: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Returns {
    Value(Type),
    /// `void`: the answer is the parameter at this position, after the call.
    Changed(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub ty: Type,
    pub constraints: Constraints,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Constraints {
    /// Outermost dimension first. The length of a string and the node count of a linked list or
    /// tree are the innermost dimension. Dimensions past the end are free.
    pub size: Vec<Bounds<usize>>,
    pub range: Option<Range>,
    pub jagged: bool,
    pub sorted: bool,
    pub distinct: bool,
    pub alphabet: Option<Vec<char>>,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<T> {
    pub min: T,
    pub max: T,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Int(Bounds<i64>),
    Float(Bounds<f64>),
}

impl Signature {
    pub fn answer_type(&self) -> &Type {
        match &self.returns {
            Returns::Value(ty) => ty,
            Returns::Changed(position) => &self.params[*position].ty,
        }
    }

    /// Whether `wanted` is the innermost type of a parameter or of the answer.
    pub fn uses(&self, wanted: &Type) -> bool {
        let params = self.params.iter().map(|param| &param.ty);
        params
            .chain([self.answer_type()])
            .any(|ty| ty.innermost() == wanted)
    }
}
