//! What a workbook says of the results that it stores.

use roxmltree::Node;

/// Excel writes its engine's version as `calcId`. Porchlight writes one of these, which are older than any,
/// and asks for a recalculation too. Saving in a spreadsheet program replaces both.
pub const ALL_CALCULATED: &str = "80801";
/// The results that are there are current. Those that are not were left out on purpose.
pub const PARTLY_CALCULATED: &str = "80802";

/// Whether the stored results may be out of date, by the workbook's `calcPr` element.
pub fn awaits_calculation(settings: Node) -> bool {
    let is_off = |name| matches!(settings.attribute(name), Some("0" | "false"));
    let asks = matches!(settings.attribute("fullCalcOnLoad"), Some("1" | "true"))
        || is_off("calcCompleted")
        || settings.attribute("calcMode") == Some("manual") && is_off("calcOnSave");
    asks && !matches!(settings.attribute("calcId"), Some(ALL_CALCULATED | PARTLY_CALCULATED))
}
