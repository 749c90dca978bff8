/* The C API around the compiled kernels: handles, memory and argument checks. It knows nothing of
 * the model file or of scoring. Its parts compile as one file, so that only the API is visible. */
#if defined(__APPLE__)
/* `used` keeps a function that a host looks up by name from being stripped out of an iOS app. */
#define PF_API __attribute__((visibility("default"), used))
#elif !defined(_WIN32)
#define PF_API __attribute__((visibility("default")))
#elif defined(PF_SHARED)
#define PF_API __declspec(dllexport)
#endif
#include "pyfluency.h"

#include "generated.h" /* the kernels' prototypes, limits and names, written by the build */

/* Declared here so that Android and iOS archives build without their SDKs' headers. */
void *malloc(size_t);
void *realloc(void *, size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
size_t strlen(const char *);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);

#define UNDEFINED __builtin_nan("")
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define BYTES(model) (model)->bytes, (int64_t)(model)->size
#define CASES CASE_FOLDING, (int64_t)sizeof CASE_FOLDING
#define TEXT(string) (string), (int64_t)strlen(string)

#include "wording.inc"
#include "models.inc"
#include "lists.inc"
#include "scoring.inc"
#include "comparisons.inc"
#include "persons.inc"
