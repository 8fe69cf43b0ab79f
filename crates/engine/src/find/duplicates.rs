//! Groups files of identical content, reading as little of them as will tell them apart.

use std::collections::BTreeMap;
use std::io::Read;

use porchlight_sandbox::{Link, Sandbox};
use rayon::prelude::*;

use super::{Gaps, Hit};
use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Call, Result};

/// Files that differ nearly always do so this early.
const FIRST_LOOK_BYTES: u64 = 16 << 10;

impl Call {
    /// Each group has its oldest file first, and the groups that waste most come first.
    pub(super) fn group_duplicates(&self, rules: &Sandbox, hits: Vec<Hit>, gaps: &mut Gaps) -> Vec<Vec<Hit>> {
        // Nothing is known of these, not even their size.
        let unknown = hits.iter().filter(|hit| hit.details.stat.online_only && hit.details.stat.len == 0);
        unknown.for_each(|hit| gaps.add(crate::extract::Missing::OnlineOnly, &hit.details.path));
        let mut groups = grouped(
            hits.into_iter().filter(|hit| hit.details.stat.len > 0).map(|hit| (hit.details.stat.len, hit)),
        );
        for (least, most) in [(0, FIRST_LOOK_BYTES), (FIRST_LOOK_BYTES, u64::MAX)] {
            let (unsure, sure): (Vec<_>, Vec<_>) =
                groups.into_iter().partition(|group| group[0].details.stat.len > least);
            let hashed: Vec<_> = unsure
                .into_par_iter()
                .flatten()
                .map(|hit| ((!self.is_out_of_time()).then(|| self.hash_start(rules, &hit, most)), hit))
                .collect();
            let mut keyed = Vec::new();
            for (hash, hit) in hashed {
                match hash {
                    Some(Ok(hash)) => keyed.push(((hit.details.stat.len, hash), hit)),
                    Some(Err(error)) => gaps.add((&error).into(), &hit.details.path),
                    None => gaps.out_of_time = true,
                }
            }
            groups = grouped(keyed.into_iter());
            groups.extend(sure);
        }
        groups.iter_mut().for_each(|group| {
            group.sort_by_key(|hit| (hit.details.stat.modified, hit.details.path.as_os_str().len()))
        });
        groups.sort_by_key(|group| std::cmp::Reverse(wasted_bytes(group)));
        groups
    }

    fn hash_start(&self, rules: &Sandbox, hit: &Hit, bytes: u64) -> Result<String> {
        let place = rules.resolve_path(&hit.details.path, Link::Keep)?;
        content_hash(self.watch().reader("Comparing", place.path(), place.open()?.0.take(bytes)))
            .using(&place)
    }
}

/// What all but one of the group take up.
pub fn wasted_bytes(group: &[Hit]) -> u64 {
    group.iter().skip(1).map(|hit| hit.details.stat.len).sum()
}

fn grouped<K: Ord>(keyed: impl Iterator<Item = (K, Hit)>) -> Vec<Vec<Hit>> {
    let mut groups = BTreeMap::<K, Vec<Hit>>::new();
    keyed.for_each(|(key, hit)| groups.entry(key).or_default().push(hit));
    groups.into_values().filter(|group| group.len() > 1).collect()
}
