/* Carries R's vectors to the calls of pyfluency.h. R/lists.R lays the lists out, and checks types. */
#include <string.h>
#include <strings.h>

#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "pyfluency.h"

typedef struct {
    pf_model *model;
    pf_workspace *work;
    pf_person *person;
} handles;

/* R keeps one copy of each string, and a batch says the same words again and again. */
typedef struct {
    SEXP source;
    const char *text;
    size_t size;
} word;

enum { N_WORDS = 2039 };

/* List k is rows starts[k] up to starts[k + 1]. Its rulings on spans are likewise among `spans`. */
typedef struct {
    const SEXP *text;
    const double *onsets, *durations;
    const int *verdicts, *starts, *tasks, *transcript, *valid, *span_starts, *spans;
    int letter_n, n;
    word *words;
} lists;

enum { SPAN_ROW, SPAN_OFFSET, SPAN_SIZE, SPAN_VERDICT, SPAN_FIELDS };

static SEXP field(SEXP list, const char *name) {
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (int i = 0; i < Rf_length(list); i++)
        if (!strcmp(CHAR(STRING_ELT(names, i)), name)) return VECTOR_ELT(list, i);
    return R_NilValue;
}

static const int *integers(SEXP list, const char *name) {
    return Rf_isNull(field(list, name)) ? NULL : INTEGER(field(list, name));
}

static lists lists_of(SEXP from) {
    SEXP onsets = field(from, "onsets");
    return (lists){STRING_PTR_RO(field(from, "text")), Rf_isNull(onsets) ? NULL : REAL(onsets),
                   Rf_isNull(field(from, "durations")) ? NULL : REAL(field(from, "durations")),
                   integers(from, "verdicts"), integers(from, "starts"), integers(from, "tasks"),
                   integers(from, "transcript"), integers(from, "valid"), integers(from, "span_starts"),
                   integers(from, "spans"), Rf_asInteger(field(from, "letter_n")), Rf_length(field(from, "tasks")),
                   memset(R_alloc(N_WORDS, sizeof(word)), 0, N_WORDS * sizeof(word))};
}

static const char *utf8(SEXP text) {
    if (text == NA_STRING) return "";
    return Rf_getCharCE(text) == CE_LATIN1 ? Rf_translateCharUTF8(text) : CHAR(text);
}

static SEXP string(const char *text) { return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING; }

static double number(double value) { return ISNAN(value) ? NA_REAL : value; }

static SEXP codes(pf_cautions cautions) {
    char joined[1024] = "";
    const char *code;
    for (int i = 0; (code = pf_caution(cautions, i)); i++) strcat(strcat(joined, i ? ";" : ""), code);
    return cautions ? string(joined) : NA_STRING;
}

/* What R/model.R raises. `index` counts the list or visit from 1. */
static SEXP refusal(pf_status status, const char *message, int index) {
    SEXP out = PROTECT(Rf_ScalarString(string(message)));
    SEXP facts = PROTECT(Rf_allocVector(INTSXP, 2));
    INTEGER(facts)[0] = status, INTEGER(facts)[1] = index;
    Rf_setAttrib(out, Rf_install("refusal"), facts);
    UNPROTECT(2);
    return out;
}

static void release(SEXP pointer) {
    handles *own = R_ExternalPtrAddr(pointer);
    if (own) pf_person_destroy(own->person), pf_workspace_destroy(own->work), pf_model_close(own->model);
    R_Free(own);
    R_ClearExternalPtr(pointer);
}

/* The pointer protects the file's bytes, so a model that was saved or sent to a worker opens again. */
static pf_status attach(SEXP pointer) {
    if (R_ExternalPtrAddr(pointer)) return PF_OK;
    SEXP file = R_ExternalPtrProtected(pointer);
    handles *own = R_Calloc(1, handles);
    R_SetExternalPtrAddr(pointer, own);
    R_RegisterCFinalizer(pointer, release);
    pf_status status = pf_model_open(RAW(file), (size_t)XLENGTH(file), &own->model);
    if (!status) status = pf_workspace_create(own->model, &own->work);
    if (status) release(pointer);
    return status;
}

static handles *handles_of(SEXP pointer) {
    pf_status status = attach(pointer);
    if (status) Rf_error("%s", pf_status_message(status));
    return R_ExternalPtrAddr(pointer);
}

static SEXP open_model(SEXP file) {
    SEXP pointer = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, file));
    pf_status status = attach(pointer);
    UNPROTECT(1);
    return status ? refusal(status, pf_status_message(status), 0) : pointer;
}

