/* Opening a model, and reading the names in it. */

struct pf_model {
    const uint8_t *bytes;
    size_t size;
    void *owned;
};

size_t fread(void *, size_t, size_t, void *);
int ferror(void *);
int fclose(void *);

#ifdef _WIN32
__declspec(dllimport) int MultiByteToWideChar(unsigned, unsigned long, const char *, int, wchar_t *, int);
void *_wfopen(const wchar_t *, const wchar_t *);
enum { ANSI = 0, UTF8 = 65001, STRICTLY = 8 };

/* fopen would read the path in the system's code page. One that is not UTF-8 is in that page. */
static void *open_file(const char *path) {
    unsigned page = MultiByteToWideChar(UTF8, STRICTLY, path, -1, NULL, 0) ? UTF8 : ANSI;
    int size = MultiByteToWideChar(page, 0, path, -1, NULL, 0);
    wchar_t *wide = malloc((size_t)size * sizeof *wide);
    void *file = wide && MultiByteToWideChar(page, 0, path, -1, wide, size) ? _wfopen(wide, L"rb") : NULL;
    free(wide);
    return file;
}
#else
void *fopen(const char *, const char *);

static void *open_file(const char *path) { return fopen(path, "rb"); }
#endif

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
    void *file = open_file(path);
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

static const char *root_text(const pf_model *model, int notices, size_t *size) {
    int64_t length;
    if (!model || !size) return NULL;
    const char *text = string_at(model, find_root_text(BYTES(model), notices, &length));
    *size = (size_t)length;
    return text;
}

const char *pf_model_card(const pf_model *model, size_t *size) { return root_text(model, 0, size); }

const char *pf_model_notices(const pf_model *model, size_t *size) { return root_text(model, 1, size); }

int32_t pf_model_reads_history(const pf_model *model) {
    return model && model_reads_history(BYTES(model));
}

int32_t pf_count(const pf_model *model, pf_names names, int32_t owner) {
    if (!model) return 0;
    if (names == PF_GROUPS) return LENGTH(GROUPS);
    return (int32_t)count_names(BYTES(model), names == PF_SCORE_GROUPS ? PF_SCORES : names, owner);
}

const char *pf_name(const pf_model *model, pf_names names, int32_t owner, int32_t index) {
    if (!model) return NULL;
    if (names == PF_LANGUAGES && index >= pf_count(model, names, owner)) return NULL;
    if (names != PF_GROUPS && names != PF_SCORE_GROUPS)
        return string_at(model, find_name(BYTES(model), names, owner, index));
    if (index < 0 || index >= pf_count(model, names, owner)) return NULL;
    return GROUPS[names == PF_GROUPS ? index : score_group(BYTES(model), owner, index)];
}

int32_t pf_find(const pf_model *model, pf_names names, int32_t owner, const char *name) {
    for (int32_t i = 0, n = name ? pf_count(model, names, owner) : 0; i < n; i++)
        if (!strcmp(pf_name(model, names, owner, i), name)) return i;
    return -1;
}

static int is_alike(const char *own, const char *name, size_t size) {
    uint8_t spare[8];
    return key_of_label(CASES, TEXT(own), spare) == key_of_label(CASES, name, (int64_t)size, spare);
}

/* As pf_find, in any letter case, if no name is exactly `name` and only one is like it. */
static int32_t find_alike(const pf_model *model, pf_names names, const char *name, size_t size) {
    int32_t found = -1, n_alike = 0;
    for (int32_t i = 0, n = pf_count(model, names, 0); i < n; i++) {
        const char *own = pf_name(model, names, 0, i);
        if (!strncmp(own, name, size) && !own[size]) return i;
        if (is_alike(own, name, size)) found = i, n_alike++;
    }
    return n_alike == 1 ? found : -1;
}

static size_t widest_row(const pf_model *model) {
    int32_t widest = 0;
    for (int32_t task = 0; task < pf_count(model, PF_TASKS, 0); task++)
        if (pf_count(model, PF_SCORES, task) > widest) widest = pf_count(model, PF_SCORES, task);
    return (size_t)widest;
}
