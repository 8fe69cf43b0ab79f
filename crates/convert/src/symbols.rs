//! Fonts that draw signs in the place of letters: an "m" in Symbol is μ, and a "þ" in Wingdings is ☑.
//!
//! Files store such a sign as the letter, or as its code plus U+F000. The tables give codes 32 to 255
//! their Unicode equivalents, with the everyday sign where Unicode has several ticks, boxes or arrows.

pub const UNKNOWN_NOTE: &str =
    "Some signs are in a font that does not say what they are. They are shown as \u{fffd}.";
/// What stands for a sign that cannot be told.
pub const UNKNOWN: char = char::REPLACEMENT_CHARACTER;

const SYMBOL: &str = concat!(
    " !∀#∃%&∍()*+,−./0123456789:;<=>?",
    "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~�",
    "��������������������������������",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵",
    "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    "◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭�",
);
const WINGDINGS: &str = concat!(
    " 🖉✂✁👓🕭🕮🕯☎✆✉🖃📪📫📬📭🗀🗁🗎🗏🗐🗄⌛🖮🖰🖲🖳🖴🖫🖬✇✍",
    "🖎✌🖏👍👎☜☞☝☟🖐☺😐☹💣🕱🏳🏱✈☼🌢❄🕆✞🕈✠✡☪☯🕉☸♈♉",
    "♊♋♌♍♎♏♐♑♒♓🙰🙵●○■☐☐☐☐🞟⧫◆❖⬩☒⮹⌘🏵🏶🙶🙷▯",
    "🄋➀➁➂➃➄➅➆➇➈➉🄌➊➋➌➍➎➏➐➑➒➓🙢🙠🙡🙣🙞🙜🙝🙟∙•",
    "⬝○🞆🞈◉🞋🔿▪☐🟁🟅★🟋🟏🟓🟑⯐⌖⯎⯏⯑✪✰🕐🕑🕒🕓🕔🕕🕖🕗🕘",
    "🕙🕚🕛⮰⮱⮲⮳⮴⮵⮶⮷🙪🙫🙕🙔🙗🙖🙐🙑🙒🙓⌫⌦⮘➢⮙⮛⮈⮊⮉⮋←",
    "→↑↓🡬🡭🡯🡮←→↑↓🡼🡽🡿🡾⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂🢬🢭✗✓☒☑�",
);
const WINGDINGS_2: &str = concat!(
    " 🖊🖋🖌🖍✄✀🕾🕽🗅☐🗇🗈🗉🗊🗋🗌🗍📋🗑🗔🖵🖶🖷🖸🖭🖯🖱🖒🖓🖘🖙",
    "🖚🖛👈👉🖜🖝🖞🖟🖠🖡👆👇🖢🖣🖑✗✓☒☑☒☒⮾⮿🛇⦸🙱🙴🙲🙳‽🙹🙺",
    "🙻🙦🙤🙥🙧🙚🙘🙙🙛⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿�",
    "☉🌕☽☾⸿✝🕇🕜🕝🕞🕟🕠🕡🕢🕣🕤🕥🕦🕧🙨🙩⋅🞄•●○🞅🞇🞉⊙⦿🞌",
    "🞍◾■☐🞑🞒🞓🞔▣🞕🞖🞗🞘⬩⬥◇🞚◈🞛🞜🞝🞞⬪⬧◊🞠◖◗⯊⯋⯀⯁",
    "⬟⯂⬣⬢⯃⯄🞡🞢🞣🞤🞥🞦🞧🞨🞩🞪🞫🞬🞭🞮🞯🞰🞱🞲🞳🞴🞵🞶🞷🞸🞹🞺",
    "🞻🞼🞽🞾🞿🟀🟂🟄🟆🟉🟊✶🟌🟎🟐🟒✹🟃🟇✯🟍🟔⯌⯍※⁂������",
);
const WINGDINGS_3: &str = concat!(
    " ⭠⭢⭡⭣⭦⭧⭩⭨⭰⭲⭱⭳⭶⭸⭻⭽⭤⭥⭪⭬⭫⭭⭍⮠⮡⮢⮣⮤⮥⮦⮧",
    "⮐⮑⮒⮓⮀⮃⭾⭿⮄⮆⮅⮇⮏⮍⮎⮌⭮⭯⎋⌤⌃⌥␣⍽⇪⮸🢠🢡🢢🢣🢤🢥",
    "🢦🢧🢨🢩🢪🢫🡐🡒🡑🡓🡔🡕🡗🡖🡘🡙▲▼△▽◀▶◁▷◣◢◤◥🞀🞂🞁�",
    "🞃⯅⯆⯇⯈⮜⮞⮝⮟🠐🠒🠑🠓🠔🠖🠕🠗🠘🠚🠙🠛🠜🠞🠝🠟🠀🠂🠁🠃🠄🠆🠅",
    "🠇🠈🠊🠉🠋🠠🠢🠤🠦🠨🠪🠬🢜🢝🢞🢟🠮🠰🠲🠴🠶🠸🠺🠹🠻🢘🢚🢙🢛🠼🠾🠽",
    "🠿🡀🡂🡁🡃🡄🡆🡅🡇⮨⮩⮪⮫⮬⮭⮮⮯🡠🡢🡡🡣🡤🡥🡧🡦🡰🡲🡱🡳🡴🡵🡷",
    "🡶🢀🢂🢁🢃🢄🢅🢇🢆🢐🢒🢑🢓🢔🢖🢕🢗���������������",
);
const WEBDINGS: &str = concat!(
    " 🕷🕸🕲🕶🏆🎖🖇🗨🗩🗰🗱🌶🎗🙾🙼🗕🗖🗗⏴⏵⏶⏷⏪⏩⏮⏭⏸⏹⏺🗚🗳",
    "🛠🏗🏘🏙🏚🏜🏭🏛🏠🏖🏝🛣🔍🏔👁👂🏞🏕🛤🏟🛳🕬🕫🕨🔈🎔🎕🗬🙽🗭🗪🗫",
    "⮔✓🚲☐🛡📦🛱■🚑🛈🛩🛰🟈🕴●🛥🚔🗘✗❓🛲🚇🚍⛳⦸⊖🚭🗮⏐🗯🗲�",
    "🚹🚺🛉🛊🚼👽🏋⛷🏂🏌🏊🏄🏍🏎🚘🗠🛢💰🏷💳👪🗡🗢🗣✯🖄🖅🖃🖆🖹🖺🖻",
    "🕵🕰🖽🖾📋🗒🗓🕮📚🗞🗟🗃🗂🖼🎭🎜🎘🎙🎧💿🎞📷🎟🎬📽📹📾📻🎚🎛📺💻",
    "🖥🖦🖧🕹🎮🕻🕼📟🖁🖀🖨🖩🖿🖪🗜🔒🔓🗝📥📤🕳🌣🌤🌥🌦☁🌨🌧🌩🌪🌬🌫",
    "🌜🌡🛋🛏🍽🍸🛎🛍Ⓟ♿🛆🖈🎓🗤🗥🗦🗧🛪🐿🐦🐟🐕🐈🙬🙮🙭🙯🗺🌍🌏🌎🕊",
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SymbolFont(&'static str);

impl SymbolFont {
    /// Takes a family such as "Wingdings 2", or a PostScript name such as "SymbolMT".
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
        Some(Self(match name.trim_end_matches("regular") {
            "symbol" | "symbolmt" | "symbolps" | "symbolneu" | "standardsymbolsps" | "standardsyml" => SYMBOL,
            "wingdings" => WINGDINGS,
            "wingdings2" => WINGDINGS_2,
            "wingdings3" => WINGDINGS_3,
            // The few signs of Marlett that people use, its tick and its cross, are in the same places.
            "webdings" | "marlett" => WEBDINGS,
            _ => return None,
        }))
    }

    /// The sign that the font draws for `stored`. A character that it lacks is drawn by another font.
    pub fn sign(self, stored: char) -> char {
        let code = match stored {
            '\u{f020}'..='\u{f0ff}' | ' '..='\u{ff}' => stored as u8,
            _ => match *encoding_rs::WINDOWS_1252.encode(stored.encode_utf8(&mut [0; 4])).0 {
                [code @ 0x80..=0xff] => code,
                _ => return stored,
            },
        };
        let sign = self.0.chars().nth(usize::from(code - b' ')).unwrap_or(UNKNOWN);
        if sign == UNKNOWN && !is_private(stored) { stored } else { sign }
    }

    /// Whether `text`, which is said to be in this font, must be the codes of signs and not the signs.
    pub fn is_code(self, text: &str) -> bool {
        text.chars().all(|c| !self.0.contains(c) && self.sign(c) != c)
    }

    pub fn read(self, stored: &str) -> String {
        stored.chars().map(|c| if c.is_whitespace() { c } else { self.sign(c) }).collect()
    }
}

/// A tick, cross or marked box of Wingdings whose font is not named, or has a stand-in. Symbol has only pieces of tall
/// brackets at these codes.
pub fn borrowed_tick(stored: char) -> Option<char> {
    ('\u{f0fb}'..='\u{f0fe}').contains(&stored).then(|| SymbolFont(WINGDINGS).sign(stored))
}

/// Whether only some font knows what `c` stands for.
pub fn is_private(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}')
}

/// Replaces the characters that only some font knows. `None` if there are none.
pub fn mark_unknown(text: &str) -> Option<String> {
    (!text.is_ascii() && text.contains(is_private)).then(|| text.replace(is_private, "\u{fffd}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_is_found_from_its_letter_or_its_private_code() {
        let read = |font, stored| SymbolFont::named(font).unwrap().read(stored);
        assert_eq!(read("SymbolMT", "50 m\u{f06d}\u{f0b3} ж"), "50 μμ≥ ж");
        assert_eq!(read("Wingdings-Regular", "¨þ\u{f0fc}\u{f0fb}Ÿ"), "☐☑✓✗•");
        assert_eq!(read("StandardSymbolsPS", "m"), "μ");
        assert_eq!(['\u{f0fe}', '\u{f0a3}'].map(borrowed_tick), [Some('☑'), None]);
        assert_eq!(read("Wingdings 2", "£R"), "☐☑");
        assert_eq!(SymbolFont::named("Segoe UI Symbol"), None);
        for table in [SYMBOL, WINGDINGS, WINGDINGS_2, WINGDINGS_3, WEBDINGS] {
            assert_eq!(table.chars().count(), 224);
        }
    }
}
