/* org.pyfluency.Native: each method is one call of pyfluency.h. Buffers are direct, so nothing is
 * pinned, and text stays in bytes, because JNI's own strings are not quite UTF-8. */
#include <jni.h>
#include <string.h>

#include "pyfluency.h"

#define METHOD(type, name, ...) \
    JNIEXPORT type JNICALL Java_org_pyfluency_Native_##name(JNIEnv *env, jclass cls, __VA_ARGS__)
#define AT(handle) ((void *)(intptr_t)(handle))
#define DATA(buffer) ((buffer) ? (*env)->GetDirectBufferAddress(env, buffer) : NULL)
#define CAPACITY(buffer) ((size_t)(*env)->GetDirectBufferCapacity(env, buffer))

static jbyteArray bytes(JNIEnv *env, const char *text, size_t size) {
    jbyteArray array = text ? (*env)->NewByteArray(env, (jsize)size) : NULL;
    if (array) (*env)->SetByteArrayRegion(env, array, 0, (jsize)size, (const jbyte *)text);
    return array;
}

static jbyteArray string(JNIEnv *env, const char *text) {
    return bytes(env, text, text ? strlen(text) : 0);
}

/* Android tags its pointers, so a handle may be negative and cannot double as a status. */
static jint hand_over(JNIEnv *env, pf_status status, void *pointer, jlongArray out) {
    (*env)->SetLongArrayRegion(env, out, 0, 1, &(jlong){(jlong)(intptr_t)pointer});
    return status;
}

METHOD(jbyteArray, workspaceMessage, jlong work, jint status) {
    return string(env, pf_workspace_message(AT(work), status));
}

METHOD(jbyteArray, caution, jint cautions, jint index) { return string(env, pf_caution(cautions, index)); }

METHOD(jbyteArray, label, jobject name) { return string(env, pf_label(DATA(name))); }

METHOD(jint, listCautions, jlong work) { return pf_list_cautions(AT(work)); }

METHOD(jint, personCautions, jlong person) { return pf_person_cautions(AT(person)); }

METHOD(jbyteArray, personMessage, jlong person, jint status) {
    return string(env, pf_person_message(AT(person), status));
}

METHOD(jint, modelOpen, jbyteArray file, jlongArray out) {
    pf_model *model;
    jbyte *data = (*env)->GetByteArrayElements(env, file, NULL);
    if (!data) return PF_OUT_OF_MEMORY;
    pf_status status = pf_model_open(data, (size_t)(*env)->GetArrayLength(env, file), &model);
    (*env)->ReleaseByteArrayElements(env, file, data, JNI_ABORT);
    return hand_over(env, status, model, out);
}

METHOD(void, modelClose, jlong model) { pf_model_close(AT(model)); }

METHOD(jbyteArray, modelCard, jlong model) {
    size_t size = 0;
    const char *card = pf_model_card(AT(model), &size);
    return bytes(env, card, size);
}

METHOD(jbyteArray, modelNotices, jlong model) {
    size_t size = 0;
    const char *notices = pf_model_notices(AT(model), &size);
    return bytes(env, notices, size);
}

METHOD(jbyteArray, name, jlong model, jint names, jint owner, jint index) {
    return string(env, pf_name(AT(model), names, owner, index));
}

METHOD(jint, workspaceCreate, jlong model, jlongArray out) {
    pf_workspace *work;
    pf_status status = pf_workspace_create(AT(model), &work);
    return hand_over(env, status, work, out);
}

METHOD(void, workspaceDestroy, jlong work) { pf_workspace_destroy(AT(work)); }

METHOD(jint, workspaceSetMeasures, jlong work, jobject groups) {
    return pf_workspace_set_measures(AT(work), DATA(groups));
}

METHOD(jint, listBegin, jlong work, jint task, jint input) {
    return pf_list_begin(AT(work), task, input);
}

METHOD(jint, listAdd, jlong work, jobject text, jint size, jdouble onset) {
    return pf_list_add(AT(work), DATA(text), (size_t)size, onset);
}

