//! A library whose features do not all work together.

#![cfg_attr(not(feature = "std"), no_std)]

/// Each store defines the page size, so two stores clash.
#[cfg(feature = "sqlite")]
pub const PAGE_SIZE: usize = 1024;

#[cfg(feature = "mmap")]
pub const PAGE_SIZE: usize = 4096;

/// The length of `page` once its trailing zeros are dropped.
#[cfg(feature = "compress")]
pub fn compress(page: &[u8]) -> usize {
    let length = page.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    // There is no `eprintln!` without `std`.
    #[cfg(feature = "log")]
    eprintln!("{} bytes became {length}", page.len());
    length
}
