//! What is found from what a person half remembers.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::path::Path;
use std::sync::Arc;

use porchlight_search::{Asked, Filter, Passage, Ranked, Snapshot, WordIndex};

struct Shelf {
    index: Arc<Snapshot>,
    files: Vec<(String, String)>,
    _folder: tempfile::TempDir,
}

fn shelf(files: &[(&str, &str)]) -> Shelf {
    let folder = tempfile::tempdir().unwrap();
    let index = WordIndex::create(folder.path()).unwrap();
    let writer = index.writer().unwrap();
    for (id, (name, body)) in (0..).zip(files) {
        let path = Path::new("top").join(name);
        writer.add(&Passage { id, path: &path, extension: "txt", modified: id, name, body }).unwrap();
    }
    writer.commit("").unwrap();
    Shelf {
        index: Snapshot::of(folder.path()).unwrap(),
        files: files.iter().map(|&(name, body)| (name.into(), body.into())).collect(),
        _folder: folder,
    }
}

impl Shelf {
    fn rank(&self, wordings: &[&str]) -> Ranked {
        self.index
            .rank(
                &Asked { wordings, is_typing: false, file_of: |id| id / 2, enough: usize::MAX },
                &Filter::within(vec!["top".into()]),
            )
            .unwrap()
    }

    fn names(&self, mut ranked: Ranked) -> Vec<&str> {
        std::iter::from_fn(|| ranked.take_best()).map(|id| &*self.files[id as usize].0).collect()
    }

    fn find(&self, query: &str) -> Vec<&str> {
        self.names(self.rank(&[query]))
    }

    /// Of the first file, with its matches in brackets.
    fn snippet(&self, query: &str) -> String {
        let parts = self.rank(&[query]).snippet(&self.files[0].1, false).into_iter();
        parts.map(|part| if part.matched { format!("[{}]", part.text) } else { part.text }).collect()
    }
}

#[test]
fn typos_are_forgiven_and_owned_up_to_but_numbers_and_phrases_stay_exact() {
    let shelf =
        shelf(&[("a", "Your motor policy 40417 with the insurance company."), ("b", "A privacy policy.")]);
    for query in ["moter polcy", "mtoor", "insuarnse", "motorpolicy"] {
        assert_eq!(shelf.find(query), ["a"], "{query}");
    }
    let stand_ins = shelf.rank(&["moter polcy"]).stand_ins("a", &shelf.files[0].1);
    assert_eq!(stand_ins, [("moter".into(), "motor".into()), ("polcy".into(), "policy".into())]);
    for query in ["40418", "\"moter policy\"", "\"motor policies\"", "moter*", "teh"] {
        assert!(shelf.find(query).is_empty(), "{query}");
    }
}

#[test]
fn a_word_that_exists_is_doubted_only_if_it_is_rare_or_fits_nowhere_and_still_comes_first() {
    let mut files = vec![("slip", "The moter stalled."), ("meier", "Ask Meier."), ("meyer", "Ask Meyer.")];
    assert_eq!(shelf(&files).find("meyer"), ["meyer"]);
    files.push(("right", "motor policy"));
    assert_eq!(shelf(&files).find("moter policy"), ["right"]);
    files.extend([("right", "motor motor motor"); 8]);
    assert_eq!(shelf(&files).find("moter")[..2], ["slip", "right"]);
}

#[test]
fn a_guess_comes_only_from_the_files_that_are_searched() {
    let shelf = shelf(&[("open/a", "motor"), ("closed/b", "moter meter")]);
    let ranked = shelf
        .index
        .rank(
            &Asked { wordings: &["moter"], is_typing: false, file_of: |id| id / 2, enough: usize::MAX },
            &Filter::within(vec!["top/open/".into()]),
        )
        .unwrap();
    assert_eq!(ranked.stand_ins("", "motor meter"), [("moter".into(), "motor".into())]);
    assert_eq!(shelf.names(ranked), ["open/a"]);
}

