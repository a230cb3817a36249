# Trade memory for speed on a CPU. glibc keeps freed tensors, so that each step need not map them
# again, and oneDNN keeps the kernel that it compiles for each length of text.
export MALLOC_MMAP_THRESHOLD_=33554432 MALLOC_TRIM_THRESHOLD_=2147483647
export ONEDNN_PRIMITIVE_CACHE_CAPACITY=16384
