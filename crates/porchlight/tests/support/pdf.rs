//! The least of a PDF writer, for tests and benchmarks.

/// A page for each text, which must be ASCII. An empty text makes a page that is one picture, like a scan.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    let stream = |entries: &str, data: &str| {
        format!("<< {entries} /Length {} >>\nstream\n{data}\nendstream", data.len())
    };
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>".to_owned(),
        stream("/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8", "0zz0"),
    ];
    for text in pages {
        let lines: String = text
            .lines()
            .map(|line| format!("({}) Tj T* ", line.replace('(', r"\(").replace(')', r"\)")))
            .collect();
        let (resources, drawing) = match lines.as_str() {
            "" => ("/XObject << /Scan 4 0 R >>", "612 0 0 792 0 0 cm /Scan Do".to_owned()),
            _ => ("/Font << /F1 3 0 R >>", format!("BT /F1 11 Tf 14 TL 72 640 Td {lines}ET")),
        };
        objects.push(format!("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << {resources} >> /Contents {} 0 R >>", objects.len() + 2));
        objects.push(stream("", &drawing));
    }
    file_of(&objects)
}

/// One page with the fields Name (text, beside “Your company”), Agree (a tick box) and Land (Hungary or Austria).
pub fn form() -> Vec<u8> {
    let field = |name: &str, top: u32, kind: &str| {
        format!("<< /Subtype /Widget /P 3 0 R /T ({name}) /Rect [72 {} 272 {top}] /FT {kind} >>", top - 20)
    };
    let label = "BT /F1 9 Tf 5 686 Td (Your company:) Tj ET";
    file_of(&[
        "<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [4 0 R 5 0 R 6 0 R] >> >>".to_owned(),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>".to_owned(),
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Annots [4 0 R 5 0 R 6 0 R] /Contents 7 0 R \
         /Resources << /Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>"
            .to_owned(),
        field("Name", 700, "/Tx"),
        field("Agree", 660, "/Btn"),
        field("Land", 620, "/Ch /Ff 131072 /Opt [(Hungary) (Austria)]"),
        format!("<< /Length {} >>\nstream\n{label}\nendstream", label.len()),
    ])
}

/// The first object is the catalog.
fn file_of(objects: &[String]) -> Vec<u8> {
    let (mut file, mut table) =
        ("%PDF-1.4\n".to_owned(), format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1));
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    format!(
        "{file}{table}trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n",
        objects.len() + 1,
        file.len()
    )
    .into_bytes()
}
