//! Trading a little size for a program that draws fewer warnings, as one that a person wrote would.

use super::history::History;
use super::interestingness::InterestingnessTest;
use crate::compiler::Session;
use crate::triage::ask::{parse, warnings};
use crate::triage::shrink::natural_forms;
use crate::triage::tuning::NATURAL_ROUNDS;
use anyhow::Result;

pub fn make_natural(
    session: &mut Session,
    test: &InterestingnessTest,
    history: &mut History,
) -> Result<()> {
    // Nothing could vouch that an edited program is still valid.
    if test.is_of_false_error() {
        return Ok(());
    }
    let mut drawn = warnings(session, &test.failing, &history.best().program)?.unwrap_or_default();
    for _ in 0..NATURAL_ROUNDS {
        let tree = if drawn.is_empty() { None } else { parse(session, &history.best().program)? };
        let Some(tree) = tree else { break };
        let forms = natural_forms(&tree, &drawn, test.ignores_meaning());
        let replies = test.run(session, &Vec::from_iter(&forms), true)?;
        let mut better = None;
        for (form, shown) in
            forms.into_iter().zip(replies).filter_map(|it| Some((it.0, it.1.ok()?)))
        {
            let left = warnings(session, &test.failing, &form)?;
            if let Some(left) = left.filter(|left| left.len() < drawn.len()) {
                better = Some((form, shown.symptom, left));
                break;
            }
        }
        let Some((form, symptom, left)) = better else { break };
        history.push(form, symptom);
        drawn = left;
    }
    Ok(())
}
