/* A workspace, and the list that a host enters and edits in it. */

/* What norms and change compare. Each is NaN where the test does not give one. */
typedef struct {
    double count, seconds;
} performance;

/* The letters added so far, a bit for each. `scores` holds their sums, and then room for a row. */
typedef struct {
    double *scores;
    performance test;
    int64_t letters;
    int32_t task;
    pf_cautions cautions;
    int is_last; /* whether it, and no list, was scored last */
} letter_total;

struct pf_workspace {
    const pf_model *model;
    uint8_t *scratch;
    int32_t *columns;
    int64_t scratch_size, groups;
    int32_t task, n_strings, n_words;
    int32_t n_scored; /* the strings behind the scores in `scratch`, or -1 if there are none */
    pf_input input;
    pf_cautions given, cautions; /* those that the host gave the list, and all that it has */
    int timed, ruled;            /* Most lists are neither, and the kernels then skip both. */
    refusal last;
    letter_total total;
    double duration, onsets[MAX_STRINGS];
    int32_t starts[MAX_STRINGS + 1];
    uint8_t text[MAX_LIST_BYTES], verdicts[MAX_LIST_BYTES];
};

static void forget_scores(pf_workspace *work) {
    work->n_words = work->cautions = work->total.is_last = 0;
    work->n_scored = -1;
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
    work->total = (letter_total){.scores = malloc((2 * width + 1) * sizeof(double))};
    if (!work->scratch || !work->columns || !work->total.scores) {
        pf_workspace_destroy(work);
        return PF_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < width; i++) work->columns[i] = (int32_t)i, work->total.scores[i] = 0;
    work->groups = EVERY_GROUP;
    work->task = -1;
    work->n_strings = work->starts[0] = work->given = work->timed = work->ruled = 0;
    work->last.status = PF_OK;
    forget_scores(work);
    *out = work;
    return PF_OK;
}

void pf_workspace_destroy(pf_workspace *work) {
    if (!work) return;
    free(work->scratch);
    free(work->columns);
    free(work->total.scores);
    free(work);
}

const char *pf_workspace_message(const pf_workspace *work, pf_status status) {
    return message_of(work ? &work->last : NULL, status);
}

pf_status pf_workspace_set_measures(pf_workspace *work, const char *groups) {
    if (!work || !groups) return PF_NULL_POINTER;
    int64_t bits = 0;
    for (const char *name = groups;; name++) {
        size_t size = 0;
        while (name[size] && name[size] != ',') size++;
        int32_t group = find_alike(work->model, PF_GROUPS, name, size);
        if (group < 0 && !is_alike("all", name, size)) {
            refuse(&work->last, PF_BAD_ARGUMENT, ""), quote(&work->last, name, size);
            say(&work->last, " is not a group of measures"), offer(&work->last, work->model, PF_GROUPS, 0);
            return say(&work->last, ", all"), PF_BAD_ARGUMENT;
        }
        bits |= group < 0 ? EVERY_GROUP : (int64_t)1 << group;
        if (!*(name += size)) break;
    }
    work->groups = bits;
    return PF_OK;
}

static pf_status no_task(pf_workspace *work) {
    refuse(&work->last, PF_UNKNOWN_TASK, MESSAGES[PF_UNKNOWN_TASK]);
    return offer(&work->last, work->model, PF_TASKS, 0);
}

static pf_status check_task(pf_workspace *work, int32_t task, pf_input input) {
    if (!work) return PF_NULL_POINTER;
    if (task < 0 || task >= pf_count(work->model, PF_TASKS, 0)) return no_task(work);
    if (input == PF_RESPONSES || input == PF_TRANSCRIPT) return PF_OK;
    return refuse(&work->last, PF_BAD_ARGUMENT, "the input is neither PF_RESPONSES nor PF_TRANSCRIPT");
}

pf_status pf_list_begin(pf_workspace *work, int32_t task, pf_input input) {
    pf_status status = check_task(work, task, input);
    if (!work) return status;
    work->task = status == PF_OK ? task : -1;
    work->input = input;
    work->n_strings = work->given = work->timed = work->ruled = 0;
    work->duration = UNDEFINED;
    forget_scores(work);
    return status;
}

static pf_status too_long(pf_workspace *work) {
    return refuse(&work->last, PF_LIST_TOO_LONG, "a list is over " DIGITS(MAX_LIST_BYTES) " bytes");
}

pf_status pf_list_add(pf_workspace *work, const char *text, size_t size, double onset) {
    if (!work || !text) return PF_NULL_POINTER;
    if (work->task < 0) return no_task(work);
    int32_t n = work->n_strings;
    if (size > MAX_RESPONSE_BYTES) return PF_RESPONSE_TOO_LONG;
    if ((size_t)work->starts[n] + size > MAX_LIST_BYTES) return too_long(work);
    if (n == MAX_STRINGS)
        return refuse(&work->last, PF_LIST_TOO_LONG, "a list is over " DIGITS(MAX_STRINGS) " strings");
    memcpy(work->text + work->starts[n], text, size);
    if (work->ruled) memset(work->verdicts + work->starts[n], PF_NO_VERDICT, size);
    work->starts[n + 1] = work->starts[n] + (int32_t)size;
    work->onsets[n] = onset;
    work->timed |= onset == onset;
    work->n_strings++;
    return PF_OK;
}

