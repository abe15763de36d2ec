/// What a term's weights do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Worth,
    Danger,
    Scale,
}

impl Effect {
    pub(super) const fn of_group(group: &str) -> Self {
        match group.as_bytes() {
            b"danger" => Self::Danger,
            b"scale" => Self::Scale,
            _ => Self::Worth,
        }
    }
}
