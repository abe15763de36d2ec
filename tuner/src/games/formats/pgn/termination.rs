//! Why a game ended, from its `Termination` tag and its last comments.

use super::{Annotated, DETAILS};
use crate::games::record::{ADJUDICATION, FORFEIT, MOVE_CAP, Outcome, TABLEBASE, TIME};

/// The words of match runners, XBoard, Arena and chess servers, and the forfeit that each means.
/// `^` and `$` tie a word to the start and the end, since an annotator may use it too.
const FORFEITS: [(&str, &str); 6] = [
    (
        "time forfeit|s on time|won on time|lost on time|timeout|flag fell|ran out of time|^time$",
        TIME,
    ),
    ("illegal move|illegal engine move|invalid move", "illegal move"),
    ("connection stalls|stalled connection|^stall$", "stalled connection"),
    (
        "^abandoned|abandoned$|left the game|disconnect|exited unexpectedly|crashed$|^crash$",
        "abandoned",
    ),
    (
        "false win claim|false draw claim|false illegal-move claim|invalid result claim",
        "false claim",
    ),
    ("rules infraction|by forfeit| forfeits", "rules infraction"),
];

fn forfeit_in(text: &str) -> Option<String> {
    let words: Vec<&str> = text.trim_end_matches('.').split_whitespace().collect();
    let text = format!("^{}$", words.join(" ").to_lowercase());
    let (_, reason) =
        FORFEITS.iter().find(|(phrases, _)| phrases.split('|').any(|it| text.contains(it)))?;
    Some(format!("{FORFEIT}{reason}"))
}

/// Whether a game's last `comment` tells how it ended, as `{White resigns}` does.
pub(super) fn tells_ending(comment: &str) -> bool {
    let (words, text) = (["white", "black", "draw", "mate", "adjudicat"], comment.to_lowercase());
    words.iter().any(|it| text.contains(it)) || forfeit_in(comment).is_some()
}

impl Annotated {
    pub(super) fn termination(&self) -> String {
        let said = self.tag("Termination").unwrap_or_default().to_lowercase();
        let details = self.tag(DETAILS);
        let by_rule = self.game.ending().filter(|it| Outcome::won_by(it.winner()) == self.result);
        let in_comments = || {
            // An annotator's long last word may well speak of other games.
            let is_terse = |comment: &&String| comment.len() < 80 || comment.contains(['/', '=']);
            let last = self.comments.iter().rev().take_while(|it| it.0 == self.game.moves().len());
            last.map(|it| &it.1)
                .filter(is_terse)
                .filter(|_| by_rule.is_none())
                .find_map(|it| forfeit_in(it))
        };
        let forfeit = details.filter(|it| it.starts_with(FORFEIT)).map(String::from);
        forfeit.or_else(|| forfeit_in(&said)).or_else(in_comments).unwrap_or_else(
            || match by_rule {
                _ if said.contains(ADJUDICATION) => {
                    let ours = details.filter(|it| [TABLEBASE, MOVE_CAP].contains(it));
                    ours.unwrap_or(ADJUDICATION).to_owned()
                }
                Some(ending) => ending.name().to_owned(),
                None if said == "normal" || said == "unterminated" => {
                    details.unwrap_or_default().to_owned()
                }
                None => said,
            },
        )
    }
}
