/* libpyfluency: scores verbal fluency lists and runs trained models. For research use.
 *
 *     pf_model_open_file("animals.pfm", &model);      once
 *     pf_workspace_create(model, &work);              once for each thread
 *     pf_list_begin(work, 0, PF_RESPONSES);           for each list:
 *     pf_list_add(work, "tiger", 5, 1.5);                 for each response
 *     pf_list_score(work, scores, capacity);
 *
 * Threads may share a model, but not a workspace or a person. There is no global state. Only the
 * open and create functions allocate, and nothing prints or aborts. No function keeps a pointer
 * that it is given, except to the model, which must outlive its workspaces and persons.
 *
 * Text is UTF-8. Returned strings end with a zero byte and last as long as the model. A number that
 * is undefined is NaN. Given a null handle or an index out of range, a count is 0, a string is
 * NULL and a number is NaN. Capacities count items, not bytes.
 */
#ifndef PYFLUENCY_H
#define PYFLUENCY_H

#include <stddef.h>
#include <stdint.h>

/* The version of this header. pf_version gives that of the library. */
#define PF_VERSION "@VERSION@"
#define PF_VERSION_MAJOR @MAJOR@
#define PF_VERSION_MINOR @MINOR@
#define PF_VERSION_PATCH @PATCH@