static SEXP names(SEXP pointer, SEXP kind, SEXP owner) {
    const pf_model *model = handles_of(pointer)->model;
    SEXP out = PROTECT(Rf_allocVector(STRSXP, pf_count(model, Rf_asInteger(kind), Rf_asInteger(owner))));
    for (int i = 0; i < Rf_length(out); i++)
        SET_STRING_ELT(out, i, string(pf_name(model, Rf_asInteger(kind), Rf_asInteger(owner), i)));
    UNPROTECT(1);
    return out;
}

static SEXP facts(SEXP pointer) {
    const pf_model *model = handles_of(pointer)->model;
    size_t size;
    SEXP out = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"card", "notices", "reads_history", ""}));
    for (int i = 0; i < 2; i++) {
        const char *text = (i ? pf_model_notices : pf_model_card)(model, &size);
        SET_VECTOR_ELT(out, i, Rf_ScalarString(Rf_mkCharLenCE(text, (int)size, CE_UTF8)));
    }
    SET_VECTOR_ELT(out, 2, Rf_ScalarLogical(pf_model_reads_history(model)));
    UNPROTECT(1);
    return out;
}

static SEXP label(SEXP name) { return Rf_ScalarString(string(pf_label(utf8(STRING_ELT(name, 0))))); }

/* The rows, from 1, at which any column changes. R's own comparisons would take longer than scoring. */
static SEXP runs(SEXP columns) {
    R_xlen_t n = XLENGTH(VECTOR_ELT(columns, 0)), count = 0;
    char *changes = memset(R_alloc((size_t)n + 1, 1), 0, (size_t)n + 1);
    changes[0] = 1;
#define MARK(type, data) for (const type *x = data, *at = x + 1; at < x + n; at++) changes[at - x] |= at[0] != at[-1]
    for (int c = 0; c < Rf_length(columns); c++) {
        SEXP column = VECTOR_ELT(columns, c);
        if (TYPEOF(column) == STRSXP) MARK(SEXP, STRING_PTR_RO(column));
        else if (TYPEOF(column) == REALSXP) MARK(double, REAL(column));
        else MARK(int, INTEGER(column));
    }
    for (R_xlen_t i = 0; i < n; i++) count += changes[i];
    SEXP out = Rf_allocVector(INTSXP, count);
    for (int i = 0, *next = INTEGER(out); i < n; i++)
        if (changes[i]) *next++ = i + 1;
    return out;
}

/* How programs write a missing value. Under the letter N, those of letters alone are words. */
static int is_blank(const char *text, size_t size, int letter_n) {
    static const char *const BLANKS[] = {@BLANKS@};
    if (size > 4 || ((*text | 32) >= 'a' && (*text | 32) != 'n')) return 0;
    for (size_t i = 0; i < sizeof BLANKS / sizeof *BLANKS; i++)
        if (!strcasecmp(text, BLANKS[i])) return !letter_n || size < 3 || (*text | 32) != 'n' || text[1] == '/';
    return 0;
}

static pf_status enter(pf_workspace *work, const lists *all, int k) {
    pf_status status = pf_list_begin(work, all->tasks[k], all->transcript[k] ? PF_TRANSCRIPT : PF_RESPONSES);
    int first = all->starts[k], end = all->starts[k + 1];
    /* As in a file, "[]" says that nothing was named. */
    if (!strcmp(utf8(all->text[first]), "[]")) {
        int row = first + 1;
        while (row < end && !*utf8(all->text[row])) row++;
        if (row == end) end = first;
    }
    if (!status && all->durations) status = pf_list_set_duration(work, all->durations[k]);
    for (int row = first; !status && row < end; row++) {
        word *own = all->words + (uintptr_t)all->text[row] / 8 % N_WORDS;
        if (own->source != all->text[row]) {
            const char *text = utf8(all->text[row]);
            size_t size = strlen(text);
            int lasts = text == CHAR(all->text[row]) && !is_blank(text, size, 0);
            if (is_blank(text, size, all->tasks[k] == all->letter_n)) text = "    ";
            *own = (word){lasts ? all->text[row] : NULL, text, size};
        }
        status = pf_list_add(work, own->text, own->size, all->onsets ? all->onsets[row] : NA_REAL);
        if (!status && all->verdicts) status = pf_list_override(work, row - first, all->verdicts[row]);
    }
    for (int i = all->spans ? all->span_starts[k] : 0; all->spans && !status && i < all->span_starts[k + 1]; i++) {
        const int *span = all->spans + SPAN_FIELDS * i;
        int start = span[SPAN_OFFSET];
        for (int row = first; row < span[SPAN_ROW]; row++) start += (int)strlen(utf8(all->text[row]));
        status = pf_span_override(work, start, start + span[SPAN_SIZE], span[SPAN_VERDICT]);
    }
    return status ? status : pf_list_set_valid(work, all->valid[k]);
}

