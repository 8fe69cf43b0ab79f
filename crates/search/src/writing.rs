//! Adds and removes passages. Only one process may at a time.

use std::path::Path;
use std::time::Duration;

use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, NoMergePolicy};
use tantivy::{IndexWriter, TantivyDocument, Term};
use unicode_normalization::UnicodeNormalization;

use crate::fields::{BODY, EXTENSION, FORMS, ID, MODIFIED, NAME, WITHIN};
use crate::words::parted;
use crate::{Error, Result, Snapshot, WordIndex, guarded};

/// The least that tantivy accepts.
const MEMORY_BYTES: usize = 15_000_000;
/// A merge maps its segments into memory and keeps other writers waiting, so larger ones are left as they are.
const MOST_MERGED_PASSAGES: usize = 4000;
const TRIES_TO_DELETE: u64 = 20 * Snapshot::KEPT_FOR.as_secs();

pub struct Passage<'a> {
    pub id: i64,
    pub path: &'a Path,
    pub extension: &'a str,
    pub modified: i64,
    /// The part of the path whose words count.
    pub name: &'a str,
    pub body: &'a str,
}

pub struct Writer(IndexWriter);

impl WordIndex {
    pub fn writer(&self) -> Result<Writer> {
        let options =
            IndexWriterOptions::builder().memory_budget_per_thread(MEMORY_BYTES).num_merge_threads(1);
        let writer = guarded(|| self.0.writer_with_options(options.build()))?;
        let mut policy = LogMergePolicy::default();
        policy.set_max_docs_before_merge(MOST_MERGED_PASSAGES);
        policy.set_min_num_segments(8);
        policy.set_min_layer_size(100);
        policy.set_level_log_size(2.0);
        writer.set_merge_policy(Box::new(policy));
        Ok(Writer(writer))
    }

    /// Removed passages leave their words behind. This rewrites each segment in which they are over this share.
    pub fn purge(&self, share: f32) -> Result<()> {
        let mut segments = guarded(|| self.0.searchable_segment_metas())?;
        segments.retain(|segment| segment.num_deleted_docs() as f32 > share * segment.max_doc() as f32);
        // A segment's files stay for as long as anything describes it.
        let segments: Vec<_> = segments.into_iter().map(|segment| segment.id()).collect();
        if segments.is_empty() && share > 0.0 {
            return Ok(());
        }
        let Writer(mut writer) = self.writer()?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        guarded(|| segments.into_iter().try_for_each(|segment| writer.merge(&[segment]).wait().map(drop)))?;
        // On Windows a search in another process can be holding the old files.
        for _ in 0..TRIES_TO_DELETE {
            if guarded(|| writer.garbage_collect_files().wait())?.failed_to_delete_files.is_empty() {
                return guarded(|| writer.wait_merging_threads());
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        Err(Error::Busy)
    }
}

impl Writer {
    pub fn remove(&self, id: i64) {
        self.0.delete_term(Term::from_field_i64(ID, id));
    }

    pub fn add(&self, passage: &Passage) -> Result<()> {
        // macOS stores names with their accents and syllables taken apart.
        let (mut document, name) = (TantivyDocument::new(), passage.name.nfc().collect::<String>());
        document.add_i64(ID, passage.id);
        document.add_i64(MODIFIED, passage.modified);
        document.add_text(EXTENSION, passage.extension);
        passage.path.ancestors().for_each(|path| document.add_text(WITHIN, path.to_string_lossy()));
        document.add_text(NAME, &name);
        document.add_text(BODY, passage.body);
        document.add_text(FORMS, parted(&name));
        document.add_text(FORMS, passage.body);
        guarded(|| self.0.add_document(document)).map(drop)
    }

    pub fn commit(mut self, label: &str) -> Result<()> {
        guarded(|| {
            let mut commit = self.0.prepare_commit()?;
            commit.set_payload(label);
            commit.commit()?;
            self.0.wait_merging_threads()
        })
    }
}
