//! Which release to try next, among many.

use crate::triage::Presence;

/// After so many on one side that say nothing, the rest are not worth their downloads.
const MOST_UNDECIDED: usize = 6;

/// `tried` goes from old to new, and the release at `bad` has the bug. The search goes first to
/// where the bug began, then to where it ended. `None` once both are known.
pub fn next(tried: &[Option<&Presence>], bad: usize) -> Option<usize> {
    outwards(tried, (0..bad).rev().collect())
        .or_else(|| outwards(tried, (bad + 1..tried.len()).collect()))
}

/// A release that rejects the program or fails otherwise ends the bug's span too. That does not make
/// it a good one, but it spares trying every release from before the program's syntax.
fn outwards(tried: &[Option<&Presence>], side: Vec<usize>) -> Option<usize> {
    use Presence::{Absent, Changed, Present, Rejected, Unknown, Untried};
    let end =
        side.iter().position(|&it| matches!(tried[it], Some(Absent | Changed(_) | Rejected(_))));
    let span = &side[..end.unwrap_or(side.len())];
    let doubtful = span.rsplit(|&it| tried[it] == Some(&Present)).next()?;
    let undecided = side.iter().filter(|&&it| matches!(tried[it], Some(Unknown(_) | Untried(_))));
    let open = Vec::from_iter(doubtful.iter().copied().filter(|&it| tried[it].is_none()));
    // Most bugs are older than every release or still there, which the farthest shows at once.
    let choice = if end.is_some() { open.get(open.len() / 2) } else { open.last() };
    choice.copied().filter(|_| undecided.count() < MOST_UNDECIDED)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter a release: good, bad, rejects or undecided. What is not tried becomes a dot.
    fn search(releases: &str, bad: usize) -> String {
        let truth = Vec::from_iter(releases.chars().map(|letter| match letter {
            'g' => Presence::Absent,
            'b' => Presence::Present,
            'r' => Presence::Rejected(String::new()),
            _ => Presence::Untried(String::new()),
        }));
        let (mut tried, mut due) = (vec![None; truth.len()], Some(bad));
        while let Some(index) = due {
            assert!(tried[index].replace(&truth[index]).is_none());
            due = next(&tried, bad);
        }
        releases.chars().zip(tried).map(|(letter, it)| it.map_or('.', |_| letter)).collect()
    }

    #[test]
    fn both_ends_of_any_span_are_found_in_few_tries() {
        for (before, span) in (1..20).flat_map(|before| (1..20).map(move |span| (before, span))) {
            let releases = "g".repeat(before) + &"b".repeat(span) + &"g".repeat(40 - before - span);
            let tried = search(&releases, before + span / 2);
            assert!(tried.contains("gb") && tried.contains("bg"), "{tried}");
            assert!(tried.replace('.', "").len() <= 14, "{tried}");
        }
    }

    #[test]
    fn an_old_bug_takes_one_release_on_each_side() {
        assert_eq!(search("bbbbbbbbbb", 6), "b.....b..b");
        assert_eq!(search("b", 0), "b");
    }

    #[test]
    fn releases_that_cannot_judge_are_passed_over_but_not_without_end() {
        assert!(search("rrrrrrrrrrggbbbb", 15).contains("gb"));
        assert!(search("gggguubbbb", 9).contains("guub"));
        assert_eq!(search("uuuuuuuuub", 9), "uuuuuu...b");
    }
}
