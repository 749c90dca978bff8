/* Scoring a workspace's list or a batch, and reading the audit trail. */

/* The kernels' refusals have no more to say than their status. */
static pf_status plainly(pf_workspace *work, int64_t status) {
    work->last.status = PF_OK;
    return (pf_status)status;
}

static pf_status score_list(pf_workspace *work, int64_t groups, double *scores, size_t capacity) {
    if (work->task < 0) return no_task(work);
    int32_t n = work->n_strings, lists[] = {0, n};
    int32_t width = pf_count(work->model, PF_SCORES, work->task);
    int64_t progress[3];
    if (capacity < (size_t)width) return PF_SHORT_BUFFER;
    pf_status status = plainly(work, score_lists(
        BYTES(work->model), work->task, groups, &(uint8_t){work->input}, work->text,
        work->starts[n], work->starts, n, work->onsets, work->timed * n, work->verdicts,
        work->ruled * work->starts[n],
        &work->given, 1, work->duration, lists, 1, work->scratch, work->scratch_size, work->columns, width, scores,
        NULL, 0, progress));
    work->cautions = (pf_cautions)progress[2];
    work->total.is_last = 0;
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
        return refuse(&work->last, PF_BAD_ARGUMENT, "a batch has 2^31 or more bytes, strings or lists");
    int32_t width = pf_count(work->model, PF_SCORES, task);
    if (capacity / (size_t)width < n_lists) return PF_SHORT_BUFFER;
    int64_t progress[3];
    forget_scores(work);
    status = plainly(work, score_lists(
        BYTES(work->model), task, work->groups, &(uint8_t){input}, text, (int64_t)text_size,
        string_starts, (int64_t)n_strings, onsets, onsets ? (int64_t)n_strings : 0, NULL, 0, NULL, 0, UNDEFINED,
        list_starts, (int64_t)n_lists, work->scratch, work->scratch_size, work->columns, width,
        scores, cautions, cautions ? (int64_t)n_lists : 0, progress));
    if (done) *done = (size_t)progress[0];
    return status;
}

int32_t pf_word_count(const pf_workspace *work) { return work ? work->n_words : 0; }

double pf_word_number(const pf_workspace *work, int32_t word, pf_word_field field) {
    if (word < 0 || word >= pf_word_count(work)) return UNDEFINED;
    if (field == PF_WORD_OFFSET) {
        double string = pf_word_number(work, word, PF_WORD_STRING);
        return pf_word_number(work, word, PF_WORD_START) - work->starts[(int32_t)string];
    }
    return word_number(work->scratch, work->scratch_size, word, field);
}

const char *pf_word_text(pf_workspace *work, int32_t word, pf_word_field field) {
    double number = pf_word_number(work, word, field);
    if (number != number || field < PF_WORD_ENTRY) return NULL;
    if (field == PF_WORD_STATUS) return STATUSES[(int)number];
    if (field == PF_WORD_REASON) return REASONS[(int)number];
    if (field == PF_WORD_LANGUAGE)
        return string_at(work->model, find_name(BYTES(work->model), PF_LANGUAGES, work->task, (int64_t)number));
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
