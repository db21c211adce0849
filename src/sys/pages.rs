//! Large zeroed arrays straight from the operating system.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapOptions};

use crate::text::size_text;
use crate::{Error, ErrorKind, Result};

const HUGE_PAGE: usize = 2 << 20;
const CACHE_LINE: usize = 64;
/// Below this the heap is quicker than a system call and fresh page faults.
const MIN_MAPPED: usize = 64 << 10;
/// Whether the system has virtual memory.
const CAN_MAP: bool = cfg!(any(unix, windows));

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u8; CACHE_LINE]);

enum Backing {
    Heap(Vec<Line>),
    Mapped(#[cfg_attr(not(unix), allow(dead_code))] MmapMut),
}

/// An array that starts zeroed and on a cache line. A large one takes no memory until it is written,
/// and uses huge pages where the system offers them.
pub(crate) struct Pages<T> {
    backing: Backing,
    start: *mut T,
    len: usize,
    items: PhantomData<T>,
}

// SAFETY: `start` points into `backing`, which this value owns alone, as a `Vec<T>` would.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as above; a shared `Pages` gives out only `&[T]`.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T> Pages<T> {
    pub fn can_release(&self) -> bool {
        cfg!(unix) && matches!(self.backing, Backing::Mapped(_))
    }

    /// Gives the memory behind the items from `start` on back to the system, if it can. Those items
    /// may become zero.
    pub fn release_from(&mut self, start: usize) {
        #[cfg(unix)]
        if let Backing::Mapped(map) = &mut self.backing {
            let from =
                (self.start.addr() - map.as_ptr().addr() + start * size_of::<T>()).next_multiple_of(1 << 16);
            if from < map.len() {
                if cfg!(target_os = "linux") { discard(map, from) } else { map_anew(map, from) }
            }
        }
        let _ = (start, &self.backing);
    }

    /// For an array that was [reserved](Self::reserved): gives back the memory of all but the first `len` items.
    pub fn shrink_to(&mut self, len: usize) {
        match &mut self.backing {
            Backing::Heap(lines) if len < self.len => {
                lines.truncate((len * size_of::<T>()).div_ceil(CACHE_LINE));
                lines.shrink_to_fit();
                (self.start, self.len) = (lines.as_mut_ptr().cast(), len);
            }
            _ => self.release_from(len),
        }
    }

    /// The first `len` items. No memory is returned.
    pub fn truncated(self, len: usize) -> Self {
        Self { len: len.min(self.len), ..self }
    }
}

impl<T: Zeroable> Pages<T> {
    /// For an array that will be written all over.
    pub fn zeroed(len: usize) -> Result<Self> {
        if CAN_MAP { Self::mapped(len, 0) } else { Self::on_heap(len) }
    }

    /// For an array that may be made and dropped many times a second. Short of huge pages, the heap's
    /// used memory is much quicker to get than fresh pages are.
    pub fn recycled(len: usize) -> Result<Self> {
        if len < HUGE_PAGE / size_of::<T>() { Self::on_heap(len) } else { Self::zeroed(len) }
    }

    /// As [`Self::zeroed`], with a whole huge page for an array that is a good part of one. Faults on that
    /// many small pages would take longer.
    pub fn in_huge_pages(len: usize) -> Result<Self> {
        let huge = HUGE_PAGE / size_of::<T>();
        Ok(Self::zeroed(if len >= huge / 2 { len.max(huge) } else { len })?.truncated(len))
    }

    /// For a table that is read all over before it is written. Each page would fault for the read and again
    /// for the write, so all are fetched at once.
    pub fn for_table(len: usize) -> Result<Self> {
        let pages = Self::in_huge_pages(len)?;
        // A large table's pages are left to faults, which can be interrupted. A refusal only costs speed.
        #[cfg(target_os = "linux")]
        if let (Backing::Mapped(map), true) = (&pages.backing, len <= 16 * HUGE_PAGE / size_of::<T>()) {
            let offset = pages.start.addr() - map.as_ptr().addr();
            let _ = map.advise_range(memmap2::Advice::PopulateWrite, offset, len * size_of::<T>());
        }
        Ok(pages)
    }

