/* The library's own words: its version, labels, and messages. */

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

#define QUOTED(text) #text
#define DIGITS(number) QUOTED(number)

/* The last refusal of a workspace or person that had more to say than its status. */
typedef struct {
    pf_status status;
    size_t size;
    char text[512];
} refusal;

/* Adds `size` bytes, or as many whole characters as there is room for, up to `most` bytes. */
static void say_some(refusal *last, const char *text, size_t size, size_t most) {
    size_t room = sizeof last->text - 1 - last->size;
    if (most > room) most = room;
    if (size > most)
        for (size = most; size && (text[size] & 0xC0) == 0x80;) size--;
    memcpy(last->text + last->size, text, size);
    last->text[last->size += size] = 0;
}

static void say(refusal *last, const char *text) { say_some(last, text, strlen(text), SIZE_MAX); }

static void quote(refusal *last, const char *text, size_t size) {
    say(last, "\""), say_some(last, text, size, 80), say(last, "\"");
}

static pf_status refuse(refusal *last, pf_status status, const char *text) {
    last->size = 0;
    say(last, text);
    return last->status = status;
}

static pf_status offer(refusal *last, const pf_model *model, pf_names names, int32_t owner) {
    for (int32_t i = 0; i < pf_count(model, names, owner); i++)
        say(last, i ? ", " : ". Use one of: "), say(last, pf_name(model, names, owner, i));
    return last->status;
}

static const char *message_of(const refusal *last, pf_status status) {
    return last && status && last->status == status ? last->text : pf_status_message(status);
}