static double *room_for_scores(const pf_model *model, size_t *capacity) {
    *capacity = PF_TASK_RISKS + (size_t)pf_count(model, PF_FEATURES, 0);
    for (int task = 0; task < pf_count(model, PF_TASKS, 0); task++)
        *capacity += (size_t)pf_count(model, PF_SCORES, task);
    return (double *)R_alloc(*capacity, sizeof(double));
}

/* A table of `n` rows whose first `n_texts` columns are text. */
static SEXP table(int n_texts, int n_numbers, R_xlen_t n, double ***numbers) {
    SEXP out = PROTECT(Rf_allocVector(VECSXP, n_texts + n_numbers));
    *numbers = (double **)R_alloc((size_t)n_numbers + 1, sizeof **numbers);
    for (int c = 0; c < n_texts + n_numbers; c++) {
        SET_VECTOR_ELT(out, c, Rf_allocVector(c < n_texts ? STRSXP : REALSXP, n));
        if (c >= n_texts) (*numbers)[c - n_texts] = REAL(VECTOR_ELT(out, c));
    }
    UNPROTECT(1);
    return out;
}

/* Scores the total of lists `first` up to `end` of `order`. */
static pf_status add_up(pf_workspace *work, const lists *all, const int *order, int first, int end, double *row, size_t capacity) {
    pf_status status = pf_total_begin(work);
    for (int i = first; !status && i < end; i++)
        if (!(status = enter(work, all, order[i]))) status = pf_total_add(work);
    return status ? status : pf_total_score(work, row, capacity);
}

/* Cautions, and for each row of `places` [column, task] that score. With `people` [row, age, sex,
 * education], the z-score and percentile too. A row is a list, or with `visits` (as for risks) a total. */
static SEXP scores(SEXP pointer, SEXP from, SEXP groups, SEXP places, SEXP people, SEXP visits) {
    handles *own = handles_of(pointer);
    lists all = lists_of(from);
    size_t capacity;
    double *row = room_for_scores(own->model, &capacity), **columns;
    const int *order = integers(visits, "order"), *first = integers(visits, "first");
    int width = Rf_nrows(places), normed = !Rf_isNull(people), k = 0;
    int n = order ? Rf_length(field(visits, "first")) - 1 : all.n;
    SEXP out = PROTECT(table(1, width + 2 * normed, n, &columns)), cautions = VECTOR_ELT(out, 0);
    pf_status status = pf_workspace_set_measures(own->work, utf8(STRING_ELT(groups, 0)));
    for (; !status && k < n; k++) {
        if (k % 65536 == 0) R_CheckUserInterrupt();
        if (order) status = add_up(own->work, &all, order, first[k], first[k + 1], row, capacity);
        else if (!(status = enter(own->work, &all, k))) status = pf_list_score(own->work, row, capacity);
        if (status) continue;
        const int *place = INTEGER(places) + all.tasks[order ? order[first[k]] : k] * width;
        for (int c = 0; c < width; c++) columns[c][k] = place[c] == NA_INTEGER ? NA_REAL : number(row[place[c]]);
        SET_STRING_ELT(cautions, k, codes(pf_list_cautions(own->work)));
        if (!normed) continue;
        const double *person = REAL(people) + k;
        status = pf_list_norms(own->work, person[0], (int)person[n], person[2 * n], NA_REAL, row, row + 1);
        columns[width][k] = number(row[0]), columns[width + 1][k] = number(row[1]);
    }
    UNPROTECT(1);
    return status ? refusal(status, pf_workspace_message(own->work, status), k) : out;
}

static SEXP subcategories(const pf_workspace *work, int index) {
    size_t size = 1;
    const char *name;
    for (int i = 0; (name = pf_word_subcategory(work, index, i)); i++) size += strlen(name) + 2;
    char *joined = memset(R_alloc(size, 1), 0, size);
    for (int i = 0; (name = pf_word_subcategory(work, index, i)); i++) strcat(strcat(joined, i ? "; " : ""), name);
    return *joined ? string(joined) : NA_STRING;
}

