// The types and sizes that the host chooses for an OpenCL program, which in CUDA are template arguments.

#if KEY_BYTES == 4
typedef uint Key;
#else
typedef ulong Key;
#endif

#ifdef WORD_BYTES
#if WORD_BYTES == 8
typedef ulong Word;
#else
typedef uint Word;
#endif
enum { has_values = WORD_BYTES != 0 };
#endif

#ifdef MERGE_THREADS
enum { merge_threads = MERGE_THREADS, merge_items = MERGE_ITEMS };
#endif
