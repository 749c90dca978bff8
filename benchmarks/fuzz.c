/* What benchmarks/fuzz.py does with each case. It is linked with --wrap=malloc and --wrap=free, so
 * that all of the library's memory lies against a page that cannot be read. */
#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "pyfluency.h"

#define GUARD ((size_t)1 << 30) /* wide, since a wild index can leap a single page */
#define PAGE ((size_t)1 << 16)
#define SLOTS 48

/* Mapping memory for each case would take most of the time, so the slots are used again. */
static struct { char *first; size_t room; int taken; } slots[SLOTS];
int guard_the_start;

static char *guarded(size_t size, size_t alignment) {
    int i = 0;
    while (slots[i].taken) assert(++i < SLOTS);
    if (size > GUARD) return NULL;
    if (!slots[i].first)
        slots[i].first = (char *)mmap(0, 3 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0) + GUARD;
    if (size > slots[i].room) {
        slots[i].room = (size + PAGE - 1) / PAGE * PAGE;
        assert(!mprotect(slots[i].first, slots[i].room, PROT_READ | PROT_WRITE));
    }
    slots[i].taken = 1;
    return slots[i].first + (guard_the_start ? 0 : (slots[i].room - size) / alignment * alignment);
}

void *__wrap_malloc(size_t size) { return guarded(size, 8); }

void __wrap_free(char *pointer) {
    for (int i = 0; pointer && i < SLOTS; i++)
        if (slots[i].first <= pointer && pointer <= slots[i].first + slots[i].room) slots[i].taken = 0;
}

static volatile size_t sink;

static void read_string(const char *text) { sink += text ? strlen(text) : 0; }

static void read_names(const pf_model *model, pf_names names, int32_t owner) {
    for (int32_t i = 0, n = pf_count(model, names, owner); i < n; i++)
        read_string(pf_name(model, names, owner, i));
}

static void read_trail(pf_workspace *work, int32_t n_strings, int32_t n_bytes) {
    for (int32_t i = 0; i < pf_word_count(work); i++) {
        double start = pf_word_number(work, i, PF_WORD_START), end = pf_word_number(work, i, PF_WORD_END);
        double string = pf_word_number(work, i, PF_WORD_STRING);
        assert(0 <= start && start <= end && end <= n_bytes && 0 <= string && string < n_strings);
        for (pf_word_field field = PF_WORD_ONSET; field <= PF_WORD_SLOPE_SWITCH; field++)
            pf_word_number(work, i, field);
        for (pf_word_field field = PF_WORD_ENTRY; field <= PF_WORD_LANGUAGE; field++)
            read_string(pf_word_text(work, i, field));
        for (int32_t k = 0; pf_word_subcategory(work, i, k); k++)
            read_string(pf_word_subcategory(work, i, k));
    }
}

/* Scores one list both ways, which must agree, and reads all that can be read of it. */
int try_list(const pf_model *model, pf_workspace *work, int32_t task, pf_input input, const char *text,
             const int32_t *starts, const double *onsets, const uint8_t *verdicts, int32_t n) {
    size_t width = (size_t)pf_count(model, PF_SCORES, task), size = (size_t)starts[n];
    double *batch = malloc(8 * width), *single = malloc(8 * width), z, percentile;
    char *copy = memcpy(guarded(size, 1), text, size);
    pf_status expected = pf_score_batch(work, task, input, copy, size, starts, onsets, (size_t)n,
                                        (int32_t[]){0, n}, 1, batch, width, NULL);
    pf_status status = pf_list_begin(work, task, input);
    for (int32_t i = 0; !status && i < n; i++)
        status = pf_list_add(work, copy + starts[i], (size_t)(starts[i + 1] - starts[i]), onsets[i]);
    if (!status && !(status = pf_list_score(work, single, width))) {
        assert(!expected);
        for (size_t i = 0; i < width; i++)
            assert(batch[i] == single[i] || (isnan(batch[i]) && isnan(single[i])));
        for (int32_t i = 0; verdicts && i < n; i++) pf_list_override(work, i, verdicts[i]);
        /* A ruling that talk is no talk adds responses, which may pass a limit. */
        if (verdicts) status = pf_list_score(work, single, width);
        assert(!status || status == PF_LIST_TOO_LONG || status == PF_LIST_TOO_VARIED);
        read_trail(work, n, starts[n]);
        assert(status || !pf_list_norms(work, 70, PF_FEMALE, 12, NAN, &z, &percentile));
        /* Edits, at places that the text decides. */
        int32_t start = size ? (uint8_t)text[0] % starts[n] : 0, end = start + n;
        pf_span_override(work, start, end, PF_IS_CORRECT);
        pf_span_replace(work, start / 2, start, text, size / 3);
        pf_list_replace(work, n / 2, text, size / 5), pf_list_remove(work, n / 3);
        if (verdicts && !pf_list_score(work, single, width) && pf_list_text(work, &size))
            read_trail(work, n, (int32_t)size);
    }
    free(copy), free(single), free(batch);
    return status;
}

/* Opens a model and, if it is accepted, uses all of it. */
int try_model(const void *bytes, size_t size, pf_input input, const char *text,
              const int32_t *starts, const double *onsets, int32_t n) {
    pf_model *model;
    pf_workspace *work;
    pf_person *person;
    pf_status status = pf_model_open(bytes, size, &model);
    if (status) return status;
    size_t length, n_tasks = (size_t)pf_count(model, PF_TASKS, 0);
    const char *card = pf_model_card(model, &length), *source;
    sink += length ? card[0] + card[length - 1] : 0;
    read_names(model, PF_TASKS, 0), read_names(model, PF_FEATURES, 0);
    assert(!pf_workspace_create(model, &work));
    pf_person_create(model, 2, &person);
    for (int32_t visit = 0; visit < 2; visit++) {
        for (int32_t task = 0; task < (int32_t)n_tasks; task++) {
            read_names(model, PF_SCORES, task), read_names(model, PF_LANGUAGES, task), read_names(model, PF_SCORE_GROUPS, task);
            if ((source = pf_norms_source(model, task, &length)) && length) sink += source[length - 1];
            try_list(model, work, task, input, text, starts, onsets, NULL, visit ? n : n / 2);
            pf_person_set_list(person, work);
        }
        for (int32_t i = 0; i < pf_count(model, PF_COVARIATES, 0); i++) {
            const char *name = pf_name(model, PF_COVARIATES, 0, i), *level = pf_name(model, PF_LEVELS, i, visit);
            level ? pf_person_set_level(person, name, level) : pf_person_set_number(person, name, 20 + n);
        }
        size_t capacity = PF_TASK_RISKS + n_tasks + (size_t)(visit * pf_count(model, PF_FEATURES, 0));
        double *result = malloc(8 * capacity);
        pf_predict(person, result, capacity);
        free(result);
        pf_person_next_visit(person);
    }
    pf_person_destroy(person), pf_workspace_destroy(work), pf_model_close(model);
    return PF_OK;
}

pf_model *open_model(const void *bytes, size_t size) {
    pf_model *model;
    return pf_model_open(bytes, size, &model) ? NULL : model;
}

pf_workspace *create_workspace(const pf_model *model) {
    pf_workspace *work;
    return pf_workspace_create(model, &work) ? NULL : work;
}
