/* Totals of letters, and a list or total against norms and against earlier tests. */

static performance performance_of(const pf_workspace *work, double duration) {
    performance test = work->total.test;
    if (!work->total.is_last)
        list_performance(BYTES(work->model), work->task, work->scratch, work->scratch_size, work->n_words,
                         work->cautions, duration == duration ? duration : work->duration, &test);
    else if (duration == duration && duration != test.seconds) test.seconds = UNDEFINED;
    return test;
}

/* The kernels' arguments for what was scored last: the model, the task and any letters. */
#define LAST(work) BYTES(work->model), work->total.is_last ? work->total.task : work->task, \
                   work->total.is_last ? work->total.letters : 0

pf_status pf_total_begin(pf_workspace *work) {
    if (!work) return PF_NULL_POINTER;
    if (work->total.is_last) forget_scores(work);
    work->total = (letter_total){.scores = work->total.scores};
    return PF_OK;
}

pf_status pf_total_add(pf_workspace *work) {
    if (!work) return PF_NULL_POINTER;
    if (work->task < 0) return no_task(work);
    letter_total *total = &work->total;
    int64_t letter = task_letter(BYTES(work->model), work->task);
    if (!letter || total->letters & letter)
        return refuse(&work->last, PF_BAD_ARGUMENT, "a total takes lists of letters, and each letter once");
    size_t width = widest_row(work->model);
    double *row = total->scores + width;
    pf_status status = score_list(work, work->groups, row, width);
    if (status != PF_OK) return status;
    for (int32_t i = 0; i < pf_count(work->model, PF_SCORES, work->task); i++)
        total->scores[i] = row[i] + (total->letters ? total->scores[i] : 0);
    double seconds = performance_of(work, UNDEFINED).seconds;
    total->test.seconds = !total->letters || seconds == total->test.seconds ? seconds : UNDEFINED;
    total->letters |= letter, total->task = work->task, total->cautions |= work->cautions;
    return PF_OK;
}

pf_status pf_total_score(pf_workspace *work, double *scores, size_t capacity) {
    if (!work || !scores) return PF_NULL_POINTER;
    letter_total *total = &work->total;
    if (!total->letters) return refuse(&work->last, PF_NO_LIST, "the total has no letters");
    int32_t width = pf_count(work->model, PF_SCORES, total->task);
    if (capacity < (size_t)width) return PF_SHORT_BUFFER;
    forget_scores(work);
    memcpy(scores, total->scores, (size_t)width * sizeof *scores);
    work->cautions = (pf_cautions)total_cautions(BYTES(work->model), total->task, total->letters,
                                                 total->cautions, scores, work->columns, width);
    total->test.count = width > N_CORRECT ? scores[N_CORRECT] : UNDEFINED;
    total->is_last = 1;
    return PF_OK;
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
    if ((uint32_t)sex > PF_SEX_UNKNOWN || duration <= 0)
        return refuse((refusal *)&work->last, PF_BAD_ARGUMENT, "the sex is no pf_sex, or the duration is not positive");
    if (work->n_scored < 0 && !work->total.is_last) return PF_NO_LIST;
    double person[] = {age, sex == PF_SEX_UNKNOWN ? UNDEFINED : sex, education}, result[2];
    performance test = performance_of(work, duration);
    find_standing(LAST(work), &test, person, result);
    *z_score = result[0], *percentile = result[1];
    return PF_OK;
}

pf_status pf_list_change(const pf_workspace *work, double first_count, int32_t n_earlier, double days,
                         double *change_z, double *reliable_decline) {
    if (!work || !change_z || !reliable_decline) return PF_NULL_POINTER;
    if (first_count < 0 || n_earlier < 0 || days < 0)
        return refuse((refusal *)&work->last, PF_BAD_ARGUMENT, "a count or the number of days is negative");
    if (work->n_scored < 0 && !work->total.is_last) return PF_NO_LIST;
    double earlier[] = {first_count, n_earlier, days}, result[2];
    performance test = performance_of(work, UNDEFINED);
    find_change(LAST(work), &test, earlier, result);
    *change_z = result[0], *reliable_decline = result[1];
    return PF_OK;
}