#ifndef PF_API
#define PF_API
#endif
#ifdef __cplusplus
extern "C" {
#endif

typedef struct pf_model pf_model;
typedef struct pf_workspace pf_workspace;
typedef struct pf_person pf_person;

/* Numbers and names never change; later versions may add more. */
typedef enum pf_status {
    PF_OK = 0,
    PF_NULL_POINTER = 1,
    PF_SHORT_BUFFER = 2,
    PF_BAD_ARGUMENT = 3,
    PF_OUT_OF_MEMORY = 4,
    PF_CANNOT_READ = 5,
    PF_NOT_A_MODEL = 10,
    PF_MODEL_TRUNCATED = 11,
    PF_MODEL_TOO_OLD = 12,
    PF_MODEL_TOO_NEW = 13,
    PF_MODEL_CHECKSUM = 14,
    PF_MODEL_MALFORMED = 15,
    PF_UNKNOWN_TASK = 20,
    PF_RESPONSE_TOO_LONG = 21,
    PF_LIST_TOO_LONG = 22,
    PF_ONSETS_BACKWARDS = 23, /* no call gives this */
    PF_LIST_TOO_VARIED = 24,
    PF_UNKNOWN_SPEAKER = 25, /* label the participant's turns "Participant:" */
    PF_NO_PREDICTOR = 30,
    PF_UNREADABLE_LIST = 31,
    PF_NO_LIST = 32,
    PF_BAD_COVARIATE = 33,
    PF_DOUBTFUL_TEST = 34
} pf_status;

/* The library's version, and the newest model format that it reads. */
PF_API const char *pf_version(void);
PF_API int32_t pf_format_version(void);
/* A sentence for any status. Never NULL. pf_workspace_message and pf_person_message say more. */
PF_API const char *pf_status_message(pf_status status);

/* What a clinician reads for a measure or a caution, such as "Correct words" for "n_correct".
 * Else NULL. */
PF_API const char *pf_label(const char *name);

/* A set of cautions, a bit for each. Show them with any number: docs/cautions.md has their meanings.
 * pf_caution gives the code of each in a set, such as "not_given", from index 0 until NULL. */
typedef int32_t pf_cautions;
PF_API const char *pf_caution(pf_cautions cautions, int32_t index);

/* ---- Models ---------------------------------------------------------------------------------- */

/* Each validates the model and sets *model, to NULL on failure. pf_model_open copies `bytes`.
 * pf_model_open_in_place does not: `bytes` must be aligned to 8 and stay unchanged until closed.
 * `path` is UTF-8, on Windows too. */
PF_API pf_status pf_model_open(const void *bytes, size_t size, pf_model **model);
PF_API pf_status pf_model_open_in_place(const void *bytes, size_t size, pf_model **model);
PF_API pf_status pf_model_open_file(const char *path, pf_model **model);
PF_API void pf_model_close(pf_model *model);

/* The model card: *size bytes of JSON, with no zero byte after them. */
PF_API const char *pf_model_card(const pf_model *model, size_t *size);
/* Likewise the credits and licences of its lexicons, which an app that ships it must pass on. */
PF_API const char *pf_model_notices(const pf_model *model, size_t *size);
/* 1 if a risk depends on earlier visits, else 0. */
PF_API int32_t pf_model_reads_history(const pf_model *model);

/* The lists of names in a model. Some belong to an owner; give 0 for the others. */
typedef enum pf_names {
    PF_TASKS = 0,
    PF_SCORES = 1,     /* of a task: what pf_list_score writes */
    PF_ENTRIES = 2,    /* of a task: the words of its lexicon */
    PF_COVARIATES = 3,
    PF_LEVELS = 4,     /* of a covariate; none if it is a number */
    PF_FEATURES = 5,   /* what pf_predict gives contributions for */
    PF_GROUPS = 6,     /* of measures: what pf_workspace_set_measures takes */
    PF_SCORE_GROUPS = 7, /* of a task: the group of each of its PF_SCORES */
    PF_LANGUAGES = 8     /* of a task: the codes of those that it scores, such as "es" */
} pf_names;

PF_API int32_t pf_count(const pf_model *model, pf_names names, int32_t owner);
PF_API const char *pf_name(const pf_model *model, pf_names names, int32_t owner, int32_t index);
/* The index of `name`, or -1. */
PF_API int32_t pf_find(const pf_model *model, pf_names names, int32_t owner, const char *name);

/* ---- Scoring --------------------------------------------------------------------------------- */

/* Sets *work, to NULL on failure. A workspace takes about 1 MB. */
PF_API pf_status pf_workspace_create(const pf_model *model, pf_workspace **work);
PF_API void pf_workspace_destroy(pf_workspace *work);
/* Why the workspace's last call gave `status`, naming the group, task or limit. Never NULL. It lasts
 * until the next call. */
PF_API const char *pf_workspace_message(const pf_workspace *work, pf_status status);
/* Computes only these groups, such as "counts,clusters"; other scores are NaN. At first, "all". */
PF_API pf_status pf_workspace_set_measures(pf_workspace *work, const char *groups);

typedef enum pf_input {
    PF_RESPONSES = 0, /* each string is one response */
    PF_TRANSCRIPT = 1 /* running text: a string may hold many responses, or part of one */
} pf_input;

/* Starts an empty list in the workspace. */
PF_API pf_status pf_list_begin(pf_workspace *work, int32_t task, pf_input input);
/* Copies in `size` bytes of text, begun `onset` seconds into the test (NaN if unknown).
 * On any status but PF_OK the list is as it was. */
PF_API pf_status pf_list_add(pf_workspace *work, const char *text, size_t size, double onset);

typedef enum pf_verdict {
    PF_NO_VERDICT = 0,
    PF_IS_CORRECT = 1,    /* a member, though the lexicon lacks it; repeats are still found */
    PF_IS_REPETITION = 2,
    PF_IS_INTRUSION = 3,
    PF_IS_DISTINCT = 5,   /* correct, though it looks like a repetition */
    PF_IS_IGNORED = 6,    /* no response */
    PF_IS_ASIDE = 7,      /* talk */
    PF_IS_NO_ASIDE = 8    /* responses, to be judged as usual, though it looks like talk */
} pf_verdict;

/* Records an examiner's ruling on the list's `string`-th string, counted from 0. */
PF_API pf_status pf_list_override(pf_workspace *work, int32_t string, pf_verdict verdict);
/* The same for the words in a span of the list's text, as from PF_WORD_START up to PF_WORD_END: one
 * word of a transcript. PF_IS_IGNORED takes it out. The audit trail stays until the next scoring. */
PF_API pf_status pf_span_override(pf_workspace *work, int32_t start, int32_t end, pf_verdict verdict);
/* Edits. Each drops the rulings on what it replaces, keeps all others and the onsets, and clears the
 * audit trail, whose spans no longer hold. On any status but PF_OK the list is as it was. */
PF_API pf_status pf_list_replace(pf_workspace *work, int32_t string, const char *text, size_t size);
PF_API pf_status pf_list_remove(pf_workspace *work, int32_t string);
PF_API pf_status pf_span_replace(pf_workspace *work, int32_t start, int32_t end, const char *text,
                                 size_t size);
/* The list's strings end to end: *size bytes, with no zero byte. They last until the list changes,
 * and must be copied before they are given to an edit. */
PF_API const char *pf_list_text(const pf_workspace *work, size_t *size);
/* With 0, marks the test as not valid: it gets the caution "not_valid" and no scores or risk. */
PF_API pf_status pf_list_set_valid(pf_workspace *work, int32_t valid);
/* States the test's seconds, if not the usual. At first NaN. A model knows its own tests' length. */
PF_API pf_status pf_list_set_duration(pf_workspace *work, double seconds);
/* Writes pf_count(model, PF_SCORES, task) values. More strings may be added and the list scored
 * again. On any status but PF_OK, `scores` is untouched. */
PF_API pf_status pf_list_score(pf_workspace *work, double *scores, size_t capacity);

/* Those of the list that was last scored. A list of blanks or a note has only NaN scores. */
PF_API pf_cautions pf_list_cautions(const pf_workspace *work);

/* Scores many lists of one task, laid out as an Arrow list<string>. String s is
 * text[string_starts[s]] up to text[string_starts[s + 1]], and list k is strings list_starts[k] up
 * to list_starts[k + 1]; each array of starts has one item more than its count. `onsets` is NULL or
 * has n_strings items. Writes a row of scores for each list. If a list fails, the rows before it are
 * written. Unless `done` is NULL, *done is the number of rows written. Clears the audit trail. */
PF_API pf_status pf_score_batch(pf_workspace *work, int32_t task, pf_input input, const char *text,
                                size_t text_size, const int32_t *string_starts,
                                const double *onsets, size_t n_strings, const int32_t *list_starts,
                                size_t n_lists, double *scores, size_t capacity, size_t *done);

/* The same, and unless `cautions` is NULL, writes those of each of the n_lists. */
PF_API pf_status pf_score_lists(pf_workspace *work, int32_t task, pf_input input, const char *text,
                                size_t text_size, const int32_t *string_starts,
                                const double *onsets, size_t n_strings, const int32_t *list_starts,
                                size_t n_lists, double *scores, size_t capacity,
                                pf_cautions *cautions, size_t *done);

/* ---- The audit trail of the list that pf_list_score last scored ------------------------------ */

typedef enum pf_word_field {
    /* Numbers */
    PF_WORD_STRING = 0, /* the string in which the response starts */
    PF_WORD_START = 1,  /* its bytes, counted over all the list's strings end to end */
    PF_WORD_END = 2,
    PF_WORD_ONSET = 3,
    PF_WORD_SWITCH = 4, /* 1 where a cluster starts, 0 where one goes on */
    PF_WORD_DROP_SWITCH = 5,  /* the same by the similarity-drop rule, */
    PF_WORD_DELTA_SWITCH = 6, /* by the delta-similarity rule, */
    PF_WORD_SLOPE_SWITCH = 7, /* and by the slope-difference rule, which needs onsets */
    PF_WORD_CLUSTER_START = 8, /* the word that starts its cluster; Troyer's clusters overlap */
    PF_WORD_REPEATS = 9,       /* the earlier word that a repetition repeats */
    PF_WORD_OFFSET = 10,       /* PF_WORD_START, counted from the start of its own string */
    /* Text, NULL where there is none */
    PF_WORD_ENTRY = 100,     /* the lexicon's word for it */
    PF_WORD_STATUS = 101,    /* "correct", "repetition", "intrusion", "unrecognized" or "aside" */
    PF_WORD_REASON = 102,    /* why it was not taken as typed */
    PF_WORD_SUGGESTION = 103, /* a word that is spelled or sounds like a doubtful response */
    PF_WORD_LANGUAGE = 104    /* its code. With the caution "other_language", what the list reads as */
} pf_word_field;

/* The responses, with the stretches of talk among them as words whose status is "aside". */
PF_API int32_t pf_word_count(const pf_workspace *work);
PF_API double pf_word_number(const pf_workspace *work, int32_t word, pf_word_field field);
PF_API const char *pf_word_text(pf_workspace *work, int32_t word, pf_word_field field);
/* The word's subcategories, from index 0 until NULL. */
PF_API const char *pf_word_subcategory(const pf_workspace *work, int32_t word, int32_t index);

/* ---- The total of a visit's letters, such as F + A + S ---------------------------------------- */

/* Starts an empty total in the workspace. */
PF_API pf_status pf_total_begin(pf_workspace *work);
/* Scores the workspace's list and adds it. PF_BAD_ARGUMENT unless its task is a further letter. */
PF_API pf_status pf_total_add(pf_workspace *work);
/* Writes a row as pf_list_score would for the letter last added: the sum of each score whose name
 * starts with "n_", and NaN for the others. All are NaN if a letter is unreadable or missing. The
 * letters must be all the model's, or a usual form such as FAS or CFL. Then pf_list_cautions,
 * pf_list_norms and pf_list_change speak of the total, until a list is scored or changed. */
PF_API pf_status pf_total_score(pf_workspace *work, double *scores, size_t capacity);

/* ---- Norms and change, for the list or total that was last scored ---------------------------- */

typedef enum pf_sex { PF_MALE = 0, PF_FEMALE = 1, PF_SEX_UNKNOWN = 2 } pf_sex;

/* Whose norms a task has: *size bytes, with no zero byte after them. NULL if it has none. */
PF_API const char *pf_norms_source(const pf_model *model, int32_t task, size_t *size);
/* Where the count of correct words stands among healthy people. Age and education are in years,
 * NaN if unknown. `duration` is the test's seconds, or NaN for the task's time limit or else 60.
 * Both results are NaN for a list that is unreadable, and for a task, person or duration that the
 * norms do not cover. PF_NO_LIST if no list has been scored. */
PF_API pf_status pf_list_norms(const pf_workspace *work, double age, pf_sex sex, double education,
                               double duration, double *z_score, double *percentile);
/* Where the count stands among healthy people who began with `first_count` correct words.
 * `n_earlier` is the number of earlier readable tests, the first included, and `days` is the time
 * since the first, or NaN. *reliable_decline is 1 in the lowest 5%, and else 0. Both are NaN for an
 * unreadable list, a first test, a model that `pyfluency norms` did not fit to repeat visits, and
 * a duration or interval that it does not cover. PF_NO_LIST if no list has been scored. */
PF_API pf_status pf_list_change(const pf_workspace *work, double first_count, int32_t n_earlier,
                                double days, double *change_z, double *reliable_decline);

/* ---- Prediction ------------------------------------------------------------------------------ */

/* A person starts at an empty first visit, with room for `max_visits`. Sets *person, to NULL on
 * failure. PF_NO_PREDICTOR if the model only scores. */
PF_API pf_status pf_person_create(const pf_model *model, int32_t max_visits, pf_person **person);
PF_API void pf_person_destroy(pf_person *person);
/* Why the person's last call gave `status`, naming the covariate or limit. As pf_workspace_message. */
PF_API const char *pf_person_message(const pf_person *person, pf_status status);
/* Forgets all visits, to start on another person. */
PF_API pf_status pf_person_clear(pf_person *person);
/* Starts an empty later visit. Models trained with history also read the earlier ones. */
PF_API pf_status pf_person_next_visit(pf_person *person);
/* Scores the workspace's list, with every measure, as this visit's list of its task. */
PF_API pf_status pf_person_set_list(pf_person *person, pf_workspace *work);
/* Set a covariate of this visit: a number, or text. As in a table, letter case and spacing do not
 * matter, "1.0" is the level "1", "74" is a number, and NaN, "" and "NA" are blank. A name or
 * level that the model does not know gives PF_BAD_COVARIATE. */
PF_API pf_status pf_person_set_number(pf_person *person, const char *covariate, double value);
PF_API pf_status pf_person_set_level(pf_person *person, const char *covariate, const char *level);

/* Places in the result of pf_predict. The risk of each task follows from PF_TASK_RISKS, and after
 * those each feature's contribution in log-odds. */
enum { PF_RISK = 0, PF_DECISION = 1, PF_TASK_RISKS = 2 };
enum { PF_NEGATIVE = 0, PF_POSITIVE = 1, PF_UNCERTAIN = 2 };
PF_API const char *pf_decision_name(int32_t decision);

/* Predicts for the latest visit. `capacity` must be at least 2 + tasks; contributions, which take
 * longer, are written only if it is at least 2 + tasks + features. Where the visit gets no risk
 * (PF_UNREADABLE_LIST, PF_NO_LIST, PF_DOUBTFUL_TEST, PF_BAD_COVARIATE), the result is NaN. */
PF_API pf_status pf_predict(pf_person *person, double *result, size_t capacity);

/* Those of the visit that pf_predict last judged, with a risk or without. */
PF_API pf_cautions pf_person_cautions(const pf_person *person);

/* The first covariate of this visit that keeps it from a risk, or NULL. */
PF_API const char *pf_person_bad_covariate(const pf_person *person);

#ifdef __cplusplus
}
#endif
#endif
