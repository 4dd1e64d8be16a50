//! A setting of the C library's allocator, which is here because it needs `unsafe`.

/// Makes glibc give blocks of 8 MiB and more back to the system when they are freed.
pub fn release_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for threshold in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
        // SAFETY: it takes no pointer, and holds the allocator's lock.
        unsafe { libc::mallopt(threshold, 8 << 20) };
    }
}
