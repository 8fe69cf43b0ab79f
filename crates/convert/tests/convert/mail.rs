use encoding_rs::{BIG5, EUC_KR, GBK, ISO_2022_JP, ISO_8859_2, KOI8_R, SHIFT_JIS, WINDOWS_1251};

use crate::make::binary::{compound, u32s, utf16};
use crate::{assert_has, markdown};

#[test]
fn mail_has_its_headers_body_and_attachments() {
    let mail = "\
From: Accounts <accounts@example.org>
To: office@example.org
Subject: =?iso-8859-1?Q?Caf=E9_bill?=
Date: Tue, 3 Mar 2026 10:00:00 +0100
Content-Type: multipart/mixed; boundary=cut

--cut
Content-Type: text/html

<p>See <b>below</b>.</p>
--cut
Content-Type: text/csv; name=bill.csv
Content-Disposition: attachment

Item;Price
Tea;4,50
--cut
Content-Type: application/pdf; name=broken.pdf

%PDF-1.4
--cut--
";
    let wanted = [
        "# Café bill",
        "- From: Accounts (accounts@example.org)",
        "3 Mar 2026",
        "- Attachments: bill.csv (1 KB), broken.pdf",
        "See **below**.",
        "## Attachment: bill.csv",
        "| Tea | 4,50 |",
        "This attachment could not be read. This PDF file is damaged",
    ];
    for line_end in ["\n", "\r\n", "\r"] {
        assert_has(&markdown(mail.replace('\n', line_end), "eml"), &wanted);
    }
}

#[test]
fn legacy_code_pages_are_read_in_the_subject_and_the_body() {
    let samples = [
        (KOI8_R, "koi8-r", "Привет из города"),
        (WINDOWS_1251, "windows-1251", "Привет из города"),
        (WINDOWS_1251, "us-ascii", "Привет из большого города"),
        (ISO_8859_2, "iso-8859-2", "Zażółć gęślą jaźń"),
        (SHIFT_JIS, "shift_jis", "会議のお知らせ"),
        (ISO_2022_JP, "iso-2022-jp", "会議のお知らせ"),
        (GBK, "gb2312", "会议通知"),
        (BIG5, "big5", "會議通知"),
        (EUC_KR, "ks_c_5601-1987", "회의 안내"),
    ];
    for (encoding, label, words) in samples {
        let mail = format!("Subject: {words}\nContent-Type: text/plain; charset={label}\n\n{words}\n");
        assert_eq!(markdown(encoding.encode(&mail).0, "eml"), format!("# {words}\n\n{words}\n\n"), "{label}");
    }
}

#[test]
fn outlook_mail_is_read_in_its_code_page() {
    let file = compound(&[
        ("__properties_version1.0", &[vec![0; 32], u32s(&[0x3FFD_0003, 0, 1251, 0])].concat()),
        ("__substg1.0_0037001E", &WINDOWS_1251.encode("Счёт").0),
        ("__substg1.0_1000001E", &WINDOWS_1251.encode("Да").0),
        ("__recip_version1.0_#00000000/__substg1.0_3001001F", &utf16("Office")),
        ("__attach_version1.0_#00000000/__substg1.0_3707001F", &utf16("bill.csv")),
        ("__attach_version1.0_#00000000/__substg1.0_37010102", b"Tea,4\n"),
    ]);
    assert_has(
        &markdown(file, "msg"),
        &["# Счёт", "- To: Office", "Да", "## Attachment: bill.csv", "| Tea | 4 |"],
    );
}
