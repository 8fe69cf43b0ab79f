//! The index's files, which several processes have open at once and any of which may be killed.

use std::io;
use std::path::Path;
use std::sync::Arc;

use porchlight_sandbox::retry_rename;
use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    Directory, DirectoryLock, FileHandle, Lock, MmapDirectory, WatchCallback, WatchHandle, WritePtr,
};

#[derive(Clone, Debug)]
pub(crate) struct Files(MmapDirectory);

impl Files {
    pub fn open(folder: &Path) -> tantivy::Result<Self> {
        Ok(Self(MmapDirectory::open(folder)?))
    }
}

impl Directory for Files {
    /// Windows does not replace a file while another process reads it.
    fn atomic_write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        retry_rename(|| self.0.atomic_write(path, bytes))
    }

    /// Nor does it open one that is just being replaced.
    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        retry_rename(|| match self.0.atomic_read(path) {
            Err(OpenReadError::IoError { io_error, .. }) => {
                Err(Arc::into_inner(io_error).unwrap_or_else(|| io::ErrorKind::Other.into()))
            }
            read => Ok(read),
        })
        .map_err(|error| OpenReadError::wrap_io_error(error, path.to_owned()))?
    }

    /// A commit that was cut short leaves files with the names that its next attempt wants.
    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        match self.0.open_write(path) {
            Err(OpenWriteError::FileAlreadyExists(_)) if self.0.delete(path).is_ok() => {
                self.0.open_write(path)
            }
            opened => opened,
        }
    }

    /// Windows can agree to delete a file, and yet keep it for as long as another process has it open.
    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        self.0.delete(path)?;
        if matches!(self.0.exists(path), Ok(false)) {
            return Ok(());
        }
        let io_error = Arc::new(io::ErrorKind::ResourceBusy.into());
        Err(DeleteError::IoError { io_error, filepath: path.to_owned() })
    }

    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        self.0.get_file_handle(path)
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        self.0.exists(path)
    }

    fn sync_directory(&self) -> io::Result<()> {
        self.0.sync_directory()
    }

    fn acquire_lock(&self, lock: &Lock) -> Result<DirectoryLock, LockError> {
        self.0.acquire_lock(lock)
    }

    fn watch(&self, callback: WatchCallback) -> tantivy::Result<WatchHandle> {
        self.0.watch(callback)
    }
}