#[test]
fn endings_compounds_and_typed_out_accents_are_found_in_each_language() {
    for (body, queries) in [
        ("Der Versicherungsschein liegt bei.", &["Versicherung", "Versicherungen", "Schein"][..]),
        ("Die Hausratversicherungspolice und der Mietvertrag", &["Versicherung", "Miete", "Vertrag"]),
        (
            "Die Kündigung der Häuser in der Straße",
            &["Kuendigung", "Kundigung", "Kündigungen", "Haus", "Strasse"],
        ),
        ("Kuendigung von Mueller", &["Kündigung", "Müller"]),
        ("Die Kündigungsfrist", &["Kuendigung"]),
        ("Les chevaux ont été achetés avec leurs factures.", &["cheval", "facture", "acheter"]),
        ("Las facturas fueron pagadas en dos ocasiones.", &["factura", "pagar", "ocasión"]),
        ("Le fatture sono state pagate.", &["fattura", "pagato"]),
        ("Zapłaciłem za mieszkania i faktury.", &["mieszkanie", "faktura", "zaplacilem"]),
        ("Подписаны договоры страхования.", &["договор", "страхование"]),
        ("İstanbul'daki kitaplarımız", &["istanbul", "kitap"]),
        ("这份保险合同明年三月到期。", &["保险", "保险合同什么时候到期？", "险"]),
        ("สัญญาเช่าบ้าน", &["เช่า"]),
    ] {
        let shelf = shelf(&[("a", body), ("b", "Nothing of the kind is in this one.")]);
        for query in queries {
            assert_eq!(shelf.find(query), ["a"], "{query}");
            assert!(shelf.snippet(query).contains('['), "{query}");
            assert!(shelf.rank(&[query]).stand_ins("a", body).is_empty(), "{query} was taken for a slip");
        }
    }
}

#[test]
fn english_words_are_not_taken_for_compounds_or_for_foreign_forms() {
    let shelf = shelf(&[("a", "It is not different, and the car is currently transparent.")]);
    for query in ["rent", "note", "care"] {
        let ranked = shelf.rank(&[query]);
        assert!(
            ranked.rest().count() == 0 || !ranked.stand_ins("a", &shelf.files[0].1).is_empty(),
            "{query}"
        );
    }
}

#[test]
fn words_run_together_in_a_name_are_found_apart_and_the_reverse() {
    for name in ["TaxReturn2023.txt", "taxreturn2023.txt", "tax_return 2023.txt"] {
        for query in ["tax return", "taxreturn", "tax return 2023", "2023"] {
            assert_eq!(shelf(&[(name, ""), ("tax.txt", "")]).find(query), [name], "{name}, {query}");
        }
    }
    assert_eq!(shelf(&[("TaxReturn2023.txt", "")]).find("TaxReturn2023").len(), 1);
}

#[test]
fn the_words_in_order_beat_the_words_as_typed_which_beat_their_other_forms() {
    let long = format!("{} security deposit", "and so on ".repeat(100));
    let shelf = shelf(&[
        ("forms", "deposits deposits securities"),
        ("typed", "deposit for security"),
        ("order", &long),
    ]);
    assert_eq!(shelf.find("security deposit"), ["order", "typed", "forms"]);
}

#[test]
fn every_match_is_ranked_however_early_it_was_indexed() {
    let mut files = vec![("best", "rent rent rent")];
    files.extend([("other", "the rent is due with the other bills"); 2500]);
    let shelf = shelf(&files);
    let found = shelf.find("rent");
    assert_eq!((found[0], found.len()), ("best", 2501));
}

#[test]
fn wordings_are_merged_with_agreement_first_and_partial_matches_last() {
    let shelf = shelf(&[
        ("partial", "cover cover"),
        ("english", "motor policy"),
        ("german", "Kfz-Versicherung"),
        ("both", "motor policy, or Kfz-Versicherung"),
    ]);
    let ranked = shelf.rank(&["vehicle cover", "motor policy", "Kfz-Versicherung"]);
    assert_eq!(ranked.unmet, ["vehicle cover"]);
    assert_eq!(shelf.names(ranked), ["both", "english", "german", "partial"]);
}

#[test]
fn a_snippet_is_the_matching_row_or_the_words_around_the_best_match() {
    let table = shelf(&[(
        "a",
        "| Who | Month | Paid |\n| Smith | April | | | 80 |\n| Smith | March | | 1,250.00 |\n| Jones | March | 7 |",
    )]);
    assert_eq!(table.snippet("march smith"), "[Smith] · [March] · 1,250.00");
    let filler = "The deposit is mentioned again. ".repeat(30);
    let snippet = shelf(&[("a", &format!("{filler}The landlord keeps the deposit. {filler}"))])
        .snippet("deposit landlord");
    assert!(
        snippet.starts_with('…')
            && snippet.contains("The [landlord] keeps the [deposit].")
            && snippet.len() < 350,
        "{snippet}"
    );
}

#[test]
fn while_a_person_types_the_last_word_may_be_unfinished() {
    let shelf = shelf(&[("longer", "red carpet carpet"), ("whole", "red car 40417")]);
    let typing = |text| {
        shelf.names(
            shelf
                .index
                .rank(
                    &Asked { wordings: &[text], is_typing: true, file_of: |id| id / 2, enough: usize::MAX },
                    &Filter::within(vec!["top".into()]),
                )
                .unwrap(),
        )
    };
    assert_eq!(typing("red car"), ["whole", "longer"]);
    assert_eq!(typing("red carpe"), ["longer"]);
    assert_eq!((typing("\"red car\""), typing("404")), (vec!["whole"], vec![]));
}

