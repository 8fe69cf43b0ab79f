use lopdf::{
    Dictionary, Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary,
};

/// A page of 600 by 800 points.
#[derive(Clone, Default)]
pub struct Page {
    content: String,
    annotations: Vec<Object>,
}

impl Page {
    pub fn text(self, x: u32, y: u32, text: &str) -> Self {
        self.set("Plain", 10, x, y, text)
    }

    pub fn bold(self, size: u32, x: u32, y: u32, text: &str) -> Self {
        self.set("Bold", size, x, y, text)
    }

    /// One line below another.
    pub fn lines(self, x: u32, y: u32, lines: &[impl AsRef<str>]) -> Self {
        lines.iter().zip(0..).fold(self, |page, (line, index)| page.text(x, y - 12 * index, line.as_ref()))
    }

    pub fn rows<const N: usize>(self, columns: [u32; N], y: u32, rows: &[[&str; N]]) -> Self {
        let cells = rows
            .iter()
            .zip(0..)
            .flat_map(|(row, index)| row.iter().zip(columns).map(move |cell| (cell, index)));
        cells.fold(self, |page, ((text, x), index)| page.text(x, y - 18 * index, text))
    }

    pub fn scanned(self) -> Self {
        self.draw("q 600 0 0 800 0 0 cm /Scan Do Q")
    }

    pub fn draw(mut self, operators: &str) -> Self {
        self.content.extend([operators, "\n"]);
        self
    }

    pub fn annotated(mut self, x: i32, y: i32, mut annotation: Dictionary) -> Self {
        annotation.set("Rect", [x, y, x + 14, y + 14].map(Object::from).to_vec());
        self.annotations.push(annotation.into());
        self
    }

    fn set(self, font: &str, size: u32, x: u32, y: u32, text: &str) -> Self {
        self.draw(&format!("BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET"))
    }
}

pub fn document(pages: &[Page]) -> Document {
    let mut pdf = Document::with_version("1.4");
    let tree = pdf.new_object_id();
    let [plain, bold] = ["Helvetica", "Helvetica-Bold"].map(|name| {
        pdf.add_object(dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => name, "Encoding" => "WinAnsiEncoding" })
    });
    let picture = dictionary! {
        "Type" => "XObject", "Subtype" => "Image", "Width" => 2, "Height" => 2,
        "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
    };
    let scan = pdf.add_object(Stream::new(picture, vec![0, 255, 255, 0]));
    let add = |page: &Page| {
        let content = pdf.add_object(Stream::new(Dictionary::new(), page.content.clone().into_bytes()));
        let fonts = dictionary! { "Plain" => plain, "Bold" => bold };
        Object::from(pdf.add_object(dictionary! {
            "Type" => "Page", "Parent" => tree, "Contents" => content, "Annots" => page.annotations.clone(),
            "MediaBox" => [0, 0, 600, 800].map(Object::from).to_vec(),
            "Resources" => dictionary! { "Font" => fonts, "XObject" => dictionary! { "Scan" => scan } },
        }))
    };
    let kids: Vec<Object> = pages.iter().map(add).collect();
    pdf.objects
        .insert(tree, dictionary! { "Type" => "Pages", "Count" => kids.len() as u32, "Kids" => kids }.into());
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    pdf.trailer.set("ID", vec![Object::string_literal("0123456789abcdef"); 2]);
    pdf.reference_table.cross_reference_type = lopdf::xref::XrefType::CrossReferenceTable;
    pdf
}

pub fn saved(mut document: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

pub fn pdf(pages: &[Page]) -> Vec<u8> {
    saved(document(pages))
}

pub fn locked(pages: &[Page], user_password: &str) -> Vec<u8> {
    let mut document = document(pages);
    let version = EncryptionVersion::V2 {
        document: &document,
        owner_password: "owner",
        user_password,
        key_length: 128,
        permissions: Permissions::empty(),
    };
    document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
    saved(document)
}
