//! What an engine is, in the terms that a test's readers ask about.

#[derive(Clone, Default)]
pub(crate) struct Introduction {
    /// Its own, which often has its version.
    pub(crate) name: Option<String>,
    pub(crate) threads: Option<u64>,
    pub(crate) hash_mb: Option<f64>,
}

impl Introduction {
    /// Once these `options` are set, by name and value.
    pub(super) fn with<'a>(
        mut self,
        options: impl Iterator<Item = (&'a String, &'a String)>,
    ) -> Self {
        for (name, value) in options {
            match &name.to_lowercase()[..] {
                "threads" => self.threads = value.parse().ok(),
                "hash" => self.hash_mb = value.parse().ok(),
                _ => {}
            }
        }
        self
    }

    /// As `16MB`.
    pub(crate) fn hash(&self) -> Option<String> {
        self.hash_mb.map(|it| match it {
            1.0.. => format!("{it:.0}MB"),
            _ => format!("{:.0}kB", it * 1024.0),
        })
    }
}