/* Each word's response, subcategories, cautions and `texts`; then its list and `numbers`. */
static SEXP words(SEXP pointer, SEXP from, SEXP texts, SEXP numbers) {
    handles *own = handles_of(pointer);
    lists all = lists_of(from);
    size_t capacity, size;
    double *row = room_for_scores(own->model, &capacity), **columns;
    R_xlen_t n = 0, at = 0;
    for (int k = 0; k < all.n; k++, n += pf_word_count(own->work)) {
        pf_status status = k ? PF_OK : pf_workspace_set_measures(own->work, "counts");
        if (status || (status = enter(own->work, &all, k)) || (status = pf_list_score(own->work, row, capacity)))
            return refusal(status, pf_workspace_message(own->work, status), k + 1);
    }
    SEXP out = PROTECT(table(3 + Rf_length(texts), 1 + Rf_length(numbers), n, &columns));
    pf_workspace_set_measures(own->work, "all");
    for (int k = 0; k < all.n; k++) {
        const void *mark = vmaxget();
        enter(own->work, &all, k), pf_list_score(own->work, row, capacity);
        for (int i = 0; i < pf_word_count(own->work); i++, at++) {
            int start = (int)pf_word_number(own->work, i, PF_WORD_START);
            int end = (int)pf_word_number(own->work, i, PF_WORD_END);
            SET_STRING_ELT(VECTOR_ELT(out, 0), at, Rf_mkCharLenCE(pf_list_text(own->work, &size) + start, end - start, CE_UTF8));
            SET_STRING_ELT(VECTOR_ELT(out, 1), at, subcategories(own->work, i));
            SET_STRING_ELT(VECTOR_ELT(out, 2), at, codes(pf_list_cautions(own->work)));
            for (int c = 0; c < Rf_length(texts); c++)
                SET_STRING_ELT(VECTOR_ELT(out, 3 + c), at, string(pf_word_text(own->work, i, INTEGER(texts)[c])));
            columns[0][at] = k + 1;
            for (int c = 0; c < Rf_length(numbers); c++)
                columns[1 + c][at] = number(pf_word_number(own->work, i, INTEGER(numbers)[c]));
        }
        vmaxset(mark);
    }
    UNPROTECT(1);
    return out;
}

static pf_status set_covariates(handles *own, SEXP covariates, int visit) {
    pf_status status = PF_OK;
    for (int c = 0; !status && c < Rf_length(covariates); c++) {
        const char *name = pf_name(own->model, PF_COVARIATES, 0, c);
        SEXP column = VECTOR_ELT(covariates, c);
        status = Rf_isString(column) ? pf_person_set_level(own->person, name, utf8(STRING_ELT(column, visit)))
                                     : pf_person_set_number(own->person, name, REAL(column)[visit]);
    }
    return status;
}

/* Each visit's decision, cautions and reason; then its status and the first `count` results. Visit
 * v has lists first[v] up to first[v + 1] of `order`, and `earlier[v]` visits before it. */
static SEXP risks(SEXP pointer, SEXP from, SEXP visits, SEXP covariates, SEXP count) {
    handles *own = handles_of(pointer);
    lists all = lists_of(from);
    const int *order = integers(visits, "order"), *first = integers(visits, "first"), *earlier = integers(visits, "earlier");
    int n = Rf_length(field(visits, "earlier")), width = Rf_asInteger(count), most = 1, v = 0;
    for (int i = 0; i < n; i++) most = earlier[i] < most ? most : earlier[i] + 1;
    double *row = (double *)R_alloc((size_t)width, sizeof(double)), **columns;
    SEXP out = PROTECT(table(3, 1 + width, n, &columns));
    pf_person_destroy(own->person);
    pf_status status = pf_person_create(own->model, most, &own->person);
    const char *message = NULL;
    for (; !status && v < n; v++) {
        if (v % 4096 == 0) R_CheckUserInterrupt();
        status = earlier[v] ? pf_person_next_visit(own->person) : pf_person_clear(own->person);
        for (int i = first[v]; !status && i < first[v + 1]; i++)
            if ((status = enter(own->work, &all, order[i])) || (status = pf_person_set_list(own->person, own->work)))
                message = pf_workspace_message(own->work, status);
        if (status || (status = set_covariates(own, covariates, v))) continue;
        pf_status lack = pf_predict(own->person, row, (size_t)width);
        SET_STRING_ELT(VECTOR_ELT(out, 0), v, string(lack ? NULL : pf_decision_name((int)row[PF_DECISION])));
        SET_STRING_ELT(VECTOR_ELT(out, 1), v, codes(pf_person_cautions(own->person)));
        SET_STRING_ELT(VECTOR_ELT(out, 2), v, string(lack ? pf_person_message(own->person, lack) : NULL));
        columns[0][v] = lack;
        for (int c = 0; c < width; c++) columns[1 + c][v] = lack ? NA_REAL : number(row[c]);
    }
    UNPROTECT(1);
    return status ? refusal(status, message ? message : pf_person_message(own->person, status), v) : out;
}

#define METHOD(name, arguments) {#name, (DL_FUNC)(void (*)(void))name, arguments}

void R_init_pyfluency(DllInfo *library) {
    static const R_CallMethodDef methods[] = {
        METHOD(open_model, 1), METHOD(names, 3), METHOD(facts, 1), METHOD(label, 1), METHOD(runs, 1),
        METHOD(scores, 6), METHOD(words, 4), METHOD(risks, 5), {NULL, NULL, 0}};
    R_registerRoutines(library, NULL, methods, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
