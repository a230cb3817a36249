# Trade memory for speed on a CPU. glibc keeps freed tensors, so that each step need not map them
# again, and oneDNN keeps the kernel that it compiles for each length of text.
export MALLOC_MMAP_THRESHOLD_=33554432 MALLOC_TRIM_THRESHOLD_=2147483647
export ONEDNN_PRIMITIVE_CACHE_CAPACITY=16384
# On a large corpus, glibc's search for free memory takes a fifth of the time, and tcmalloc's none.
if [[ $(PATH=$PATH:/sbin ldconfig -p 2> /dev/null) = *libtcmalloc_minimal.so.4* ]]; then
    export LD_PRELOAD=libtcmalloc_minimal.so.4 TCMALLOC_RELEASE_RATE=0
fi