METHOD(jint, listOverride, jlong work, jint index, jint verdict) {
    return pf_list_override(AT(work), index, verdict);
}

METHOD(jint, spanOverride, jlong work, jint start, jint end, jint verdict) {
    return pf_span_override(AT(work), start, end, verdict);
}

METHOD(jint, listSetValid, jlong work, jboolean valid) { return pf_list_set_valid(AT(work), valid); }

METHOD(jint, listScore, jlong work, jobject scores) {
    return pf_list_score(AT(work), DATA(scores), CAPACITY(scores));
}

METHOD(jint, scoreBatch, jlong work, jint task, jint input, jobject text, jobject string_starts,
       jobject onsets, jobject list_starts, jobject scores, jobject cautions, jlongArray rows) {
    size_t done;
    pf_status status = pf_score_lists(AT(work), task, input, DATA(text), CAPACITY(text),
                                      DATA(string_starts), DATA(onsets), CAPACITY(string_starts) - 1,
                                      DATA(list_starts), CAPACITY(list_starts) - 1, DATA(scores),
                                      CAPACITY(scores), DATA(cautions), &done);
    (*env)->SetLongArrayRegion(env, rows, 0, 1, &(jlong){(jlong)done});
    return status;
}

METHOD(jint, wordCount, jlong work) { return pf_word_count(AT(work)); }

METHOD(jdouble, wordNumber, jlong work, jint word, jint field) {
    return pf_word_number(AT(work), word, field);
}

METHOD(jbyteArray, wordText, jlong work, jint word, jint field) {
    return string(env, pf_word_text(AT(work), word, field));
}

METHOD(jbyteArray, wordSubcategory, jlong work, jint word, jint index) {
    return string(env, pf_word_subcategory(AT(work), word, index));
}

METHOD(jbyteArray, normsSource, jlong model, jint task) {
    size_t size = 0;
    const char *source = pf_norms_source(AT(model), task, &size);
    return bytes(env, source, size);
}

METHOD(jint, totalBegin, jlong work) { return pf_total_begin(AT(work)); }

METHOD(jint, totalAdd, jlong work) { return pf_total_add(AT(work)); }

METHOD(jint, totalScore, jlong work, jobject scores) { return pf_total_score(AT(work), DATA(scores), CAPACITY(scores)); }

METHOD(jint, listChange, jlong work, jdouble first, jint n_earlier, jdouble days, jdoubleArray out) {
    double result[2] = {0, 0};
    pf_status status = pf_list_change(AT(work), first, n_earlier, days, result, result + 1);
    (*env)->SetDoubleArrayRegion(env, out, 0, 2, result);
    return status;
}

METHOD(jint, listNorms, jlong work, jdouble age, jint sex, jdouble education, jdouble duration,
       jdoubleArray out) {
    double result[2] = {0, 0};
    pf_status status = pf_list_norms(AT(work), age, sex, education, duration, result, result + 1);
    (*env)->SetDoubleArrayRegion(env, out, 0, 2, result);
    return status;
}

METHOD(jint, personCreate, jlong model, jint max_visits, jlongArray out) {
    pf_person *person;
    pf_status status = pf_person_create(AT(model), max_visits, &person);
    return hand_over(env, status, person, out);
}

METHOD(void, personDestroy, jlong person) { pf_person_destroy(AT(person)); }

METHOD(jint, personNextVisit, jlong person) { return pf_person_next_visit(AT(person)); }

METHOD(jint, personSetList, jlong person, jlong work) {
    return pf_person_set_list(AT(person), AT(work));
}

METHOD(jint, personSetNumber, jlong person, jobject covariate, jdouble value) {
    return pf_person_set_number(AT(person), DATA(covariate), value);
}

METHOD(jint, personSetLevel, jlong person, jobject covariate, jobject level) {
    return pf_person_set_level(AT(person), DATA(covariate), DATA(level));
}

METHOD(jint, predict, jlong person, jobject result, jint capacity) {
    return pf_predict(AT(person), DATA(result), (size_t)capacity);
}
