//! Splits RTF into braces, control words and text.

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Open,
    Close,
    /// A control word or symbol, and its number.
    Control(&'a [u8], Option<i32>),
    /// A byte of text that is written as `\'e9` or `\{`.
    Byte(u8),
    Text(&'a [u8]),
}

/// Each token with the bytes that it is written in. The data of `\binN`, which may hold any brace, belongs to it.
pub fn tokens(mut rest: &[u8]) -> impl Iterator<Item = (Token<'_>, &[u8])> {
    std::iter::from_fn(move || {
        let (token, length) = match rest {
            [] => return None,
            [b'{', ..] => (Token::Open, 1),
            [b'}', ..] => (Token::Close, 1),
            [b'\\', b'\'', high, low, ..] => {
                let digits = [high, low].map(|digit| char::from(*digit).to_digit(16).unwrap_or(0) as u8);
                (Token::Byte(digits[0] << 4 | digits[1]), 4)
            }
            [b'\\', sign @ (b'\\' | b'{' | b'}'), ..] => (Token::Byte(*sign), 2),
            [b'\\', after @ ..] => control(after),
            [b'\r' | b'\n', ..] => (Token::Text(b""), 1),
            _ => {
                let length = rest.iter().position(|byte| b"{}\\\r\n".contains(byte)).unwrap_or(rest.len());
                (Token::Text(&rest[..length]), length)
            }
        };
        Some((token, rest.split_off(..length.min(rest.len()))?))
    })
}

fn control(after: &[u8]) -> (Token<'_>, usize) {
    let letters = after.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    if letters == 0 {
        return (Token::Control(&after[..after.len().min(1)], None), 2);
    }
    let (name, rest) = after.split_at(letters);
    let digits = rest
        .iter()
        .enumerate()
        .take_while(|(at, byte)| byte.is_ascii_digit() || *at == 0 && **byte == b'-')
        .count();
    let number = str::from_utf8(&rest[..digits]).ok().and_then(|digits| digits.parse::<i32>().ok());
    let digits = if number.is_none() && digits == 1 { 0 } else { digits };
    let data = number.filter(|_| name == b"bin").map_or(0, |length| length.max(0) as usize);
    (Token::Control(name, number), 1 + letters + digits + usize::from(rest.get(digits) == Some(&b' ')) + data)
}
