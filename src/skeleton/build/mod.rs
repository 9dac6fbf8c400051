use super::{FileFacts, Skeleton};
use crate::syntax::Program;

impl Skeleton {
    pub fn build(_program: &Program, _facts: &[FileFacts]) -> anyhow::Result<Self> {
        anyhow::bail!("not built yet")
    }
}