#[test]
fn keywords_must_all_match_but_a_question_is_also_given_what_lacks_a_word() {
    let shelf = shelf(&[
        ("most", "landlord returns deposit"),
        ("all", "The landlord returns the deposit promptly, I hope."),
    ]);
    assert_eq!(shelf.find("landlord promptly"), ["all"]);
    let ranked = shelf.rank(&["does the landlord return the deposit promptly"]);
    assert!(ranked.is_widened && ranked.unmet.is_empty());
    assert_eq!(shelf.names(ranked), ["all", "most"]);
}

#[test]
fn a_number_is_found_however_it_is_parted_but_never_inside_another() {
    let body = "Paid £1,284.50 and 3.499,00 on 15.03.2025 for RE20230099, MP-448812. Call 020 7946 0958 for wi-fi.\n2023-01-15,250.00,x";
    let shelf = shelf(&[("a", body)]);
    for query in [
        "1284.50",
        "1284,5",
        "1284",
        "3499",
        "15.03",
        "2025",
        "20230099",
        "MP448812",
        "02079460958",
        "250",
        "wifi",
    ] {
        assert_eq!(shelf.find(query), ["a"], "{query}");
        assert!(shelf.snippet(query).contains('['), "{query}");
    }
    for query in ["284.50", "284", "499", "1284.00", "1,284.51", "\"1284.50\"", "15250"] {
        assert!(shelf.find(query).is_empty(), "{query}");
    }
}

#[test]
fn a_file_with_all_the_words_in_different_passages_beats_one_with_some() {
    let shelf = shelf(&[
        ("lease", "The tenant is a Mrs Patel."),
        ("lease", "A deposit is due."),
        ("note", "Patel Patel"),
        ("x", ""),
    ]);
    assert_eq!(shelf.find("patel deposit"), ["lease", "lease", "note"]);
}

#[test]
fn a_quoted_word_without_spaces_does_not_cross_a_comma_and_a_long_slip_hides_nothing() {
    let shelf = shelf(&[("apart", "早上，海边很冷。recieved"), ("together", "他在上海工作。received")]);
    assert_eq!(shelf.find("\"上海\""), ["together"]);
    assert_eq!(shelf.find("recieved"), ["apart", "together"]);
}

#[test]
fn stopping_at_enough_changes_nothing_in_the_order_and_is_owned_up_to() {
    let shelf = shelf(&[("a", "rents"), ("b", "rent and so on"), ("c", "rent rent")]);
    let asked = Asked { wordings: &["rent"], is_typing: false, file_of: |id| id, enough: 1 };
    let ranked = shelf.index.rank(&asked, &Filter::within(vec!["top".into()])).unwrap();
    assert!(ranked.is_cut);
    assert_eq!((shelf.names(ranked), shelf.find("rent")), (vec!["c", "b"], vec!["c", "b", "a"]));
}

#[test]
fn among_thousands_the_words_in_order_come_first_whether_or_not_the_best_scores_have_them() {
    for (common, last) in
        [("rent due", "due rent rent due due"), ("due rent", "rent due, and a great deal more besides")]
    {
        let mut files = vec![("common", common); 2100];
        files.push(("last", last));
        let shelf = shelf(&files);
        let asked = Asked { wordings: &["rent due"], is_typing: false, file_of: |id| id, enough: 3 };
        let ranked = shelf.index.rank(&asked, &Filter::within(vec!["top".into()])).unwrap();
        assert_eq!(shelf.names(ranked)[..3], shelf.find("rent due")[..3]);
        assert!(common == "rent due" || shelf.find("rent due")[0] == "last");
    }
}

#[test]
fn an_amount_is_found_in_any_line_of_csv_and_a_date_with_its_year_at_either_end() {
    for line in [
        "Rent,2024-03-15,-432.80,8000.10",
        "2024-03-15,Rent,-15,432.80",
        "15.03.2024 7,3,432.80,12",
        "15/03/2024 7 432,80",
    ] {
        for query in ["432.80", "15.03.2024", "2024-03-15"] {
            assert_eq!(shelf(&[("a", line)]).find(query), ["a"], "{query} in {line}");
        }
    }
    assert_eq!(shelf(&[("a", "Total : 7\u{202f}346,80 €")]).snippet("7346.80"), "Total : [7 346,80] €");
}
