//! Helpers that every layer needs.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::{Error, Result};

/// A failure is not remembered, so a disk that was full gets another chance.
pub(crate) fn opened_once<T>(
    cell: &OnceLock<T>,
    open: impl FnOnce() -> porchlight_store::Result<T>,
) -> Result<&T> {
    match cell.get() {
        Some(store) => Ok(store),
        None => Ok(open().map(|store| cell.get_or_init(|| store))?),
    }
}

/// A panic costs one call, so a lock it held is as good as before.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Unguessable hexadecimal digits, two for each of `N` bytes.
pub fn random_hex<const N: usize>() -> Result<String> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(hex::encode(bytes))
}