pf_status pf_list_set_valid(pf_workspace *work, int32_t valid) {
    if (!work) return PF_NULL_POINTER;
    work->given = valid ? 0 : NOT_VALID;
    forget_scores(work);
    return PF_OK;
}

pf_status pf_list_set_duration(pf_workspace *work, double seconds) {
    if (!work) return PF_NULL_POINTER;
    if (seconds <= 0) return refuse(&work->last, PF_BAD_ARGUMENT, "the duration is not positive");
    work->duration = seconds;
    forget_scores(work);
    return PF_OK;
}

static pf_status check_string(pf_workspace *work, int32_t string) {
    if (!work) return PF_NULL_POINTER;
    if (0 <= string && string < work->n_strings) return PF_OK;
    return refuse(&work->last, PF_BAD_ARGUMENT, "the list has no string of that index");
}

static pf_status check_span(pf_workspace *work, int32_t start, int32_t end) {
    if (!work) return PF_NULL_POINTER;
    if (0 <= start && start < end && end <= work->starts[work->n_strings]) return PF_OK;
    return refuse(&work->last, PF_BAD_ARGUMENT, "the span is empty, or not within the list's text");
}

static pf_status rule(pf_workspace *work, int32_t start, int32_t end, pf_verdict verdict) {
    if ((uint32_t)verdict > PF_IS_NO_ASIDE || verdict == PF_IS_INTRUSION + 1)
        return refuse(&work->last, PF_BAD_ARGUMENT, "there is no such verdict");
    if (!work->ruled && !verdict) return PF_OK;
    if (!work->ruled) memset(work->verdicts, PF_NO_VERDICT, (size_t)work->starts[work->n_strings]);
    work->ruled = 1;
    memset(work->verdicts + start, verdict, (size_t)(end - start));
    return PF_OK;
}

pf_status pf_list_override(pf_workspace *work, int32_t string, pf_verdict verdict) {
    pf_status status = check_string(work, string);
    return status ? status : rule(work, work->starts[string], work->starts[string + 1], verdict);
}

pf_status pf_span_override(pf_workspace *work, int32_t start, int32_t end, pf_verdict verdict) {
    pf_status status = check_span(work, start, end);
    return status ? status : rule(work, start, end, verdict);
}

/* Puts `text` in `string`, in place of the bytes from `start`, which is in it, up to `end`. */
static pf_status splice(pf_workspace *work, int32_t string, int32_t start, int32_t end,
                        const char *text, size_t size) {
    int32_t *starts = work->starts, n = work->n_strings;
    int32_t after = starts[string + 1] > end ? starts[string + 1] - end : 0;
    if (size > (size_t)(MAX_RESPONSE_BYTES - (start - starts[string]) - after)) return PF_RESPONSE_TOO_LONG;
    int32_t growth = (int32_t)size - (end - start);
    if (starts[n] + growth > MAX_LIST_BYTES) return too_long(work);
    memmove(work->text + end + growth, work->text + end, (size_t)(starts[n] - end));
    memmove(work->verdicts + end + growth, work->verdicts + end, (size_t)(starts[n] - end));
    memcpy(work->text + start, text, size);
    memset(work->verdicts + start, PF_NO_VERDICT, size);
    for (int32_t s = string + 1; s <= n; s++) starts[s] = (starts[s] > end ? starts[s] : end) + growth;
    forget_scores(work);
    return PF_OK;
}

pf_status pf_list_replace(pf_workspace *work, int32_t string, const char *text, size_t size) {
    pf_status status = text ? check_string(work, string) : PF_NULL_POINTER;
    return status ? status : splice(work, string, work->starts[string], work->starts[string + 1], text, size);
}

pf_status pf_span_replace(pf_workspace *work, int32_t start, int32_t end, const char *text, size_t size) {
    pf_status status = text ? check_span(work, start, end) : PF_NULL_POINTER;
    int32_t string = 0;
    while (!status && work->starts[string + 1] <= start) string++;
    return status ? status : splice(work, string, start, end, text, size);
}

pf_status pf_list_remove(pf_workspace *work, int32_t string) {
    pf_status status = pf_list_replace(work, string, "", 0);
    if (status) return status;
    for (work->n_strings--; string < work->n_strings; string++) {
        work->onsets[string] = work->onsets[string + 1];
        work->starts[string + 1] = work->starts[string + 2];
    }
    return PF_OK;
}

const char *pf_list_text(const pf_workspace *work, size_t *size) {
    if (!work || !size) return NULL;
    *size = (size_t)work->starts[work->n_strings];
    return (const char *)work->text;
}
