//! Numbers that are written with points and commas.

pub(crate) const SEPARATORS: [char; 4] = ['.', ',', '\'', '’'];

/// What it may stand for, without separators or idle zeros: "7.500" is 7500 or 7.5. Nothing for a date or a list.
pub(crate) fn values(written: &str) -> Vec<String> {
    let Some((before, last)) = written.rsplit_once(SEPARATORS) else { return Vec::new() };
    let mark = &written[before.len()..written.len() - last.len()];
    let is_fraction = matches!(mark, "." | ",") && !before.contains(mark) && last.len() <= 3;
    let with_fraction = whole(before)
        .filter(|_| is_fraction)
        .map(|whole| format!("{whole}.{}", last.trim_end_matches('0')).trim_end_matches('.').to_owned());
    whole(written).into_iter().chain(with_fraction).collect()
}

fn whole(written: &str) -> Option<String> {
    let groups: Vec<_> = written.split(SEPARATORS).collect();
    let marks: Vec<_> = written.matches(SEPARATORS).collect();
    let is_grouped = groups[0].len() <= 3
        && groups[1..].iter().all(|group| group.len() == 3)
        && marks.iter().all(|mark| *mark == marks[0]);
    let is_padded = written.starts_with('0') && written != "0";
    (!is_padded && (groups.len() == 1 || is_grouped)).then(|| groups.concat())
}

#[cfg(test)]
mod tests {
    use super::values;

    #[test]
    fn amounts_have_values_and_dates_have_none() {
        assert_eq!([values("1,284.50"), values("1.284,50"), values("1'284.5")].concat(), ["1284.5"; 3]);
        assert_eq!(
            (values("7.500"), values("0.500"), values("1250.00")),
            (vec!["7500".into(), "7.5".into()], vec!["0.5".into()], vec!["1250".into()])
        );
        assert!(
            ["05.03.2025", "03.20", "3,5,7", "12.2025", "1250"].iter().all(|text| values(text).is_empty())
        );
    }
}
