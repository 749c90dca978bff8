/* A person's visits, and the risk at the last. */

struct pf_person {
    const pf_model *model;
    double *scores, *covariates;
    pf_cautions *lists, cautions; /* of each visit's lists, and of the last prediction */
    uint8_t *scratch;
    int64_t scratch_size;
    size_t width, n_tasks, n_scores, n_covariates; /* the first per task, the rest per visit */
    int32_t n_visits, max_visits;
    refusal last;
};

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
    if (person->n_visits == person->max_visits)
        return refuse(&person->last, PF_SHORT_BUFFER, "the person has as many visits as max_visits allows");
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
    if (work->model != person->model)
        return refuse(&person->last, PF_BAD_ARGUMENT, "the workspace is another model's");
    if (work->task < 0) return refuse(&person->last, no_task(work), "the workspace holds no list");
    size_t list = (size_t)(person->n_visits - 1) * person->n_tasks + (size_t)work->task;
    pf_status status = score_list(work, EVERY_GROUP, person->scores + list * person->width, person->width);
    if (status == PF_OK) person->lists[list] = work->cautions;
    return status;
}

const char *pf_person_message(const pf_person *person, pf_status status) {
    return message_of(person ? &person->last : NULL, status);
}

static pf_status set_covariate(pf_person *person, const char *name, const char *text, double value) {
    if (!person || !name || !text) return PF_NULL_POINTER;
    refusal *last = &person->last;
    int32_t index = find_alike(person->model, PF_COVARIATES, name, strlen(name));
    if (index < 0) {
        refuse(last, PF_BAD_COVARIATE, "the model has no covariate "), quote(last, name, strlen(name));
        return offer(last, person->model, PF_COVARIATES, 0);
    }
    uint8_t spare[8];
    if (!read_covariate(BYTES(person->model), index, CASES, TEXT(text), &value, spare)) {
        refuse(last, PF_BAD_COVARIATE, name), say(last, ": ");
        *text ? quote(last, text, strlen(text)) : say(last, "the number");
        say(last, pf_count(person->model, PF_LEVELS, index) ? " is no level that the model knows" : " is no number");
        return offer(last, person->model, PF_LEVELS, index);
    }
    person->covariates[(size_t)(person->n_visits - 1) * person->n_covariates + (size_t)index] = value;
    return PF_OK;
}

pf_status pf_person_set_number(pf_person *person, const char *covariate, double value) {
    return set_covariate(person, covariate, "", value);
}

pf_status pf_person_set_level(pf_person *person, const char *covariate, const char *level) {
    return set_covariate(person, covariate, level, UNDEFINED);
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
    const char *bad = status == PF_BAD_COVARIATE ? pf_person_bad_covariate(person) : NULL;
    person->last.status = PF_OK;
    if (bad) refuse(&person->last, status, bad), say(&person->last, ": "), say(&person->last, MESSAGES[status]);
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