    fn on_heap(len: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= CACHE_LINE && !std::mem::needs_drop::<T>()) };
        let start = std::ptr::dangling_mut();
        let mut pages = Self { backing: Backing::Heap(Vec::new()), start, len: 0, items: PhantomData };
        pages.extend_to(len).map(|()| pages)
    }

    /// Makes sure that there are `len` items, which is no more than were [reserved](Self::reserved).
    pub fn extend_to(&mut self, len: usize) -> Result<()> {
        if let (Backing::Heap(lines), true) = (&mut self.backing, len > self.len) {
            let bytes = len.saturating_mul(size_of::<T>());
            let count = bytes.div_ceil(CACHE_LINE);
            lines.try_reserve_exact(count.saturating_sub(lines.len())).map_err(|_| refused(bytes))?;
            lines.resize(count, Line([0; CACHE_LINE]));
            (self.start, self.len) = (lines.as_mut_ptr().cast(), len);
        }
        Ok(())
    }

    /// For an array that fills from the front and may stay nearly empty: its first `small_bytes` keep small
    /// pages, which are quicker to get. Where address space cannot be had without memory, as on Windows, it has no
    /// items until it is [extended](Self::extend_to).
    pub fn reserved(len: usize, small_bytes: usize) -> Result<Self> {
        if cfg!(unix) { Self::mapped(len, small_bytes) } else { Self::on_heap(0) }
    }

    fn mapped(len: usize, small_bytes: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes < MIN_MAPPED {
            return Self::on_heap(len);
        }
        // The slack lets the array start on a huge page.
        let slack = if bytes >= HUGE_PAGE { HUGE_PAGE } else { 0 };
        let map = MmapOptions::new().len(bytes.saturating_add(slack)).no_reserve_swap().map_anon();
        let mut map = map.map_err(|_| refused(bytes))?;
        let offset = map.as_ptr().addr().wrapping_neg() % slack.max(1);
        if slack > 0 && bytes > small_bytes {
            prefer_huge_pages(&map, offset + small_bytes, bytes - small_bytes);
        }
        let start = map[offset..].as_mut_ptr().cast();
        Ok(Self { backing: Backing::Mapped(map), start, len, items: PhantomData })
    }
}

/// Frees the pages from the offset `from` on, on Linux. Elsewhere it is only a hint.
#[cfg(unix)]
fn discard(map: &mut MmapMut, from: usize) {
    // SAFETY: `&mut` rules out borrows of the pages, and the zeros that replace them are valid, as at the start.
    let _ = unsafe { map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, from, map.len() - from) };
}

/// Frees them on any system, by putting fresh pages in their place.
#[cfg(unix)]
fn map_anew(map: &mut MmapMut, from: usize) {
    use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
    let (pages, access) = (&mut map[from..], ProtFlags::READ | ProtFlags::WRITE);
    // SAFETY: as in `discard`. The range starts on a page, and its last page is the mapping's own.
    let _ = unsafe {
        mmap_anonymous(pages.as_mut_ptr().cast(), pages.len(), access, MapFlags::PRIVATE | MapFlags::FIXED)
    };
}

/// Gives the heap's free pages back to the system. Of the usual allocators, only glibc's must be asked to.
pub(super) fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and locks the heap as `malloc` does.
    unsafe {
        libc::malloc_trim(0);
    }
}

fn refused(bytes: usize) -> Error {
    Error::new(ErrorKind::Memory, format!("the system refused {} of memory", size_text(bytes as u128)))
}

#[cfg(target_os = "linux")]
fn prefer_huge_pages(map: &MmapMut, offset: usize, len: usize) {
    // A refusal only costs speed.
    let _ = map.advise_range(memmap2::Advice::HugePage, offset, len);
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: &MmapMut, _: usize, _: usize) {}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `start` is aligned and points to `len` items in `backing`, which moves its bytes only
        // under `&mut self`; they began as zeros, which `Zeroable` makes valid.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_on_the_heap_grows_and_shrinks() {
        let mut pages = Pages::<u32>::on_heap(0).unwrap();
        pages.extend_to(1000).unwrap();
        pages.fill(7);
        pages.shrink_to(32);
        assert!(matches!(&pages.backing, Backing::Heap(lines) if lines.capacity() == 2));
        pages.extend_to(40).unwrap();
        assert_eq!(pages[..], [&[7; 32][..], &[0; 8]].concat());
    }

    #[cfg(unix)]
    #[test]
    fn pages_that_are_mapped_anew_are_fresh() {
        let mut map = MmapMut::map_anon((3 << 16) + 5).unwrap();
        map.fill(7);
        map_anew(&mut map, 1 << 16);
        assert!(map.iter().enumerate().all(|(at, &byte)| byte == if at < 1 << 16 { 7 } else { 0 }));
    }
}
