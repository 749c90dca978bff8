/* Answers the requests of ../protocol.py. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pyfluency.h"

#define MOST (1 << 20)

static pf_model *model;
static pf_workspace *work;
static double values[MOST], onsets[MOST];
static int32_t string_starts[MOST], list_starts[MOST], verdicts[MOST], spans[99][4], n_spans, task, input, valid, n_strings, n_lists;
static char token[MOST], strings[MOST];

static double number(void) { return scanf("%s", token) == 1 ? *token == 'N' ? NAN : atof(token) : 0; }

static int text(char *out) {
    int n = 0;
    number();
    for (char *hex = token + 1; *hex; hex += 2)
        out[n++] = (char)strtol((char[]){hex[0], hex[1], 0}, NULL, 16);
    out[n] = 0;
    return n;
}

static void read_task(void) {
    char name[256];
    text(name);
    task = pf_find(model, PF_TASKS, 0, name);
}

static void append_list(void) {
    read_task();
    input = (int32_t)number(), valid = (int32_t)number();
    for (int n = (int)number(); n--; n_strings++) {
        int32_t start = string_starts[n_strings];
        string_starts[n_strings + 1] = start + text(strings + start);
        onsets[n_strings] = number();
        verdicts[n_strings] = (int32_t)number();
    }
    n_spans = (int32_t)number();
    for (int32_t i = 0; i < 4 * n_spans; i++) spans[i / 4][i % 4] = (int32_t)number();
    list_starts[++n_lists] = n_strings;
}

static pf_status enter_list(void) {
    n_strings = n_lists = 0;
    append_list();
    pf_status status = pf_list_begin(work, task, input);
    for (int32_t i = 0; !status && i < n_strings; i++) {
        size_t size = (size_t)(string_starts[i + 1] - string_starts[i]);
        status = pf_list_add(work, strings + string_starts[i], size, onsets[i]);
        if (!status) status = pf_list_override(work, i, verdicts[i]);
    }
    for (int32_t i = 0; !status && i < n_spans; i++) {
        int32_t start = string_starts[spans[i][0]] + spans[i][1];
        status = pf_span_override(work, start, start + spans[i][2], spans[i][3]);
    }
    return status ? status : pf_list_set_valid(work, valid);
}

static void print_hex(const char *string) {
    while (*string) printf("%02x", (unsigned char)*string++);
}

/* Windows has its own spellings of NaN. */
static void print_number(double value) { value == value ? printf(" %.17g", value) : printf(" nan"); }

static void answer(pf_status status, int32_t count) {
    printf("%d", status);
    for (int32_t i = 0; !status && i < count; i++) print_number(values[i]);
}

static void print_cautions(pf_cautions cautions) {
    const char *code;
    printf(" x");
    for (int32_t k = 0; (code = pf_caution(cautions, k)); k++) print_hex(k ? ";" : ""), print_hex(code);
}

static void print_values(int32_t first, int32_t end) {
    for (; first < end; first++) print_number(values[first]);
}

static void score(void) {
    pf_status status = enter_list();
    if (!status) status = pf_list_score(work, values, MOST);
    answer(status, pf_count(model, PF_SCORES, task));
    if (!status) print_cautions(pf_list_cautions(work));
    for (int32_t i = 0; !status && i < pf_word_count(work); i++) {
        const char *string;
        for (pf_word_field field = PF_WORD_ENTRY; field <= PF_WORD_LANGUAGE; field++) {
            printf((string = pf_word_text(work, i, field)) ? " x" : " -");
            print_hex(string ? string : "");
        }
        printf(" x");
        for (int32_t k = 0; (string = pf_word_subcategory(work, i, k)); k++)
            print_hex(k ? "; " : ""), print_hex(string);
        for (pf_word_field field = PF_WORD_ONSET; field <= PF_WORD_CLUSTER_START; field++)
            print_number(pf_word_number(work, i, field));
    }
}

static void norms(void) {
    pf_status status = enter_list();
    double age = number(), sex = number(), education = number(), duration = number();
    if (!status) status = pf_list_score(work, values, MOST);
    if (!status) status = pf_list_norms(work, age, (pf_sex)sex, education, duration, values, values + 1);
    answer(status, 2);
}

static void change(void) {
    pf_status status = enter_list();
    double first = number(), n_earlier = number(), days = number();
    if (!status) status = pf_list_score(work, values, MOST);
    if (!status) status = pf_list_change(work, first, (int32_t)n_earlier, days, values, values + 1);
    answer(status, 2);
}

static void batch(void) {
    read_task();
    n_strings = n_lists = 0;
    for (int n = (int)number(); n--;) append_list();
    pf_status status = pf_score_lists(work, task, input, strings, (size_t)string_starts[n_strings], string_starts,
                                      onsets, (size_t)n_strings, list_starts, (size_t)n_lists, values, MOST, verdicts, NULL);
    int32_t width = pf_count(model, PF_SCORES, task);
    answer(status, 0);
    for (int32_t k = 0; !status && k < n_lists; k++) print_values(k * width, (k + 1) * width), print_cautions(verdicts[k]);
}

/* Reads the whole request even after a failure, and keeps the first. */
#define TRY(call) (next = (call), status = status ? status : next)

static void total(void) {
    pf_status next, status = pf_total_begin(work);
    for (int n = (int)number(); n--;) TRY(enter_list()), TRY(pf_total_add(work));
    double age = number(), sex = number(), education = number();
    TRY(pf_total_score(work, onsets, MOST));
    values[0] = onsets[pf_find(model, PF_SCORES, task, "n_correct")];
    values[1] = onsets[pf_find(model, PF_SCORES, task, "n_repetitions")];
    TRY(pf_list_norms(work, age, (pf_sex)sex, education, NAN, values + 2, values + 3));
    answer(status, 4);
}

static void predict(int explain) {
    pf_person *person;
    int32_t n_visits = (int32_t)number();
    pf_status next, status = pf_person_create(model, n_visits, &person);
    for (int32_t visit = 0; visit < n_visits; visit++) {
        if (visit) TRY(pf_person_next_visit(person));
        for (int n = (int)number(); n--;) TRY(enter_list()), TRY(pf_person_set_list(person, work));
        for (int n = (int)number(); n--;) {
            char name[256], level[256];
            text(name);
            if (number()) text(level), TRY(pf_person_set_level(person, name, level));
            else TRY(pf_person_set_number(person, name, number()));
        }
    }
    int32_t count = PF_TASK_RISKS + pf_count(model, PF_TASKS, 0) + explain * pf_count(model, PF_FEATURES, 0);
    TRY(pf_predict(person, values, (size_t)count));
    answer(status, PF_TASK_RISKS);
    if (!status) print_cautions(pf_person_cautions(person)), print_values(PF_TASK_RISKS, count);
    pf_person_destroy(person);
}

static void open_model(void) {
    pf_workspace_destroy(work), pf_model_close(model);
    text(strings);
    answer(pf_model_open_file(strings, &model), 0);
    pf_workspace_create(model, &work);
}

int main(void) {
    for (; scanf("%s", token) == 1; puts("")) {
        if (!strcmp(token, "open")) open_model();
        else if (!strcmp(token, "score")) score();
        else if (!strcmp(token, "norms")) norms();
        else if (!strcmp(token, "change")) change();
        else if (!strcmp(token, "total")) total();
        else if (!strcmp(token, "batch")) batch();
        else predict(!strcmp(token, "predict"));
    }
    pf_workspace_destroy(work), pf_model_close(model);
}
