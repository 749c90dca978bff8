/* The C API around the compiled kernels: handles, memory and argument checks. It knows nothing of
 * the model file or of scoring. */
#ifndef PF_SHARED
#define PF_API
#elif defined(_WIN32)
#define PF_API __declspec(dllexport)
#else
#define PF_API __attribute__((visibility("default")))
#endif
#include "pyfluency.h"

#include "generated.h" /* the kernels' prototypes, limits and names, written by the build */

/* Declared here so that Android and iOS archives build without their SDKs' headers. */
void *malloc(size_t);
void *realloc(void *, size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
void *fopen(const char *, const char *);
size_t fread(void *, size_t, size_t, void *);
int ferror(void *);
int fclose(void *);

#define UNDEFINED __builtin_nan("")
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define BYTES(model) (model)->bytes, (int64_t)(model)->size
#define MAX_STRINGS (4 * MAX_RESPONSES) /* blanks and fillers take strings too */

struct pf_model {
    const uint8_t *bytes;
    size_t size;
    void *owned;
};

struct pf_workspace {
    const pf_model *model;
    uint8_t *scratch;
    int32_t *columns;
    int64_t scratch_size, groups;
    int32_t task, n_strings, n_words;
    int32_t n_scored; /* the strings behind the scores in `scratch`, or -1 if there are none */
    pf_input input;
    pf_cautions cautions;
    int reviewed;
    double onsets[MAX_STRINGS];
    int32_t starts[MAX_STRINGS + 1];
    uint8_t verdicts[MAX_STRINGS];
    uint8_t text[MAX_LIST_BYTES];
};

struct pf_person {
    const pf_model *model;
    double *scores, *covariates;
    pf_cautions *lists, cautions; /* of each visit's lists, and of the last prediction */
    uint8_t *scratch;
    int64_t scratch_size;
    size_t width, n_tasks, n_scores, n_covariates; /* the first per task, the rest per visit */
    int32_t n_visits, max_visits;
};

const char *pf_version(void) { return VERSION; }

int32_t pf_format_version(void) { return FORMAT_VERSION; }

const char *pf_status_message(pf_status status) {
    const char *message = (size_t)status < LENGTH(MESSAGES) ? MESSAGES[status] : NULL;
    return message ? message : "unknown status";
}

const char *pf_label(const char *name) {
    for (size_t i = 0; name && i < LENGTH(LABELS); i += 2)
        if (!strcmp(LABELS[i], name)) return LABELS[i + 1];
    return NULL;
}

const char *pf_caution(pf_cautions cautions, int32_t index) {
    for (size_t bit = 0; bit < LENGTH(CAUTIONS); bit++)
        if (cautions >> bit & 1 && index >= 0 && index-- == 0) return CAUTIONS[bit];
    return NULL;
}

const char *pf_decision_name(int32_t decision) {
    return (size_t)decision < LENGTH(DECISIONS) ? DECISIONS[decision] : NULL;
}

/* Takes `owned`, whatever the result. */
static pf_status open_model(const void *bytes, size_t size, void *owned, pf_model **model) {
    pf_status status = (pf_status)validate_model(bytes, (int64_t)size);
    if (status == PF_OK && !(*model = malloc(sizeof **model))) status = PF_OUT_OF_MEMORY;
    if (status == PF_OK) **model = (pf_model){bytes, size, owned};
    else free(owned);
    return status;
}

pf_status pf_model_open_in_place(const void *bytes, size_t size, pf_model **model) {
    if (model) *model = NULL;
    if (!bytes || !model) return PF_NULL_POINTER;
    return (uintptr_t)bytes % 8 ? PF_BAD_ARGUMENT : open_model(bytes, size, NULL, model);
}

pf_status pf_model_open(const void *bytes, size_t size, pf_model **model) {
    if (model) *model = NULL;
    if (!bytes || !model) return PF_NULL_POINTER;
    void *copy = malloc(size ? size : 1);
    return copy ? open_model(memcpy(copy, bytes, size), size, copy, model) : PF_OUT_OF_MEMORY;
}

pf_status pf_model_open_file(const char *path, pf_model **model) {
    if (model) *model = NULL;
    if (!path || !model) return PF_NULL_POINTER;
    void *file = fopen(path, "rb");
    if (!file) return PF_CANNOT_READ;
    uint8_t *bytes = NULL;
    size_t size = 0;
    pf_status status = PF_OK;
    for (size_t room = (size_t)1 << 24; status == PF_OK; room *= 2) {
        uint8_t *larger = room <= (size_t)1 << 30 ? realloc(bytes, room) : NULL;
        if (!larger) status = PF_OUT_OF_MEMORY;
        else if ((size += fread((bytes = larger) + size, 1, room - size, file)) < room) break;
    }
    if (ferror(file)) status = PF_CANNOT_READ;
    fclose(file);
    if (status == PF_OK) return open_model(bytes, size, bytes, model);
    free(bytes);
    return status;
}

void pf_model_close(pf_model *model) {
    if (model) free(model->owned);
    free(model);
}

static const char *string_at(const pf_model *model, int64_t offset) {
    return offset < 0 ? NULL : (const char *)model->bytes + offset;
}

const char *pf_model_card(const pf_model *model, size_t *size) {
    int64_t length;
    if (!model || !size) return NULL;
    const char *card = string_at(model, find_card(BYTES(model), &length));
    *size = (size_t)length;
    return card;
}

int32_t pf_count(const pf_model *model, pf_names names, int32_t owner) {
    return model ? (int32_t)count_names(BYTES(model), names, owner) : 0;
}

const char *pf_name(const pf_model *model, pf_names names, int32_t owner, int32_t index) {
    return model ? string_at(model, find_name(BYTES(model), names, owner, index)) : NULL;
}

int32_t pf_find(const pf_model *model, pf_names names, int32_t owner, const char *name) {
    for (int32_t i = 0, n = name ? pf_count(model, names, owner) : 0; i < n; i++)
        if (!strcmp(pf_name(model, names, owner, i), name)) return i;
    return -1;
}

static size_t widest_row(const pf_model *model) {
    int32_t widest = 0;
    for (int32_t task = 0; task < pf_count(model, PF_TASKS, 0); task++)
        if (pf_count(model, PF_SCORES, task) > widest) widest = pf_count(model, PF_SCORES, task);
    return (size_t)widest;
}

pf_status pf_workspace_create(const pf_model *model, pf_workspace **out) {
    if (out) *out = NULL;
    if (!model || !out) return PF_NULL_POINTER;
    pf_workspace *work = malloc(sizeof *work);
    if (!work) return PF_OUT_OF_MEMORY;
    size_t width = widest_row(model);
    work->model = model;
    work->scratch_size = workspace_bytes((int64_t)width);
    work->scratch = malloc((size_t)work->scratch_size);
    work->columns = malloc((width + 1) * sizeof *work->columns);
    if (!work->scratch || !work->columns) {
        pf_workspace_destroy(work);
        return PF_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < width; i++) work->columns[i] = (int32_t)i;
    work->groups = EVERY_GROUP;
    work->task = work->n_scored = -1;
    work->n_strings = work->n_words = work->starts[0] = work->cautions = 0;
    *out = work;
    return PF_OK;
}

void pf_workspace_destroy(pf_workspace *work) {
    if (!work) return;
    free(work->scratch);
    free(work->columns);
    free(work);
}

pf_status pf_workspace_set_measures(pf_workspace *work, const char *groups) {
    if (!work || !groups) return PF_NULL_POINTER;
    int64_t bits = 0;
    for (const char *name = groups;; name++) {
        size_t g = 0, length = 0;
        while (name[length] && name[length] != ',') length++;
        while (g < LENGTH(GROUPS) && (strncmp(GROUPS[g], name, length) || GROUPS[g][length])) g++;
        if (g == LENGTH(GROUPS)) return PF_BAD_ARGUMENT;
        bits |= GROUP_BITS[g];
        if (!*(name += length)) break;
    }
    work->groups = bits;
    return PF_OK;
}

static pf_status check_task(const pf_workspace *work, int32_t task, pf_input input) {
    if (!work) return PF_NULL_POINTER;
    if (task < 0 || task >= pf_count(work->model, PF_TASKS, 0)) return PF_UNKNOWN_TASK;
    return input == PF_RESPONSES || input == PF_TRANSCRIPT ? PF_OK : PF_BAD_ARGUMENT;
}

pf_status pf_list_begin(pf_workspace *work, int32_t task, pf_input input) {
    pf_status status = check_task(work, task, input);
    if (!work) return status;
    work->task = status == PF_OK ? task : -1;
    work->input = input;
    work->n_strings = work->n_words = 0;
    work->n_scored = -1;
    work->cautions = work->reviewed = 0;
    return status;
}

pf_status pf_list_add(pf_workspace *work, const char *text, size_t size, double onset) {
    if (!work || !text) return PF_NULL_POINTER;
    if (work->task < 0) return PF_UNKNOWN_TASK;
    int32_t n = work->n_strings;
    if (size > MAX_RESPONSE_BYTES) return PF_RESPONSE_TOO_LONG;
    if (n == MAX_STRINGS || (size_t)work->starts[n] + size > MAX_LIST_BYTES) return PF_LIST_TOO_LONG;
    memcpy(work->text + work->starts[n], text, size);
    work->starts[n + 1] = work->starts[n] + (int32_t)size;
    work->onsets[n] = onset;
    work->verdicts[n] = PF_NO_VERDICT;
    work->n_strings++;
    return PF_OK;
}

pf_status pf_list_override(pf_workspace *work, int32_t string, pf_verdict verdict) {
    if (!work) return PF_NULL_POINTER;
    if (string < 0 || string >= work->n_strings || (uint32_t)verdict > PF_IS_NO_ASIDE)
        return PF_BAD_ARGUMENT;
    work->verdicts[string] = (uint8_t)verdict;
    work->reviewed |= verdict != PF_NO_VERDICT;
    return PF_OK;
}

static pf_status score_list(pf_workspace *work, int64_t groups, double *scores, size_t capacity) {
    if (work->task < 0) return PF_UNKNOWN_TASK;
    int32_t n = work->n_strings, lists[] = {0, n};
    int32_t width = pf_count(work->model, PF_SCORES, work->task);
    int64_t progress[3];
    if (capacity < (size_t)width) return PF_SHORT_BUFFER;
    pf_status status = (pf_status)score_lists(
        BYTES(work->model), work->task, groups, &(uint8_t){work->input}, work->text,
        work->starts[n], work->starts, n, work->onsets, n, work->verdicts, work->reviewed * n,
        lists, 1, work->scratch, work->scratch_size, work->columns, width, scores, NULL, 0, progress);
    work->cautions = (pf_cautions)progress[2];
    work->n_words = status == PF_OK ? (int32_t)progress[1] : 0;
    work->n_scored = status == PF_OK ? n : -1;
    return status;
}

pf_status pf_list_score(pf_workspace *work, double *scores, size_t capacity) {
    return work && scores ? score_list(work, work->groups, scores, capacity) : PF_NULL_POINTER;
}

pf_cautions pf_list_cautions(const pf_workspace *work) { return work ? work->cautions : 0; }

pf_status pf_score_batch(pf_workspace *work, int32_t task, pf_input input, const char *text,
                         size_t text_size, const int32_t *string_starts, const double *onsets,
                         size_t n_strings, const int32_t *list_starts, size_t n_lists,
                         double *scores, size_t capacity, size_t *done) {
    return pf_score_lists(work, task, input, text, text_size, string_starts, onsets, n_strings,
                          list_starts, n_lists, scores, capacity, NULL, done);
}

pf_status pf_score_lists(pf_workspace *work, int32_t task, pf_input input, const char *text,
                         size_t text_size, const int32_t *string_starts, const double *onsets,
                         size_t n_strings, const int32_t *list_starts, size_t n_lists,
                         double *scores, size_t capacity, pf_cautions *cautions, size_t *done) {
    if (done) *done = 0;
    if (!text || !string_starts || !list_starts || !scores) return PF_NULL_POINTER;
    pf_status status = check_task(work, task, input);
    if (status != PF_OK) return status;
    if (text_size > INT32_MAX || n_strings >= INT32_MAX || n_lists >= INT32_MAX)
        return PF_BAD_ARGUMENT;
    int32_t width = pf_count(work->model, PF_SCORES, task);
    if (capacity / (size_t)width < n_lists) return PF_SHORT_BUFFER;
    int64_t progress[3];
    work->n_words = work->cautions = 0;
    work->n_scored = -1;
    status = (pf_status)score_lists(
        BYTES(work->model), task, work->groups, &(uint8_t){input}, text, (int64_t)text_size,
        string_starts, (int64_t)n_strings, onsets, onsets ? (int64_t)n_strings : 0, NULL, 0,
        list_starts, (int64_t)n_lists, work->scratch, work->scratch_size, work->columns, width,
        scores, cautions, cautions ? (int64_t)n_lists : 0, progress);
    if (done) *done = (size_t)progress[0];
    return status;
}

int32_t pf_word_count(const pf_workspace *work) { return work ? work->n_words : 0; }

double pf_word_number(const pf_workspace *work, int32_t word, pf_word_field field) {
    if (word < 0 || word >= pf_word_count(work)) return UNDEFINED;
    return word_number(work->scratch, work->scratch_size, word, field);
}

const char *pf_word_text(pf_workspace *work, int32_t word, pf_word_field field) {
    double number = pf_word_number(work, word, field);
    if (number != number || field < PF_WORD_ENTRY) return NULL;
    if (field == PF_WORD_STATUS) return STATUSES[(int)number];
    if (field == PF_WORD_REASON) return REASONS[(int)number];
    int64_t entry = (int64_t)number;
    if (field == PF_WORD_SUGGESTION)
        entry = word_suggestion(BYTES(work->model), work->task, work->text,
                                work->starts[work->n_strings], work->scratch, work->scratch_size, word);
    return pf_name(work->model, PF_ENTRIES, work->task, (int32_t)entry);
}

const char *pf_word_subcategory(const pf_workspace *work, int32_t word, int32_t index) {
    double entry = pf_word_number(work, word, PF_WORD_ENTRY);
    if (entry != entry) return NULL;
    return string_at(work->model,
                     find_subcategory(BYTES(work->model), work->task, (int64_t)entry, index));
}

const char *pf_norms_source(const pf_model *model, int32_t task, size_t *size) {
    int64_t length = 0;
    if (!size || task < 0 || task >= pf_count(model, PF_TASKS, 0)) return NULL;
    const char *source = string_at(model, find_norms_source(BYTES(model), task, &length));
    *size = (size_t)length;
    return source;
}

pf_status pf_list_norms(const pf_workspace *work, double age, pf_sex sex, double education,
                        double duration, double *z_score, double *percentile) {
    if (!work || !z_score || !percentile) return PF_NULL_POINTER;
    if ((uint32_t)sex > PF_SEX_UNKNOWN || duration <= 0) return PF_BAD_ARGUMENT;
    if (work->n_scored < 0) return PF_NO_LIST;
    double person[] = {age, sex == PF_SEX_UNKNOWN ? UNDEFINED : sex, education}, result[2];
    list_standing(BYTES(work->model), work->task, work->scratch, work->scratch_size, work->n_words,
                  work->cautions, person, duration, result);
    *z_score = result[0];
    *percentile = result[1];
    return PF_OK;
}

static double *allocate_rows(size_t n_rows, size_t width) {
    if (width && n_rows > SIZE_MAX / sizeof(double) / width - 1) return NULL;
    return malloc((n_rows * width + 1) * sizeof(double));
}

pf_status pf_person_create(const pf_model *model, int32_t max_visits, pf_person **out) {
    if (out) *out = NULL;
    if (!model || !out) return PF_NULL_POINTER;
    if (max_visits < 1) return PF_BAD_ARGUMENT;
    int64_t scratch_size = person_bytes(BYTES(model));
    if (!scratch_size) return PF_NO_PREDICTOR;
    uint64_t n_scores = (uint64_t)widest_row(model) * (uint64_t)pf_count(model, PF_TASKS, 0);
    if (scratch_size > INT32_MAX || n_scores > INT32_MAX / 8) return PF_OUT_OF_MEMORY;
    pf_person *person = malloc(sizeof *person);
    if (!person) return PF_OUT_OF_MEMORY;
    *person = (pf_person){.model = model, .scratch_size = scratch_size, .max_visits = max_visits};
    person->width = widest_row(model);
    person->n_tasks = (size_t)pf_count(model, PF_TASKS, 0);
    person->n_scores = (size_t)n_scores;
    person->n_covariates = (size_t)pf_count(model, PF_COVARIATES, 0);
    person->scores = allocate_rows((size_t)max_visits, person->n_scores);
    person->covariates = allocate_rows((size_t)max_visits, person->n_covariates);
    person->lists = (pf_cautions *)allocate_rows((size_t)max_visits, person->n_tasks);
    person->scratch = malloc((size_t)scratch_size);
    if (!person->scores || !person->covariates || !person->lists || !person->scratch) {
        pf_person_destroy(person);
        return PF_OUT_OF_MEMORY;
    }
    return pf_person_clear(*out = person);
}

void pf_person_destroy(pf_person *person) {
    if (!person) return;
    free(person->scores);
    free(person->covariates);
    free(person->lists);
    free(person->scratch);
    free(person);
}

pf_status pf_person_clear(pf_person *person) {
    if (person) person->n_visits = 0;
    return pf_person_next_visit(person);
}

pf_status pf_person_next_visit(pf_person *person) {
    if (!person) return PF_NULL_POINTER;
    if (person->n_visits == person->max_visits) return PF_SHORT_BUFFER;
    size_t visit = (size_t)person->n_visits++;
    for (size_t i = 0; i < person->n_scores; i++)
        person->scores[visit * person->n_scores + i] = UNDEFINED;
    for (size_t i = 0; i < person->n_covariates; i++)
        person->covariates[visit * person->n_covariates + i] = UNDEFINED;
    for (size_t i = 0; i < person->n_tasks; i++) person->lists[visit * person->n_tasks + i] = 0;
    person->cautions = 0;
    return PF_OK;
}

pf_status pf_person_set_list(pf_person *person, pf_workspace *work) {
    if (!person || !work) return PF_NULL_POINTER;
    if (work->model != person->model) return PF_BAD_ARGUMENT;
    if (work->task < 0) return PF_UNKNOWN_TASK;
    size_t list = (size_t)(person->n_visits - 1) * person->n_tasks + (size_t)work->task;
    pf_status status = score_list(work, EVERY_GROUP, person->scores + list * person->width, person->width);
    if (status == PF_OK) person->lists[list] = work->cautions;
    return status;
}

static pf_status set_covariate(pf_person *person, const char *name, const char *level, double value) {
    if (!person || !name) return PF_NULL_POINTER;
    int32_t index = pf_find(person->model, PF_COVARIATES, 0, name);
    int has_levels = pf_count(person->model, PF_LEVELS, index) > 0;
    if (level) value = pf_find(person->model, PF_LEVELS, index, level);
    if (index < 0 || (level ? value < 0 : has_levels && value == value)) return PF_BAD_COVARIATE;
    person->covariates[(size_t)(person->n_visits - 1) * person->n_covariates + (size_t)index] = value;
    return PF_OK;
}

pf_status pf_person_set_number(pf_person *person, const char *covariate, double value) {
    return set_covariate(person, covariate, NULL, value);
}

pf_status pf_person_set_level(pf_person *person, const char *covariate, const char *level) {
    return level ? set_covariate(person, covariate, level, 0) : PF_NULL_POINTER;
}

pf_status pf_predict(pf_person *person, double *result, size_t capacity) {
    if (!person || !result) return PF_NULL_POINTER;
    int64_t n = person->n_visits, cautions;
    size_t most = PF_TASK_RISKS + (size_t)pf_count(person->model, PF_TASKS, 0) +
                  (size_t)pf_count(person->model, PF_FEATURES, 0);
    pf_status status = (pf_status)predict_risk(
        BYTES(person->model), n, person->scores, n * (int64_t)person->n_scores, person->lists,
        n * (int64_t)person->n_tasks, person->covariates, n * (int64_t)person->n_covariates,
        person->scratch, person->scratch_size, result, (int64_t)(capacity < most ? capacity : most),
        &cautions);
    person->cautions = (pf_cautions)cautions;
    return status;
}

pf_cautions pf_person_cautions(const pf_person *person) { return person ? person->cautions : 0; }

const char *pf_person_bad_covariate(const pf_person *person) {
    for (size_t i = 0; person && i < person->n_covariates; i++) {
        double value = person->covariates[(size_t)(person->n_visits - 1) * person->n_covariates + i];
        if (judge_covariate(BYTES(person->model), (int64_t)i, value) == BAD_COVARIATE)
            return pf_name(person->model, PF_COVARIATES, 0, (int32_t)i);
    }
    return NULL;
}
