//! The ratings of many players, as a chart and a cross table.

use super::Standings;
use crate::base::words::count;
use crate::view::chart::{Figure, Forest, Mark, Row};
use crate::view::{Section, Table};

const MOST_CHARTED: usize = 60;
/// With more players than this, a cross table fits no terminal.
const WIDEST_CROSS_TABLE: usize = 12;

pub(super) fn describe(standings: &Standings, section: &mut Section) {
    let mut caption = match standings.players.iter().all(|player| player.group <= Some(1)) {
        true => "Elo, fitted to all the games at once.".to_owned(),
        false => "Elo, comparable within a group of players that the games connect.".to_owned(),
    };
    if standings.players.len() > MOST_CHARTED {
        caption += &format!(" These are the first {MOST_CHARTED}.");
    }
    section.figure(Figure::new("Ratings", caption, Forest::of("Elo", ratings(standings))));
    section.table(table(standings));
}

pub(super) fn ratings(standings: &Standings) -> Vec<Row> {
    let has_groups = standings.players.iter().any(|player| player.group > Some(1));
    let rows = standings.players.iter().take(MOST_CHARTED).filter_map(|player| {
        let mark = Mark { value: player.elo?, low: player.elo_low?, high: player.elo_high? };
        let group = player.group.filter(|_| has_groups).map(|group| format!("{group}: "));
        Some(Row::signed(group.unwrap_or_default() + &player.name, mark, 0))
    });
    rows.collect()
}

fn table(standings: &Standings) -> Table {
    let players = &standings.players;
    let has_groups = players.iter().any(|player| player.group > Some(1));
    let columns = if players.len() <= WIDEST_CROSS_TABLE { &players[..] } else { &[] };
    let numbers: Vec<String> = (1..=columns.len()).map(|number| format!(">{number}")).collect();
    let titles = [">", "Player", ">Elo", ">95% interval", ">Games", ">Points"]
        .into_iter()
        .chain(has_groups.then_some(">Group"));
    let mut table =
        Table::new(&titles.chain(numbers.iter().map(String::as_str)).collect::<Vec<_>>());
    for (rank, player) in (1..).zip(players) {
        let against = |other: &str| {
            let points = standings.pairings.iter().find_map(|it| {
                match [&it.player_a[..], &it.player_b[..]] {
                    names if names == [&player.name[..], other] => Some(2 * it.wins + it.draws),
                    names if names == [other, &player.name[..]] => Some(2 * it.losses + it.draws),
                    _ => None,
                }
            });
            points.map_or("-".to_owned(), |halves| (halves as f64 / 2.0).to_string())
        };
        let elo = player.elo.map_or("none".to_owned(), |elo| format!("{elo:+.1}"));
        let interval = match (player.elo_low, player.elo_high) {
            (Some(low), Some(high)) if low < high => format!("{low:+.0} to {high:+.0}"),
            (Some(low), None) => format!("above {low:+.0}"),
            (None, Some(high)) => format!("below {high:+.0}"),
            _ => String::new(),
        };
        let group =
            has_groups.then(|| player.group.map(|group| group.to_string()).unwrap_or_default());
        let cells = [
            format!("{rank}"),
            player.name.clone(),
            elo,
            interval,
            count(player.games),
            player.points.to_string(),
        ];
        table.add(
            cells.into_iter().chain(group).chain(columns.iter().map(|other| against(&other.name))),
        );
    }
    table
}
